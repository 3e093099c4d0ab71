"""The forms in which a formula may yield a derivative, and how each is written out."""

from typing import Any, NamedTuple

import numpy as np

from lossbook import blocks
from lossbook.checks import Array
from lossbook.rows import Labels


class Scaled(NamedTuple):
    """factor · values, where the factor is one number, or a column with one a sample."""

    factor: Array | float
    values: Array


class AtLabels(NamedTuple):
    """Rows that hold `values` at their labels, and 0 elsewhere."""

    labels: Labels
    values: Array


class Curvature(NamedTuple):
    """One K × K matrix a sample: its diagonal, and off the diagonal Σ left · rightᵀ."""

    diagonal: Array
    left: tuple[Array, ...] = ()
    right: tuple[Array, ...] = ()


def write(derivative: Array | Scaled | AtLabels, share: Any, output: Array) -> None:
    """Store share · derivative in one pass. `share` is one number, or one a sample."""
    if isinstance(derivative, Scaled):
        blocks.store(derivative.values, derivative.factor * share, output)
    elif isinstance(derivative, AtLabels):
        output.fill(0)
        labels = Labels(derivative.labels.classes, output)  # whose layout may differ
        labels.put(output, (derivative.values[:, None] * share)[:, 0])
    else:
        blocks.store(derivative, share, output)


def write_matrices(curvature: Curvature, share: Any, output: Array, where: Any) -> None:
    """Expand the matrices straight into output[where], since a copy could be very large."""
    diagonal = curvature.diagonal * share
    if not isinstance(where, slice):
        parts = [diagonal, *(part * share for part in curvature.left), *curvature.right]
        padded = np.zeros((len(parts), where[-1] + 1 - where[0], diagonal.shape[1]), diagonal.dtype)
        padded[:, where - where[0]] = parts
        left, right = np.split(padded[1:], 2)
        whole = slice(where[0], where[-1] + 1)
        return write_matrices(Curvature(padded[0], tuple(left), tuple(right)), 1, output, whole)
    matrices = output[where]
    if curvature.left:
        left = (np.stack(curvature.left) * share).astype(output.dtype)
        np.einsum("rnk,rnl->nkl", left, np.stack(curvature.right, dtype=output.dtype), out=matrices)
    else:
        matrices[...] = 0
    np.einsum("nkk->nk", matrices)[...] = diagonal
