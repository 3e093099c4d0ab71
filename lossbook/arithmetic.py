"""Elementwise operations that follow the conventions of probability, such as 0 · log 0 = 0.

They expect NumPy's warnings to be off, as they are inside `overflow.widening`.
"""

import math

import numpy as np

from lossbook.checks import Array


def smallest(array: Array) -> float:
    """Give the least entry, or NaN if there is one. On small arrays `min` takes far longer."""
    flat = array.ravel("K")
    return flat.item(flat.argmin())


def largest(array: Array) -> float:
    """Give the greatest entry, or NaN if there is one."""
    flat = array.ravel("K")
    return flat.item(flat.argmax())


def times(weight: Array, value: Array) -> Array:
    """Multiply, with 0 · ∞ = 0: what has no weight adds nothing."""
    product = weight * value
    if math.isnan(largest(product)):
        np.copyto(product, 0, where=weight == 0)
    return product


def ratio(weight: Array, probability: Array) -> Array:
    """Divide two non-negative arrays, with 0/0 = 0."""
    quotient = weight / probability
    if not smallest(quotient) >= 0:
        np.copyto(quotient, 0, where=weight == 0)
        np.abs(quotient, out=quotient)  # a probability of -0.0 gives -inf
    return quotient


def log_ratio(top: Array, bottom: Array, difference: Array) -> Array:
    """Give log(top/bottom) from `difference` = top − bottom, with all its digits.

    Rounding top/bottom would lose them when it is near 1.
    """
    size = np.log1p(ratio(np.abs(difference), np.minimum(top, bottom)))
    return np.copysign(size, difference)


def sign(values: Array) -> Array:
    """Give −1, 0 or 1, and 0 for NaN. `np.sign` is slower on large arrays."""
    return np.subtract(values > 0, values < 0, dtype=np.int8).astype(values.dtype)


def step(condition: Array, like: Array) -> Array:
    """Give 1 where `condition` holds and 0 elsewhere, in the type of `like`."""
    return condition.astype(like.dtype)
