"""Losses that ask the right class to win by a margin of 1."""

from dataclasses import dataclass

import numpy as np

from lossbook.arithmetic import step
from lossbook.checks import Array, require
from lossbook.losses.base import Derivatives
from lossbook.losses.derivatives import Curvature
from lossbook.losses.kinds import ClassLoss, MarginLoss
from lossbook.rows import Labels, row_max, row_sum
from lossbook.sums import product


@dataclass(frozen=True)
class Hinge(MarginLoss):
    """The hinge loss max(0, 1 − m) of the margin m. Labels are 0 and 1, or −1 and +1.

    Examples
    --------
    >>> Hinge()([-2.0, 0.25, 1.0], [0, 1, 0], reduction="none").tolist()
    [0.0, 0.75, 2.0]
    """

    _arrays = 5

    def formula(self, margin: Array) -> Derivatives:
        short = step(margin < 1, margin)
        yield product(short, 1 - margin)
        yield -short
        yield np.zeros_like(margin)


@dataclass(frozen=True)
class SquaredHinge(MarginLoss):
    """The square of the hinge loss, max(0, 1 − m)², which has no kink.

    Examples
    --------
    >>> SquaredHinge()([-2.0, 0.5, 1.0], [-1, 1, -1], reduction="none").tolist()
    [0.0, 0.25, 4.0]
    """

    _arrays = 5

    def formula(self, margin: Array) -> Derivatives:
        shortfall = (1 - margin).clip(0, np.inf)
        yield product(shortfall, shortfall)
        yield -2 * shortfall
        yield 2 * step(margin < 1, margin)


@dataclass(frozen=True)
class MulticlassHinge(ClassLoss):
    """The hinge loss of the true class's lead over its best rival (Crammer and Singer's form).

    The target holds class indices or one-hot rows. Tied rivals share the gradient equally.

    Examples
    --------
    >>> MulticlassHinge()([[0.0, -3.0, -3.0], [1.0, 2.0, 0.5]], [0, 0], reduction="none").tolist()
    [0.0, 2.0]
    """

    _arrays = 3

    def against_labels(self, pred: Array, labels: Labels) -> Derivatives:
        rivals = pred.copy("K")
        labels.put(rivals, -np.inf)
        best = row_max(rivals)
        margin = labels.pick(pred) - best
        yield np.maximum(1 - margin, 0)
        short = step(margin < 1, margin)
        gradient = step(rivals == best[:, None], pred)
        gradient *= (short / row_sum(gradient))[:, None]
        labels.put(gradient, 0 - short)
        yield gradient
        yield Curvature(np.zeros_like(pred))

    def against_distributions(self, pred: Array, target: Array) -> Derivatives:
        rule = "a margin needs one true class. Give class indices or one-hot rows"
        require((target == 0) | (target == 1), "target", target, rule)
        return self.against_labels(pred, Labels.of_largest(target))
