"""Penalties on the size of a model's weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lossbook import blocks
from lossbook.checks import (
    Array,
    BadSample,
    as_number,
    as_real_array,
    require,
    result_type,
    store_number,
)


def soft_threshold(w: Array, threshold: Array | float) -> Array:
    """Move each weight `threshold` toward 0, and stop there: sign(w) max(|w| − threshold, 0)."""
    return w - np.clip(w, -threshold, threshold)


class Penalty:
    """The penalty l1 · Σ|w| + l2 · Σw², for weights of any shape."""

    if TYPE_CHECKING:

        @property
        def l1(self) -> float: ...
        @property
        def l2(self) -> float: ...

    @np.errstate(all="ignore")
    def __call__(self, w: ArrayLike) -> np.floating:
        """Give the penalty on the weights `w`."""
        w = as_real_array("w", w)

        def total(weights: Array, _: slice) -> Any:
            size = np.abs(weights)
            # Scaling before squaring keeps a small l2 times a huge w² in range.
            return np.add.reduce((self.l1 + self.l2 * size) * size)

        return result_type(w)(sum(_by_blocks(total, w)))

    def grad(self, w: ArrayLike) -> Array:
        """Give the gradient; at a weight of 0 that is 0, the subgradient nearest 0."""
        return _each_weight(lambda w: self.l1 * np.sign(w) + 2 * (self.l2 * w), w)

    def prox(self, w: ArrayLike, step: float) -> Array:
        """Give the v that minimises ½‖v − w‖² + step · penalty(v)."""
        step = as_number("step", step)
        return _each_weight(
            lambda w: soft_threshold(w, step * self.l1) / (1 + 2 * step * self.l2), w
        )


def _by_blocks(visit: Callable[[Array, slice], Any], w: Array) -> list[Any]:
    """Call `visit` on each block of the weights, in float64, and on its place among them."""

    def work(block: blocks.Block) -> Any:
        weights = blocks.arrange(blocks.read(w, block, w.ndim), np.float64)
        try:
            require(np.isfinite(weights), "w", weights, "must be finite")
        except BadSample as bad:
            raise bad.located(block.start + bad.row, w.shape) from None
        return visit(weights, slice(block.start, block.stop))

    return blocks.run(work, w.shape, sample_bytes=8, temporaries=4)


@np.errstate(all="ignore")
def _each_weight(formula: Callable[[Array], Array], w: ArrayLike) -> Array:
    w = as_real_array("w", w)
    result = np.empty(w.size, result_type(w))
    _by_blocks(lambda weights, place: np.copyto(result[place], formula(weights)), w)
    return result.reshape(w.shape)[()]


@dataclass(frozen=True)
class L1(Penalty):
    """The lasso penalty, alpha · Σ|w|, which sets some weights exactly to 0.

    Examples
    --------
    >>> print(L1(0.5)([3.0, -1.0]))
    2.0
    >>> L1(0.5).prox([3.0, -0.25], step=1.0).tolist()
    [2.5, 0.0]
    """

    alpha: float

    def __post_init__(self) -> None:
        store_number(self, "alpha")

    @property
    def l1(self) -> float:
        return self.alpha

    @property
    def l2(self) -> float:
        return 0.0


@dataclass(frozen=True)
class L2(Penalty):
    """The ridge penalty, alpha · Σw², which shrinks every weight. There is no factor ½.

    Examples
    --------
    >>> print(L2(0.5)([3.0, -1.0]))
    5.0
    >>> L2(0.5).prox([3.0, -0.25], step=1.0).tolist()
    [1.5, -0.125]
    """

    alpha: float

    def __post_init__(self) -> None:
        store_number(self, "alpha")

    @property
    def l1(self) -> float:
        return 0.0

    @property
    def l2(self) -> float:
        return self.alpha


@dataclass(frozen=True)
class ElasticNet(Penalty):
    """Both penalties at once: l1 · Σ|w| + l2 · Σw².

    Examples
    --------
    >>> print(ElasticNet(l1=0.5, l2=0.5)([3.0, -1.0]))
    7.0
    """

    l1: float
    l2: float

    def __post_init__(self) -> None:
        store_number(self, "l1")
        store_number(self, "l2")
