"""Losses that are two straight lines meeting at a kink: MAE, Quantile and Hinge.

The method of multipliers rounds the kink off, solves that smooth problem, and moves each sample's
rounded stretch according to the slope that it ended on. The slopes settle on the solution of the
dual problem, so the answer is that of the loss with its kink. A duality gap proves it.
"""

from dataclasses import dataclass

import numpy as np

from lossbook.linear.newton import TOLERANCE, solve_newton
from lossbook.linear.objective import Objective, Solution

MAX_ROUNDS = 60


@dataclass(frozen=True)
class Kink:
    """Each sample's slope to the left and right of its kink, times its share of the mean."""

    left: np.ndarray
    right: np.ndarray

    def losses(self, residual: np.ndarray) -> np.ndarray:
        return np.maximum(self.left * residual, self.right * residual)


@dataclass(frozen=True)
class _Rounded:
    """The kink replaced by a parabola that has the slope `multipliers` at a residual of 0."""

    kink: Kink
    multipliers: np.ndarray
    bend: np.ndarray

    def value_and_grad(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        slopes = np.clip(self.multipliers + self.bend * scores, self.kink.left, self.kink.right)
        change = slopes - self.multipliers
        return float(np.sum(slopes * scores - change**2 / (2 * self.bend))), slopes

    def hessian(self, scores: np.ndarray) -> np.ndarray:
        slopes = self.multipliers + self.bend * scores
        return (self.bend * ((self.kink.left <= slopes) & (slopes <= self.kink.right)))[..., None]


def solve_kinked(
    objective: Objective, kink: Kink, weights: np.ndarray, multipliers: np.ndarray, width: float
) -> Solution:
    """Start from a guess at the weights and multipliers, with the kink rounded over `width`."""
    share = objective.design.share[:, None]
    for _ in range(MAX_ROUNDS):
        if _is_optimal(objective, kink, weights, multipliers):
            return Solution(weights, True, multipliers)
        rounded = _Rounded(kink, multipliers, share / width)
        solution = solve_newton(objective, rounded, weights, negligible=1e-20)
        weights, multipliers = solution.weights, solution.slopes
        width = max(width / 5, 1e-12 * objective.unit)
    return Solution(weights, False, multipliers)


def _is_optimal(
    objective: Objective, kink: Kink, weights: np.ndarray, multipliers: np.ndarray
) -> bool:
    """Whether the multipliers balance the penalty, and leave no duality gap."""
    violation = objective.violation(weights, objective.gradient(weights, multipliers))
    if violation.max() > 2 * (TOLERANCE * objective.force(multipliers) + 1e-20):
        return False
    residual = objective.scores(weights)
    losses = kink.losses(residual)
    gap = np.sum(losses - multipliers * residual)
    value = losses.sum() + objective.penalty(weights)
    rounding = 1e-15 * (objective.unit + np.abs(weights).sum())
    return bool(gap <= TOLERANCE * min(value, objective.unit) + rounding)
