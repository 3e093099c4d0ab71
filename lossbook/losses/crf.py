"""A linear-chain conditional random field, and its forward algorithm."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from lossbook.checks import Array, as_real_array, require
from lossbook.losses.base import Derivatives
from lossbook.losses.learnt import OtherGradient
from lossbook.losses.sequences import PADDING, SequenceLoss
from lossbook.numerics import Softmax, log_sum_exp
from lossbook.pairing import require_class_order


@dataclass(frozen=True)
class CRF(SequenceLoss):
    """The loss of a linear-chain conditional random field: `−log P(labels)`, for a whole sequence.

    A path's score sums ``pred[t, label]`` over its steps and ``transitions[label, next]`` between
    them; -inf forbids either. `pred` has shape (N, T, K) and `target` (N, T). A short sequence's
    labels are padded with −100, and its scores there may hold anything.

    Examples
    --------
    >>> loss = CRF(transitions=[[0.0, -np.inf], [0.0, 0.0]])
    >>> print(np.exp(loss(np.zeros((1, 2, 2)), [[0, 0]])).round(4))  # one of three paths
    3.0
    """

    transitions: Any

    convex = True

    def __post_init__(self) -> None:
        require_class_order("transitions", self.transitions)
        require_class_order("transitions", getattr(self.transitions, "T", None))
        table = as_real_array("transitions", self.transitions).astype(np.float64)
        if table.ndim != 2 or len(table) != table.shape[1] or not (table < np.inf).all():
            raise ValueError(
                f"transitions has shape {table.shape}, but must be a K × K table of numbers, "
                "with no NaN or +inf."
            )
        object.__setattr__(self, "transitions", tuple(map(tuple, table.tolist())))

    def formula(self, scores: Array, labels: Array) -> Derivatives:
        chain = _Chain(scores, labels, np.array(self.transitions))
        yield log_sum_exp(chain.forward[:, -1], axis=1)
        # The gradient is the expected count of each label at each step, less the observed one.
        marginals = Softmax((chain.forward + chain.backward()).reshape(-1, scores.shape[2]))
        observed = labels.reshape(-1, 1) == np.arange(scores.shape[2])
        yield marginals.gradient(observed.astype(scores.dtype)).reshape(scores.shape)

    def transition_grad(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Array:
        """Give the gradient in `transitions` of the call's result, summed if that is an array."""
        table = np.array(self.transitions)

        def slope(scores: Array, labels: Array, share: Array) -> Array:
            chain = _Chain(scores, labels.astype(np.intp), table)
            return share[:, None, None] * chain.excess_transitions()

        call = OtherGradient(self, pred, target, sample_weight, reduction, order=1)
        return call.of(slope, table.shape).reshape(-1, *table.shape).sum(axis=0)

    def _check_shapes(self, pred: tuple[int, ...], target: tuple[int, ...]) -> None:
        super()._check_shapes(pred, target)
        if pred != (*target, len(self.transitions)):
            raise ValueError(
                f"pred has shape {pred} and target has shape {target}. Give one label a step, and "
                f"one score for each of the {len(self.transitions)} classes of transitions."
            )


class _Chain:
    """The forward algorithm, with every score measured from the labelled path's.

    That path then scores exactly 0, so log Z is the loss, and a tiny one keeps its digits.
    """

    def __init__(self, scores: Array, labels: Array, transitions: Array) -> None:
        self.real = labels != PADDING
        self.labels, self.transitions = labels * self.real, transitions
        only_first = np.where(np.arange(scores.shape[2]) == 0, 0, -np.inf)
        scores = np.where(self.real[:, :, None], scores, only_first)  # one way through padding
        require(scores < np.inf, "pred", scores, "a score is finite, or -inf to forbid a label")
        own = np.take_along_axis(scores, self.labels[:, :, None], axis=2)
        allowed = own[:, :, 0] > -np.inf
        allowed[:, 1:] &= transitions[self.labels[:, :-1], self.labels[:, 1:]] > -np.inf
        rule = "-inf in pred or transitions forbids it there"
        require(allowed | ~self.real, "target", labels, rule, within="position")
        # NumPy's inner loop follows the memory, so let that run along the longer axis.
        self.layout: Literal["C", "F"] = "F" if len(scores) > scores.shape[2] else "C"
        self.scores = np.subtract(scores, own, order=self.layout)

        self.forward = np.copy(self.scores)
        for t in range(1, scores.shape[1]):
            arriving = self.forward[:, t - 1, :, None] + self.step(t)
            self.forward[:, t] += log_sum_exp(arriving, axis=1)

    def step(self, t: int) -> Array:
        """Give the scores of all moves into step t. A move into padding is free."""
        own = self.transitions[self.labels[:, t - 1], self.labels[:, t], None, None]
        moves = np.subtract(self.transitions, own, order=self.layout)
        moves[~self.real[:, t]] = 0
        return moves

    def backward(self) -> Array:
        """Give the log of the total weight of the ways to finish, from each label at each step."""
        backward = np.zeros_like(self.scores)
        for t in range(backward.shape[1] - 1, 0, -1):
            ahead = (self.scores[:, t] + backward[:, t])[:, None]
            backward[:, t - 1] = log_sum_exp(self.step(t) + ahead, axis=2)
        return backward

    def excess_transitions(self) -> Array:
        """Give each sequence's expected count of each move, less the observed one."""
        (count, steps, classes), ahead = self.scores.shape, self.scores + self.backward()
        excess = np.zeros((count, classes**2))
        for t in range(1, steps):
            paths = self.forward[:, t - 1, :, None] + self.step(t) + ahead[:, t, None]
            move = self.labels[:, t - 1] * classes + self.labels[:, t]
            observed = (move[:, None] == np.arange(classes**2)) * self.real[:, t, None]
            excess += Softmax(paths.reshape(count, -1)).gradient(observed.astype(float))
        return excess.reshape(count, classes, classes)
