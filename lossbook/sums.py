"""Fast sums of long vectors."""

import math

import numpy as np

from lossbook.checks import Array

LONG = 20_000  # from here on, summing in runs takes under half the time of `sum`
RUN = 256  # too short to lose a digit that matters, or for BLAS to share among threads


class Products:
    """The vector Σ factor · left · right, left unmultiplied: its total needs no new array."""

    def __init__(self, *terms: tuple[float, Array, Array]) -> None:
        self.terms = terms

    def multiply_out(self) -> Array:
        """Give the vector itself."""
        first, *rest = (a * b if factor == 1 else factor * a * b for factor, a, b in self.terms)
        return sum(rest, first)


def as_vector(values: Array | Products) -> Array:
    """Give the values as an array."""
    return values.multiply_out() if isinstance(values, Products) else values


def total_of(values: Array | Products) -> float:
    """Add up the values."""
    terms = values.terms if isinstance(values, Products) else [(1.0, values)]
    if len(terms[0][1]) > LONG:
        total = sum(factor * _sum_in_runs(vectors) for factor, *vectors in terms)
        if math.isfinite(total):  # `einsum` would not report an overflow
            return total
    return float(np.add.reduce(as_vector(values)))


def _sum_in_runs(vectors: list[Array]) -> float:
    """Sum one vector, or the product of two."""
    if odd := len(vectors[0]) % RUN:
        parts = [vector[:odd] for vector in vectors], [vector[odd:] for vector in vectors]
        return float(np.add.reduce(math.prod(parts[0]))) + _sum_in_runs(parts[1])
    runs = [vector.reshape(-1, RUN) for vector in vectors]
    sums = np.einsum("ij->i", *runs) if len(runs) == 1 else np.vecdot(*runs)
    return float(np.add.reduce(sums))
