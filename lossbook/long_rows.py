"""Rows with so many classes that a formula's temporary arrays would not fit the memory budget.

The formula runs unchanged, on a stand-in for the row. Arithmetic on the stand-in only writes
down a recipe. A sum, a search or the final result follows the recipe for a few columns at a time.
"""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from lossbook import blocks
from lossbook.checks import Array


def arranger(sample_bytes: int, temporaries: int) -> Callable[[Array, Any], Any]:
    """Give `blocks.arrange` or, if even one sample is too large, what stands in for it."""
    if blocks.affordable(sample_bytes, temporaries):
        return blocks.arrange
    return lambda row, dtype: LongRow(row.size, Recipe(partial(blocks.arrange, dtype=dtype), row))


class Recipe:
    """A function, and the numbers, arrays and other recipes that it is to be called on."""

    def __init__(self, function: Callable[..., Array], *inputs: Any) -> None:
        self.function = function
        self.inputs = [item.recipe if isinstance(item, LongRow) else item for item in inputs]

    def follow(self, columns: slice, known: dict["Recipe", Array]) -> Array:
        """Give the result in `columns`. What is `known` for them is not worked out again."""
        if self not in known:
            known[self] = self.function(*(_piece(item, columns, known) for item in self.inputs))
        return known[self]


def _piece(item: Any, columns: slice, known: dict[Recipe, Array]) -> Any:
    if isinstance(item, Recipe):
        return item.follow(columns, known)
    if isinstance(item, range):
        return item[columns]
    return item[..., columns] if np.size(item) > 1 else item


class LongRow(NDArrayOperatorsMixin):
    """Stands in for a 1 × `size` array, with as much of an array's interface as formulas use."""

    ndim = 2
    flags = SimpleNamespace(c_contiguous=False)

    def __init__(self, size: int, recipe: Recipe) -> None:
        self.size, self.shape, self.recipe = size, (1, size), recipe

    def _derive(self, function: Callable[..., Array], *inputs: Any) -> "LongRow":
        return LongRow(self.size, Recipe(function, *inputs))

    def _visit(self, look: Callable[[Array, slice], Any]) -> list[Any]:
        """Call `look` on each piece of the row and its columns."""
        steps: dict[Recipe, Array] = {}
        self.recipe.follow(slice(0), steps)
        temporaries = sum(array.itemsize for array in steps.values()) // 8 + 1

        def work(block: blocks.Block) -> Any:
            columns = slice(block.start, block.stop)
            return look(self.recipe.follow(columns, {}), columns)

        return blocks.run(work, (self.size,), 8, temporaries)

    def _find(self, choose: Callable[[Any], Any]) -> Any:
        def look(piece: Array, columns: slice) -> tuple[int, Any]:
            column = choose(piece)
            return columns.start + column, piece[0, column]

        places, entries = zip(*self._visit(look), strict=True)
        return places[choose(entries)]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "reduce":
            parts = self._visit(lambda piece, _: ufunc.reduce(piece, **options))
            return ufunc.reduce(np.stack(parts, axis=1), 1)
        [out] = options.pop("out", [None])
        result = self._derive(partial(ufunc, **options), *inputs)
        if isinstance(out, LongRow):
            out.recipe = result.recipe
        elif out is not None:
            result._visit(lambda piece, columns: np.copyto(out[:, columns], piece))
        return result if out is None else out

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if function is np.count_nonzero:
            return sum(self._visit(lambda piece, _: function(piece, **options)))
        if function is np.copyto:
            self[options["where"]] = inputs[1]
            return None
        if function in (np.where, np.zeros_like):
            return self._derive(function, *inputs)
        return NotImplemented

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return self.item(index[1])
        if index.dtype == bool:  # which, with one row to choose from, chooses that row
            return self.copy()
        return self.item(index.item()).reshape(1)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, LongRow):
            self.recipe = Recipe(np.where, index, value, self)
        else:
            self.recipe = Recipe(_put, self, range(self.size), index.item(), value)

    def __len__(self) -> int:
        return 1

    @property
    def dtype(self) -> np.dtype:
        return self.recipe.follow(slice(0), {}).dtype

    def item(self, column: int) -> Any:
        return self.recipe.follow(slice(column, column + 1), {})[0, 0]

    def argmin(self) -> Any:
        return self._find(np.argmin)

    def argmax(self, axis: int | None = None) -> Any:
        column = self._find(np.argmax)
        return column if axis is None else np.array([column])

    def all(self, axis: int) -> Array:
        return self.__array_ufunc__(np.logical_and, "reduce", self, axis=axis)

    def astype(self, dtype: Any) -> "LongRow":
        return self._derive(partial(np.asarray, dtype=dtype), self)

    def copy(self, order: str = "K") -> "LongRow":
        return LongRow(self.size, self.recipe)

    def ravel(self, order: str) -> "LongRow":
        return self


def _put(piece: Array, columns: range, column: int, value: Any) -> Array:
    if column in columns:
        piece = piece.copy()
        piece[:, column - columns.start] = value
    return piece
