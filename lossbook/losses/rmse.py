"""Root mean squared error, the one loss that is not a sum over samples."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lossbook import blocks
from lossbook.checks import Array
from lossbook.losses.base import Derivatives, Loss
from lossbook.losses.batch import Batch
from lossbook.losses.evaluation import Evaluation, rounded
from lossbook.losses.kinds import ResidualLoss
from lossbook.sums import product

GAIN = 2.0**24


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
        # The slope is r/(RMSE · count). One pass stores gain · r/count, which for most data is
        # safe to scale down. With a gain of count, that is r as it stands.
        plain = batch.weight is None and batch.working_type is batch.result_type
        gain = batch.pred.size if plain else GAIN
        root, gradient = _measure(batch, order, 1.0, gain)
        if 1 / GAIN <= root <= GAIN:
            if order:
                _scale(gradient.reshape(-1), 1 / (gain * root))
        else:
            gradient = None  # frees its memory before the next is made
            root = _extreme_root(batch)
            if order and root == math.inf:
                raise ValueError("pred − target is infinite, so RMSE has no gradient.")
            if order:
                # A perfect fit is a kink, and any unit gives its gradient of 0.
                gradient = _measure(batch, order, root or 1.0)[1]
        return rounded(root, batch.result_type), gradient


@dataclass(frozen=True)
class _InUnits(ResidualLoss):
    """Yields (r/unit)², then r/unit."""

    unit: float

    _arrays = 3

    def formula(self, residual: Array) -> Derivatives:
        if self.unit != 1:
            residual /= self.unit
        yield product(residual, residual)
        yield residual


def _measure(batch: Batch, order: int, unit: float, gain: float = 1.0) -> tuple[float, Any]:
    """Give the RMSE and, if asked, its gradient times gain · RMSE/unit."""
    mean_square, gradient = Evaluation(_InUnits(unit), batch, order, gain).unrounded()
    return math.sqrt(mean_square) * unit, gradient


@np.errstate(under="ignore")
def _scale(vector: Array, factor: float) -> None:
    def work(block: blocks.Block) -> None:
        vector[block.start : block.stop] *= factor

    blocks.run(work, vector.shape, vector.itemsize, temporaries=1)


def _extreme_root(batch: Batch) -> float:
    """Give the RMSE even if its square is too large or too small for a float."""
    batch.working_type = np.float64
    root = _measure(batch, 0, 1.0)[0]
    if 1e-125 < root < math.inf:
        return root
    return _measure(batch, 0, 2.0**600 if root > 1 else 2.0**-550)[0]
