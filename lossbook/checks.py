"""Reading arguments, and saying what is wrong with them."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_real_array(name: str, value: ArrayLike) -> Array:
    """Read `value` as an array of floats, integers or booleans, without copying an array."""
    if type(value) is np.ndarray and value.dtype.kind in "fiub":
        return value
    if _holds_masked_array(value):
        raise TypeError(
            f"{name} is or holds a masked array, whose mask would be lost. "
            "Pass plain numbers, and leave samples out with a sample_weight of 0."
        )
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. Pad them to one.") from error
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind != "O":
        found = {"U": "text", "S": "text", "T": "text", "c": "complex numbers"}
        what = found.get(array.dtype.kind, f"{array.dtype} values")
        raise TypeError(f"{name} holds {what}. Convert it to real numbers first.")
    for item in array.flat:
        # float() would read "1.5", and drop the imaginary part of a NumPy complex number.
        if isinstance(item, str | bytes | np.complexfloating) or not hasattr(item, "__float__"):
            raise TypeError(f"{name} holds {item!r:.60}. Convert it to real numbers first.")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} cannot be read as real numbers: {error}.") from error


def _holds_masked_array(value: object) -> bool:
    if isinstance(value, list | tuple):
        return not {float, int}.issuperset(map(type, value)) and any(
            map(_holds_masked_array, value)
        )
    return isinstance(value, np.ma.MaskedArray)


def as_finite_array(name: str, value: ArrayLike, *, non_negative: bool = False) -> Array:
    """Read `value` as a real array with no NaN or infinity."""
    array = as_real_array(name, value)
    valid = np.isfinite(array)
    if non_negative:
        valid = valid & (array >= 0)
    if not valid.all():
        index = np.unravel_index(valid.argmin(), array.shape)
        rule = "finite and at least 0" if non_negative else "finite"
        raise ValueError(f"{subscript(name, index)} is {array[index]}, but must be {rule}.")
    return array


def as_number(
    name: str, value: object, low: float = 0.0, high: float = math.inf, *, strict: bool = False
) -> float:
    """Read a parameter as a finite float from `low` to `high`; `strict` excludes both ends."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be one real number, but is {value!r:.60}.")
    try:
        number = float(value)
    except OverflowError:
        number = -math.inf if value < 0 else math.inf
    if not (math.isfinite(number) and (low < number < high if strict else low <= number <= high)):
        if high == math.inf:
            rule = f"finite and {'above' if strict else 'at least'} {low:g}"
        else:
            rule = f"{'strictly ' if strict else ''}between {low:g} and {high:g}"
        raise ValueError(f"{name} must be {rule}, but is {number}.")
    return number


def store_number(
    owner: object, name: str, low: float = 0.0, high: float = math.inf, *, strict: bool = False
) -> None:
    """Check a field of a frozen dataclass, and keep it as a Python float.

    A NumPy float64 parameter would turn float32 arithmetic into float64.
    """
    object.__setattr__(owner, name, as_number(name, getattr(owner, name), low, high, strict=strict))


def result_type(array: Array) -> type[np.floating]:
    """Give float32 for float16 and float32 input, and float64 for anything else."""
    return np.float32 if array.dtype.char in "ef" else np.float64


def subscript(name: str, index: tuple[Any, ...]) -> str:
    """Write a position as the user would type it, such as pred[2, 0]."""
    return f"{name}[{', '.join(map(str, index))}]" if index else name


class BadSample(ValueError):
    """A fault in one sample of a block, which knows only its position in that block."""

    def __init__(self, name: str, row: int, problem: str) -> None:
        super().__init__(name, row, problem)
        self.name, self.row, self.problem = name, row, problem

    def located(self, position: int, shape: tuple[int, ...]) -> ValueError:
        """Make the error for the user, given the sample's flat position among all samples."""
        index = np.unravel_index(position, shape)
        return ValueError(f"{subscript(self.name, index)} {self.problem}")


def require(valid: Array, name: str, block: Array, rule: str) -> None:
    """Refuse the first entry of `block` that is not `valid`."""
    if np.count_nonzero(valid) < valid.size:
        row, *column = np.unravel_index(valid.argmin(), valid.shape)
        found = block[(row, *column)]
        found = "NaN" if np.isnan(found) else str(found)
        problem = f"has {found} for class {column[0]}" if column else f"is {found}"
        raise BadSample(name, int(row), f"{problem}, but {rule}.")
