"""Losses for predicting a number. The residual is pred − target."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lossbook.arithmetic import sign, step
from lossbook.checks import Array, store_number
from lossbook.losses.base import Derivatives, Loss
from lossbook.losses.batch import Batch
from lossbook.losses.evaluation import Evaluation, rounded
from lossbook.losses.kinds import ResidualLoss


@dataclass(frozen=True)
class MSE(ResidualLoss):
    """Mean squared error: r² for each residual r = pred − target.

    Examples
    --------
    >>> print(MSE()([1.0, 5.0], [2.0, 2.0]))
    5.0
    """

    def formula(self, residual: Array) -> Derivatives:
        yield residual * residual
        yield 2 * residual
        yield np.full_like(residual, 2)


@dataclass(frozen=True)
class MAE(ResidualLoss):
    """Mean absolute error: the size of each residual.

    Examples
    --------
    >>> print(MAE()([1.0, 5.0], [2.0, 2.0]))
    2.0
    """

    def formula(self, residual: Array) -> Derivatives:
        yield np.abs(residual)
        yield sign(residual)
        yield np.zeros_like(residual)


@dataclass(frozen=True)
class Huber(ResidualLoss):
    """Huber's loss: r²/2 for residuals within `delta` of 0, and straight lines beyond.

    Examples
    --------
    >>> Huber(delta=1.0)([0.5, 3.0], [0.0, 0.0], reduction="none").tolist()
    [0.125, 2.5]
    """

    delta: float = 1.0

    def __post_init__(self) -> None:
        store_number(self, "delta", strict=True)

    def formula(self, residual: Array) -> Derivatives:
        slope = residual.clip(-self.delta, self.delta)
        yield slope * (residual - 0.5 * slope)
        yield slope
        yield step(slope == residual, residual)


@dataclass(frozen=True)
class LogCosh(ResidualLoss):
    """The loss log cosh r: smooth, like r²/2 near 0, and like a straight line far away.

    Examples
    --------
    >>> LogCosh()([0.1, 1000.0], [0.0, 0.0], reduction="none").round(4).tolist()
    [0.005, 999.3069]
    """

    def formula(self, residual: Array) -> Derivatives:
        # cosh r = 1 + 2 sinh²(r/2) keeps a small r from being rounded away beside the 1.
        # Past 20 the curve is straight to within rounding, so sinh never overflows.
        curved = residual.clip(-20, 20)
        yield np.log1p(2 * np.sinh(0.5 * curved) ** 2) + np.abs(residual - curved)
        yield np.tanh(residual)
        decay = np.exp(-2 * np.abs(residual))
        yield 4 * decay / (1 + decay) ** 2


@dataclass(frozen=True)
class Quantile(ResidualLoss):
    """The pinball loss, least at the `tau`-quantile of the target.

    A prediction costs `tau` for each unit too low, and 1 − `tau` for each unit too high.

    Examples
    --------
    >>> Quantile(tau=0.75)([-1.0, 1.0], [0.0, 0.0], reduction="none").tolist()
    [0.75, 0.25]
    """

    tau: float

    def __post_init__(self) -> None:
        store_number(self, "tau", 0, 1, strict=True)

    def formula(self, residual: Array) -> Derivatives:
        slope = sign(residual).clip(-self.tau, 1 - self.tau)
        yield slope * residual
        yield slope
        yield np.zeros_like(residual)


@dataclass(frozen=True)
class RMSE(Loss):
    """The square root of the mean squared error, in the units of the target.

    It is no sum over samples, so it has no Hessian by sample and no reduction but "mean".

    Examples
    --------
    >>> print(RMSE()([1.0, 7.0], [0.0, 0.0]))
    5.0
    """

    _has_labels = False

    def _evaluate(self, batch: Batch, order: int) -> tuple[Any, Any]:
        if order == 2:
            raise TypeError("RMSE couples all samples, so it has no hessian by sample. Use MSE.")
        if batch.reduction != "mean":
            raise ValueError(
                f'RMSE is the root of a mean, so reduction must be "mean", but is '
                f"{batch.reduction!r}. Use MSE for a sum or for each sample."
            )
        root = _root_mean_square(batch)
        if order and root == math.inf:
            raise ValueError("pred − target is infinite, so RMSE has no gradient. Keep it finite.")
        # A perfect fit is a kink, and any unit gives its gradient of 0.
        gradient = Evaluation(_InUnits(root or 1.0), batch, 1).results()[1] if order else None
        return rounded(root, batch.result_type), gradient


@dataclass(frozen=True)
class _InUnits(ResidualLoss):
    """Yields (r/unit)², then r/unit. With the RMSE as unit, the latter is RMSE's slope."""

    unit: float

    def formula(self, residual: Array) -> Derivatives:
        scaled = residual / self.unit
        yield scaled * scaled
        yield scaled


def _root_mean_square(batch: Batch) -> float:
    mean_square = Evaluation(MSE(), batch, 0).total()
    if 1e-25 < mean_square < math.inf:
        return math.sqrt(mean_square)
    # The squares may have left the range of a float although the root lies within it.
    batch.working_type = np.float64
    unit = 2.0**600 if mean_square > 1 else 2.0**-550 if mean_square < 1e-250 else 1.0
    return math.sqrt(Evaluation(_InUnits(unit), batch, 0).total()) * unit
