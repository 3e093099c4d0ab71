"""The four kinds of loss. Each checks its targets and applies its chain rule, once."""

from dataclasses import dataclass

import numpy as np

from lossbook.arithmetic import largest, smallest
from lossbook.checks import Array, require
from lossbook.losses.base import Derivatives, Loss
from lossbook.losses.batch import Batch
from lossbook.rows import Labels, as_classes, check_distributions

PASS_LOGITS = ". If these are logits, pass from_logits=True"


class ResidualLoss(Loss):
    """A loss that is a function of the residual, pred − target."""

    _has_labels = False

    def formula(self, residual: Array) -> Derivatives:
        """Yield the loss of each residual, then its slope, then its curvature."""
        raise NotImplementedError

    def _derivatives(
        self, pred: Array, target: Array, batch: Batch, spare: Array | None
    ) -> Derivatives:
        return self.formula(np.subtract(pred, target, out=spare))


class MarginLoss(Loss):
    """A loss that is a function of the margin: the score times its label as −1 or +1."""

    def formula(self, margin: Array) -> Derivatives:
        """Yield the loss of each margin, then its slope, then its curvature."""
        raise NotImplementedError

    def _derivatives(
        self, pred: Array, target: Array, batch: Batch, spare: Array | None
    ) -> Derivatives:
        lowest = smallest(target)
        signs = target if lowest < 0 else 2 * target - 1
        rule = "labels are 0 and 1, or −1 and +1, and the two styles cannot be mixed"
        require(np.abs(signs) == 1, "target", target, rule)
        if lowest < 1:
            batch.negative_labels.add(lowest)
            if len(batch.negative_labels) > 1:
                require(target == 1, "target", target, rule)
        formula = self.formula(np.multiply(signs, pred, out=spare))
        yield next(formula)
        slope = np.multiply(signs, next(formula), out=spare)
        slope += 0.0  # turns -0.0 into 0.0
        yield slope
        yield next(formula)


@dataclass(frozen=True, kw_only=True)
class ProbabilityLoss(Loss):
    """A loss on predicted probabilities, given as they are or as logits."""

    from_logits: bool

    def __post_init__(self) -> None:
        if not isinstance(self.from_logits, bool | np.bool_):
            raise TypeError(f"from_logits must be True or False, but is {self.from_logits!r}.")


class BinaryLoss(ProbabilityLoss):
    """A loss on one logit or probability a sample, against a target from 0 to 1."""

    def against_labels(self, pred: Array, label: Array) -> Derivatives:
        """Yield each sample's loss, slope and curvature, where every target is 0 or 1."""
        if self.from_logits:
            return self.of_logits_and_labels(pred, label)
        return self.of_probabilities_and_labels(pred, label)

    def of_logits_and_labels(self, logit: Array, label: Array) -> Derivatives:
        """Yield each sample's loss, then its slope and its curvature in the logit."""
        raise NotImplementedError

    def of_probabilities_and_labels(self, p: Array, label: Array) -> Derivatives:
        """Yield each sample's loss, then its slope and its curvature in the probability."""
        raise NotImplementedError

    def against_probabilities(self, pred: Array, target: Array) -> Derivatives:
        """Yield each sample's loss, slope and curvature, for any targets from 0 to 1."""
        raise NotImplementedError

    def _derivatives(
        self, pred: Array, target: Array, batch: Batch, spare: Array | None
    ) -> Derivatives:
        soft = target.item(0) not in (0, 1) or (
            np.count_nonzero(target == 0) + np.count_nonzero(target == 1) < len(target)
        )
        if soft:
            _check_unit_interval("target", target, ". For labels −1 and +1, pass (target + 1) / 2")
        if not self.from_logits:
            _check_unit_interval("pred", pred, PASS_LOGITS)
        return (self.against_probabilities if soft else self.against_labels)(pred, target)


def _check_unit_interval(name: str, values: Array, mend: str) -> None:
    if not (smallest(values) >= 0 and largest(values) <= 1):
        require((values >= 0) & (values <= 1), name, values, f"must be from 0 to 1{mend}")


class ClassLoss(Loss):
    """A loss on a row of classes a sample, against a class index or a distribution."""

    _has_classes = True

    def against_labels(self, pred: Array, labels: Labels) -> Derivatives:
        """Yield each row's loss, gradient and curvature; by default through one-hot targets."""
        return self.against_distributions(pred, labels.spread(1, like=pred))

    def against_distributions(self, pred: Array, target: Array) -> Derivatives:
        """Yield each row's loss, then its gradient, then its curvature."""
        raise NotImplementedError

    def _derivatives(
        self, pred: Array, target: Array, batch: Batch, spare: Array | None
    ) -> Derivatives:
        if isinstance(self, ProbabilityLoss) and not self.from_logits:
            check_distributions("pred", pred, PASS_LOGITS)
        if target.ndim == 1:
            return self.against_labels(pred, Labels(as_classes(target, pred.shape[1]), pred))
        check_distributions("target", target)
        return self.against_distributions(pred, target)
