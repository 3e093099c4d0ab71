"""What every loss offers: a value, a gradient and a Hessian."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from lossbook.checks import Array
from lossbook.losses.batch import Batch
from lossbook.losses.evaluation import Evaluation

# A formula is a generator. It yields each sample's loss, then its first derivative, then its
# second, so the three share their working and only what was asked for is computed.
Derivatives = Iterator[Any]


class Loss:
    """A loss, called as ``loss(pred, target, sample_weight=None, reduction="mean")``.

    Every method takes those four arguments.

    Parameters
    ----------
    pred
        The predictions. Results are float32 if this is float32 or float16, otherwise float64.
    target
        The truth, shaped like `pred`. Where the last axis of `pred` holds classes, it holds
        distributions, or lacks that axis and holds class indices.
    sample_weight
        One weight a sample, at least 0. An axis of length 1 shares a weight along that axis.
        A sample of weight 0 is never looked at, so it may hold anything.
    reduction
        "mean" is Σwℓ/Σw, "sum" is Σwℓ, and "none" is wℓ for each sample.

    Examples
    --------
    >>> from lossbook import MSE
    >>> print(MSE()([1.0, 4.0], [0.0, 1.0], sample_weight=[3, 1]))
    3.0
    >>> MSE().grad([1.0, 4.0], [0.0, 1.0], reduction="sum").tolist()
    [2.0, 6.0]
    """

    _has_classes: ClassVar[bool] = False
    _has_labels: ClassVar[bool] = True
    _arrays: ClassVar[int] = 12  # see `_temporaries`

    def __call__(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Any:
        """Give the loss: one number, or with ``reduction="none"`` one a sample."""
        return self._evaluate(self._batch(pred, target, sample_weight, reduction), 0)[0]

    def grad(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Array:
        """Give the gradient in `pred` of what the call returns; at a kink, the one nearest 0."""
        return self.value_and_grad(pred, target, sample_weight, reduction)[1]

    def value_and_grad(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> tuple[Any, Array]:
        """Give the loss and its gradient together, for about the cost of the gradient."""
        return self._evaluate(self._batch(pred, target, sample_weight, reduction), 1)

    def hessian(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Array:
        """Give the second derivatives in `pred` of what the call returns.

        Samples do not interact, so this is shaped like `pred`, or with K classes is one K × K
        block a sample. Blocks that would take more than 2 GiB in all are refused.
        """
        return self._evaluate(self._batch(pred, target, sample_weight, reduction), 2)[1]

    def _batch(
        self, pred: ArrayLike, target: ArrayLike, sample_weight: ArrayLike | None, reduction: str
    ) -> Batch:
        batch = Batch(pred, target, sample_weight, reduction, self._has_classes, self._has_labels)
        if self._needs_float64:
            batch.working_type = np.float64
        return batch

    @cached_property
    def _needs_float64(self) -> bool:
        """Say whether a parameter is beyond what float32 arithmetic can carry."""
        return any(type(value) is float and 0 < value < 1e-20 for value in vars(self).values())

    def _evaluate(self, batch: Batch, order: int) -> tuple[Any, Any]:
        """Give the value and the derivative of the given order."""
        return Evaluation(self, batch, order).results()

    def _derivatives(
        self, pred: Array, target: Array, batch: Batch, spare: Array | None
    ) -> Derivatives:
        """Check one block of samples, and apply the formula to it.

        `spare` is where the derivative will go. Working in it first keeps less in the cache.
        """
        raise NotImplementedError

    def _temporaries(self, batch: Batch) -> int:
        """Give the most arrays of a block's size that the formula holds at once."""
        return self._arrays

    def _weighs_targets(self, batch: Batch) -> bool:
        """Say whether some targets are ignored or count for more than others."""
        return False

    def _kept(self, target: Array) -> Array | None:
        """Mark the samples that their targets do not rule out, if `_weighs_targets`."""
        return None

    def _importance(self, target: Array) -> Array | None:
        """Give what each sample counts for in the mean, where that is not 1."""
        return None
