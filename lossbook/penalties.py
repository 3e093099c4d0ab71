"""Penalties on the size of a model's weights."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lossbook.checks import Array, as_finite_array, as_number, result_type, store_number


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
        weights, dtype = _read(w)
        size = np.abs(weights)
        # Scaling before squaring keeps a small l2 times a huge w² in range.
        return dtype(np.sum((self.l1 + self.l2 * size) * size))

    @np.errstate(all="ignore")
    def grad(self, w: ArrayLike) -> Array:
        """Give the gradient; at a weight of 0 that is 0, the subgradient nearest 0."""
        weights, dtype = _read(w)
        return (self.l1 * np.sign(weights) + 2 * (self.l2 * weights)).astype(dtype, copy=False)

    @np.errstate(all="ignore")
    def prox(self, w: ArrayLike, step: float) -> Array:
        """Give the v that minimises ½‖v − w‖² + step · penalty(v)."""
        weights, dtype = _read(w)
        step = as_number("step", step)
        shrunk = soft_threshold(weights, step * self.l1) / (1 + 2 * step * self.l2)
        return shrunk.astype(dtype, copy=False)


def _read(w: ArrayLike) -> tuple[Array, type[np.floating]]:
    weights = as_finite_array("w", w)
    return np.asarray(weights, np.float64, "C"), result_type(weights)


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
