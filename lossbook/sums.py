"""Fast sums along the last axis, which keep their digits however long it is."""

import math
from functools import cache

import numpy as np

from lossbook.arithmetic import largest
from lossbook.checks import Array

RUN = 256  # too short to lose a digit that matters, or for BLAS to share among threads


@cache
def _ones(dtype: np.dtype) -> Array:
    return np.ones(RUN, dtype)


def dot(left: Array, right: Array | None = None) -> Array:
    """Sum left · right, or `left` alone, without storing the products."""
    if not left.flags.c_contiguous:
        return np.add.reduce(left if right is None else left * right, -1)
    return _dot_in_runs(left, right)


def _dot_in_runs(left: Array, right: Array | None) -> Array:
    *rows, length = left.shape
    if length <= RUN:
        right = _ones(left.dtype)[:length] if right is None else right
        return np.vecdot(left, right) if rows else left.dot(right)
    whole, runs = length - length % RUN, (*rows, -1, RUN)
    other = _ones(left.dtype) if right is None else right[..., :whole].reshape(runs)
    total = np.add.reduce(np.vecdot(left[..., :whole].reshape(runs), other), -1)
    if whole < length:
        total += _dot_in_runs(left[..., whole:], None if right is None else right[..., whole:])
    return total


Term = tuple[float, Array, Array | None]


class Products:
    """A sum of terms factor · left · right, left unmultiplied: its total needs no new array."""

    __slots__ = ("terms",)
    __array_ufunc__ = None  # so that array + products comes here

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms

    def __add__(self, other: "Products | Array") -> "Products":
        return Products(self.terms + terms_of(other))

    __radd__ = __add__

    def __rmul__(self, number: float) -> "Products":
        return Products([(number * factor, left, right) for factor, left, right in self.terms])

    def __neg__(self) -> "Products":
        return -1 * self

    def __sub__(self, other: "Products") -> "Products":
        return self + -other


def product(left: Array, right: Array) -> Products:
    """Give left · right, with 0 · ∞ = 0, and put off the multiplication."""
    return Products([(1, left, right)])


def terms_of(values: Array | Products) -> list[Term]:
    """Give the terms whose sum is `values`."""
    return values.terms if isinstance(values, Products) else [(1, values, None)]


def multiplied(values: Array | Products) -> Array:
    """Give the values as an array."""
    if not isinstance(values, Products):
        return values
    first, *rest = values.terms
    result = _multiply(*first)
    for term in rest:
        result += _multiply(*term)
    return result


def _multiply(factor: float, left: Array, right: Array | None) -> Array:
    if right is None:
        return factor * left
    term = left * right
    if math.isnan(largest(term)):
        # Not `times`, which would also hide a NaN in `right` that has to reach the value.
        term[(left == 0) & np.isinf(right)] = 0
    if factor != 1:
        term *= factor
    term += 0.0  # turns -0.0 into 0.0
    return term


def total_of(values: Array | Products) -> float:
    """Add up a vector."""
    total = 0.0
    for factor, left, right in terms_of(values):
        total += factor * float(_dot_in_runs(left, right))
    # A sum of terms can be ∞ − ∞ or hold 0 · ∞, and `dot` may not report an overflow.
    return total if math.isfinite(total) else float(np.add.reduce(multiplied(values)))
