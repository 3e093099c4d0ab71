"""Softmax, its logarithm and entropy, in forms that neither overflow nor cancel."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lossbook import blocks, long_rows
from lossbook.arithmetic import largest, smallest
from lossbook.checks import Array, BadSample, as_real_array, result_type
from lossbook.overflow import widening
from lossbook.rows import (
    Labels,
    check_distributions,
    check_scores,
    row_max,
    row_sum,
    weighted_row_sum,
)

TEMPORARIES = 3  # see `blocks.run`


def subtract_peak(logits: Array, name: str) -> Array:
    """Shift each row so that its largest logit is 0. Softmax is unchanged, and exp is safe."""
    peak = row_max(logits)
    shifted = logits - peak[:, None]
    if not -math.inf < smallest(peak) <= largest(peak) < math.inf:
        check_scores(name, logits)
        shifted[logits == np.inf] = 0  # one infinite logit takes all the probability
    return shifted


class Softmax:
    """The softmax of a block of rows, with each row's likeliest class, the pivot, summed apart.

    When that class has nearly all the probability, 1 + (the others) rounds the others away.
    """

    def __init__(self, logits: Array, name: str = "pred") -> None:
        self.shifted = subtract_peak(logits, name)
        self.pivot = Labels.of_largest(self.shifted)
        exps = np.exp(self.shifted)
        self.pivot.put(exps, 0)
        others = row_sum(exps)
        self.pivot.put(exps, 1)
        self.log_total = np.log1p(others)
        total = 1 + others
        self.beside_pivot = others / total  # 1 − p at the pivot, without the subtraction
        exps /= total[:, None]
        self.probabilities = exps

    def surprise(self) -> Array:
        """Give −log p for every class."""
        return self.log_total[:, None] - self.shifted

    def complements(self) -> Array:
        """Give 1 − p for every class."""
        complements = 1 - self.probabilities
        self.pivot.put(complements, self.beside_pivot)
        return complements

    def gradient(self, weights: Array) -> Array:
        """Give the gradient of −Σ weights · log p in the logits: p · Σ weights − weights."""
        gradient = self.probabilities * row_sum(weights)[:, None]
        gradient -= weights
        # Where p is near 1 that subtraction cancels. Each row sums to 0, which gives it anew.
        confident = self.beside_pivot < 0.1
        if np.count_nonzero(confident):
            direct = self.pivot.pick(gradient)
            self.pivot.put(gradient, 0)
            self.pivot.put(gradient, np.where(confident, 0 - row_sum(gradient), direct))
        return gradient


def softmax(z: ArrayLike) -> Array:
    """Turn logits into probabilities along the last axis. A logit of -inf masks its class.

    Examples
    --------
    >>> softmax([1000.0, 1000.0, -np.inf]).tolist()
    [0.5, 0.5, 0.0]
    """
    return _map_rows("z", z, lambda rows: Softmax(rows, name="z").probabilities, per_class=True)


def log_softmax(z: ArrayLike) -> Array:
    """Give the logarithm of `softmax(z)`, also where the probability itself rounds to 0 or 1.

    Examples
    --------
    >>> log_softmax([0.0, -1000.0]).tolist()
    [0.0, -1000.0]
    """
    return _map_rows("z", z, lambda rows: 0 - Softmax(rows, name="z").surprise(), per_class=True)


def entropy(p: ArrayLike) -> Array:
    """Give −Σ p log p, in nats, for each distribution along the last axis; 0 log 0 is 0.

    Examples
    --------
    >>> entropy([[0.5, 0.5], [1.0, 0.0]]).round(4).tolist()
    [0.6931, 0.0]
    """

    def formula(rows: Array) -> Array:
        check_distributions("p", rows)
        return 0 - weighted_row_sum(rows, np.log(rows))

    return _map_rows("p", p, formula, per_class=False)


def _map_rows(
    name: str, value: ArrayLike, formula: Callable[[Array], Array], *, per_class: bool
) -> Array:
    array = as_real_array(name, value)
    if array.ndim == 0 or array.shape[-1] == 0:
        raise ValueError(f"{name} has shape {array.shape}, but needs classes along its last axis.")
    shape, dtype = array.shape[:-1], result_type(array)
    tail = array.shape[-1:] if per_class else ()
    result = np.empty((math.prod(shape), *tail), dtype)

    def compute(working: Any) -> None:
        size = blocks.sample_bytes(array.shape[-1:], working)
        arrange = long_rows.arranger(size, TEMPORARIES)

        def work(block: blocks.Block) -> None:
            rows = arrange(blocks.read(array, block, len(shape)), working)
            try:
                blocks.store(formula(rows), 1.0, result[block.start : block.stop])
            except BadSample as bad:
                raise bad.located(block.start + bad.row, shape) from None

        blocks.run(work, shape, size, TEMPORARIES)

    widening(compute, dtype)
    return result.reshape(shape + tail)[()]
