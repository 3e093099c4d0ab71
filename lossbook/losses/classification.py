"""Cross-entropy over several classes, and perplexity."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lossbook.arithmetic import largest, ratio, smallest
from lossbook.checks import Array, as_finite_array, store_number
from lossbook.losses.base import Derivatives
from lossbook.losses.batch import Batch
from lossbook.losses.derivatives import AtLabels, Curvature, Scaled
from lossbook.losses.kinds import ClassLoss, ProbabilityLoss
from lossbook.numerics import Softmax, subtract_peak
from lossbook.rows import Labels, as_classes, check_distributions, row_sum, weighted_row_sum

MODERATE = 20  # exp of a logit this size is far from both ends of float32


def logit_derivatives(softmax: Softmax, target: Array) -> Derivatives:
    """Yield the gradient and the curvature of −Σ target · log p in the logits."""
    yield softmax.gradient(target)
    p = softmax.probabilities
    scaled = row_sum(target)[:, None] * p
    yield Curvature(scaled * softmax.complements(), left=(-scaled,), right=(p,))


def probability_derivatives(p: Array, quotient: Array) -> Derivatives:
    """Yield the gradient and the curvature of −Σ target · log p in p, given target/p."""
    yield 0 - quotient
    yield Curvature(ratio(quotient, p))


@dataclass(frozen=True, kw_only=True)
class CrossEntropy(ProbabilityLoss, ClassLoss):
    """Cross-entropy, −Σ y log p over the classes of each sample.

    Parameters
    ----------
    from_logits
        Whether `pred` holds logits or probabilities. A logit of -inf masks its class.
    label_smoothing
        The share of the target that is spread evenly over all classes.
    class_weight
        One factor a class, on that class's term. The mean then divides by the total weight of
        the targets, before smoothing.
    ignore_index
        A class index that marks padding. Such samples count for nothing and may hold anything.

    Examples
    --------
    >>> loss = CrossEntropy(from_logits=True)
    >>> value, gradient = loss.value_and_grad([[2.0, 0.0], [5.0, 5.0]], [0, -100])
    >>> print(value.round(4), gradient.round(4).tolist())
    0.1269 [[-0.1192, 0.1192], [0.0, 0.0]]
    """

    label_smoothing: float = 0.0
    class_weight: Any = None
    ignore_index: int = -100

    def __post_init__(self) -> None:
        super().__post_init__()
        store_number(self, "label_smoothing", 0, 1)
        if isinstance(self.ignore_index, bool) or not isinstance(self.ignore_index, Integral):
            raise TypeError(f"ignore_index must be an integer, but is {self.ignore_index!r}.")
        if isinstance(self.class_weight, str | Mapping):
            raise TypeError(
                f"class_weight is {self.class_weight!r}. Give a list with one weight a class."
            )
        if self.class_weight is not None:
            weights = as_finite_array("class_weight", self.class_weight, non_negative=True)
            if weights.ndim != 1:
                raise ValueError(f"class_weight has shape {weights.shape}. Give a flat list.")
            # A tuple keeps the loss hashable, and safe from later changes to the caller's array.
            object.__setattr__(self, "class_weight", tuple(map(float, weights)))

    def against_labels(self, pred: Array, labels: Labels) -> Derivatives:
        # The common cases need no one-hot rows, which makes them about twice as fast.
        if self.class_weight is None and self.from_logits:
            return self.of_logits_and_labels(pred, labels)
        if self.class_weight is None and not self.label_smoothing:
            return self.of_probabilities_and_labels(pred, labels)
        return super().against_labels(pred, labels)

    def against_distributions(self, pred: Array, target: Array) -> Derivatives:
        if smoothing := self.label_smoothing:
            target = (1 - smoothing) * target + smoothing / target.shape[1]
        if self.class_weight is not None:
            target = target * self._class_weights.astype(target.dtype)
        if self.from_logits:
            return self.of_logits(pred, target)
        return self.of_probabilities(pred, target)

    def of_logits_and_labels(self, logits: Array, labels: Labels) -> Derivatives:
        # Finding and subtracting each row's peak takes a third of the time, and is seldom needed.
        moderate = smallest(logits) > -MODERATE and largest(logits) < MODERATE
        shifted = logits if moderate else subtract_peak(logits, "pred")
        exps = np.exp(shifted)
        own = labels.pick(exps)
        labels.put(exps, 0)  # summed apart, so that it cannot round the others away
        others = row_sum(exps)
        total = own + others
        if moderate:
            value = np.log1p(others / own)
        else:
            value = np.log1p(others + (own - 1)) - labels.pick(shifted)
        # total · (p − y) differs from `exps` only at the label, where it is minus the others.
        at_label = 0 - others
        if smoothing := self.label_smoothing:
            # Mix in the loss against the uniform distribution, whose gradient is p − 1/K.
            even = 1 / logits.shape[1]
            uniform = np.log(total) - even * row_sum(shifted)
            value = smoothing * uniform + ((1 - smoothing) * value if smoothing < 1 else 0)
            at_label = smoothing * (own - even * total) + (1 - smoothing) * at_label
            exps -= (smoothing * even * total)[:, None]
        yield value
        labels.put(exps, at_label)
        yield Scaled(1 / total[:, None], exps)
        *_, curvature = self.of_logits(logits, labels.spread(1, like=logits))
        yield curvature

    def of_probabilities_and_labels(self, p: Array, labels: Labels) -> Derivatives:
        own = np.abs(labels.pick(p))  # a probability of -0.0 would flip the gradient's sign
        yield 0 - np.log(own)
        yield AtLabels(labels, -1 / own)
        yield Curvature(labels.spread(1 / own / own, like=p))

    def of_logits(self, logits: Array, target: Array) -> Derivatives:
        softmax = Softmax(logits)
        yield weighted_row_sum(target, softmax.surprise())
        yield from logit_derivatives(softmax, target)

    def of_probabilities(self, p: Array, target: Array) -> Derivatives:
        yield 0 - weighted_row_sum(target, np.log(p))
        yield from probability_derivatives(p, ratio(target, p))

    @cached_property
    def _class_weights(self) -> Array:
        return np.array(self.class_weight)

    def _temporaries(self, batch: Batch) -> int:
        plain = self.class_weight is None and (self.from_logits or not self.label_smoothing)
        return 2 if plain and batch.target.ndim < batch.pred.ndim else 6

    def _weighs_targets(self, batch: Batch) -> bool:
        if self.class_weight is None:
            target = batch.target
            has_indices = target.ndim < batch.pred.ndim and target.size > 0
            return has_indices and not np.minimum.reduce(target, None).item() > self.ignore_index
        if len(self.class_weight) != batch.pred.shape[-1]:
            raise ValueError(
                f"class_weight has {len(self.class_weight)} entries, but pred has "
                f"{batch.pred.shape[-1]} classes. Give one weight a class."
            )
        batch.make_room_for(self._class_weights)
        return True

    def _kept(self, target: Array) -> Array | None:
        kept = (
            target != np.int64(self.ignore_index)
            if target.ndim == 1
            else np.ones(len(target), bool)
        )
        # Smoothing gives even a weightless class's samples some loss, from the other classes.
        if self.class_weight is not None and not self.label_smoothing:
            weightless = self._class_weights == 0
            if weightless.any() and target.ndim == 1:
                kept &= ~np.isin(target, np.flatnonzero(weightless))
            elif weightless.any():
                kept = target[:, ~weightless].any(axis=1) | ~target[:, weightless].any(axis=1)
        return kept

    def _importance(self, target: Array) -> Array | None:
        if self.class_weight is None:
            return None
        weights = self._class_weights
        if target.ndim == 1:
            return weights[as_classes(target, len(weights))]
        target = np.ascontiguousarray(target, np.float64)
        check_distributions("target", target)
        return row_sum(target * weights)


def perplexity(
    pred: ArrayLike,
    target: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    from_logits: bool,
    ignore_index: int = -100,
) -> np.floating:
    """Give exp of the mean cross-entropy: the number of equal choices that would be as hard.

    Examples
    --------
    >>> print(perplexity(np.zeros((5, 27)), [0, 1, 2, 3, -100], from_logits=True).round(4))
    27.0
    """
    loss = CrossEntropy(from_logits=from_logits, ignore_index=ignore_index)
    with np.errstate(over="ignore"):
        return np.exp(loss(pred, target, sample_weight))
