"""Blocks with one row a sample and one column a class: labels, and checks on rows."""

import math

import numpy as np

from lossbook.arithmetic import largest, smallest, times
from lossbook.checks import Array, BadSample, require
from lossbook.sums import dot

ALMOST_ONE = 1 + 1e-6  # the most that rounding makes of a probability of 1
SUM_TOLERANCE = 1e-4  # a float32 softmax over a large vocabulary stays well within this
HALF_SUM_TOLERANCE = 5e-3  # and a float16 softmax within this


class Labels:
    """One class in each row, for reading and writing that entry of arrays laid out as `like`."""

    def __init__(self, classes: Array, like: Array) -> None:
        self.classes = classes
        count, width = like.shape
        # One flat index is several times faster than a row index and a column index.
        if like.flags.c_contiguous:
            self._flat = np.arange(0, count * width, width) + classes
        else:
            self._flat = np.arange(count) + classes * count

    @classmethod
    def of_largest(cls, rows: Array) -> "Labels":
        """Label each row with the class of its largest entry."""
        if rows.flags.c_contiguous or len(rows) == 1:
            return cls(rows.argmax(axis=1), rows)
        # Across short rows `argmax` is slow, and `max` is not.
        numbers = np.arange(rows.shape[1], dtype=np.min_scalar_type(rows.shape[1]))
        marked = (rows == row_max(rows)[:, None]) * numbers
        return cls(row_max(marked).astype(np.intp), rows)

    def pick(self, rows: Array) -> Array:
        """Give the labelled entry of each row."""
        return rows.ravel("K")[self._flat]

    def put(self, rows: Array, values: Array | float) -> None:
        """Overwrite the labelled entry of each row."""
        rows.ravel("K")[self._flat] = values

    def spread(self, values: Array | float, like: Array) -> Array:
        """Give rows that hold `values` at the labels and 0 elsewhere."""
        rows = np.zeros_like(like)
        self.put(rows, values)
        return rows


def row_sum(rows: Array) -> Array:
    """Sum over the classes."""
    return dot(rows)


def weighted_row_sum(weight: Array, value: Array) -> Array:
    """Sum weight · value over the classes, with 0 · ∞ = 0."""
    sums = dot(weight, value)
    return row_sum(times(weight, value)) if math.isnan(largest(sums)) else sums


def row_max(rows: Array) -> Array:
    """Take the largest over the classes."""
    if rows.flags.c_contiguous:
        return Labels.of_largest(rows).pick(rows)  # here it is `argmax` that is the faster
    return np.maximum.reduce(rows, 1)


def as_classes(target: Array, count: int) -> Array:
    """Check that `target` holds indices of `count` classes, and give them as integers."""
    if target.dtype.kind == "f" or not 0 <= smallest(target) <= largest(target) < count:
        number = target.astype(np.float64)
        valid = (number >= 0) & (number < count) & (number == np.floor(number))
        rule = f"pred has {count} classes, so an index is a whole number from 0 to {count - 1}"
        require(valid, "target", target, rule)
    return target.astype(np.intp, copy=False)


def check_distributions(name: str, rows: Array, mend: str = "") -> None:
    """Check that each row is non-negative and, rounding aside, sums to 1."""
    if not smallest(rows) >= 0:
        require(rows >= 0, name, rows, f"a probability is from 0 to 1{mend}")
    sums = row_sum(rows)
    greatest = largest(sums)
    if greatest > ALMOST_ONE:
        require(rows <= ALMOST_ONE, name, rows, f"a probability is from 0 to 1{mend}")
    if smallest(sums) >= 1 - SUM_TOLERANCE and greatest <= 1 + SUM_TOLERANCE:
        return
    # Rows that were once float16 are known by their values, whatever their type is now.
    was_half = (rows == rows.astype(np.float16)).all(axis=1)
    valid = np.abs(sums - 1) <= np.where(was_half, HALF_SUM_TOLERANCE, SUM_TOLERANCE)
    if not valid.all():
        row = int(valid.argmin())
        problem = f"sums to {sums[row]:.6g}, but probabilities sum to 1 along the last axis{mend}."
        raise BadSample(name, row, problem)


def check_scores(name: str, rows: Array) -> None:
    """Refuse rows of scores that give no ranking of the classes."""
    require(~np.isnan(rows), name, rows, "a score must be a number")
    masked = row_max(rows) == -np.inf
    if masked.any():
        problem = "is -inf for every class. Leave one class unmasked, or leave the sample out."
        raise BadSample(name, int(masked.argmax()), problem)
    tied = np.count_nonzero(rows == np.inf, axis=1) > 1
    if tied.any():
        problem = "is +inf for several classes, which cannot be compared. Use finite scores."
        raise BadSample(name, int(tied.argmax()), problem)
