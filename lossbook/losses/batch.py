"""The arguments of one call to a loss, with their shapes and types checked."""

import numpy as np
from numpy.typing import ArrayLike

from lossbook.checks import Array, as_finite_array, as_real_array, result_type

REDUCTIONS = ("mean", "sum", "none")


class Batch:
    """Predictions, targets and weights. Their values are checked later, block by block."""

    def __init__(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None,
        reduction: str,
        has_classes: bool,
        has_labels: bool,
    ) -> None:
        if not isinstance(reduction, str) or reduction not in REDUCTIONS:
            raise ValueError(f'reduction must be "mean", "sum" or "none", but is {reduction!r}.')
        self.reduction = reduction
        self.pred = pred = as_real_array("pred", pred)
        self.target = target = as_real_array("target", target)
        if has_classes:
            _check_class_shapes(pred, target)
            self.shape, self.class_axis = pred.shape[:-1], pred.shape[-1:]
        elif pred.shape == target.shape:
            self.shape, self.class_axis = pred.shape, ()
        else:
            raise ValueError(
                f"pred has shape {pred.shape} and target has shape {target.shape}. "
                "Nothing is broadcast: reshape one to match the other."
            )

        # Results take the type of pred. The arithmetic is wider if the target needs it to be.
        self.result_type = self.working_type = result_type(pred)
        exact = target.ndim < pred.ndim or (has_labels and target.dtype.kind != "f")
        if not exact and result_type(target) is np.float64:
            self.working_type = np.float64

        self.weight: Array | None = None
        self.extreme_weights = self.magnifies = False
        if sample_weight is not None:
            self._read_weight(sample_weight)

        # Hinge labels may be 0/1 or −1/+1, but all blocks must agree on which.
        self.negative_labels: set[float] = set()

    def _read_weight(self, sample_weight: ArrayLike) -> None:
        if isinstance(sample_weight, str):
            raise TypeError(f"sample_weight is text. Did you mean reduction={sample_weight!r}?")
        weight = as_finite_array("sample_weight", sample_weight, non_negative=True)
        fits = weight.ndim == len(self.shape) and all(
            have in (1, need) for have, need in zip(weight.shape, self.shape, strict=True)
        )
        if weight.ndim and not fits:
            raise ValueError(
                f"sample_weight has shape {weight.shape}, but the samples have shape {self.shape}. "
                "Give one weight a sample, or an axis of length 1 to share them, as in w[:, None]."
            )
        weight = weight.astype(np.float64, copy=False)
        self.make_room_for(weight)
        if self.extreme_weights:
            weight = weight.astype(np.longdouble)
            if self.reduction == "mean":
                with np.errstate(under="ignore"):
                    weight = weight / weight.max()
        # Such a weight can lift a loss that underflowed back into range.
        self.magnifies = self.reduction != "mean" and bool(weight.max(initial=0) > 256)
        self.weight = weight if weight.shape == self.shape else np.broadcast_to(weight, self.shape)

    def make_room_for(self, weights: Array) -> None:
        """Ask for the widest arithmetic if products with these weights could leave the range."""
        limit = 1e9 if self.working_type is np.float32 else 1e75
        if np.count_nonzero((weights > limit) | ((weights < 1 / limit) & (weights > 0))):
            self.extreme_weights, self.working_type = True, np.float64


def _check_class_shapes(pred: Array, target: Array) -> None:
    if pred.ndim == 0 or pred.shape[-1] < 2:
        raise ValueError(
            f"pred has shape {pred.shape}, but needs at least 2 classes along its last axis. "
            "For one score a sample, use a binary loss."
        )
    if target.shape != pred.shape and target.shape != pred.shape[:-1]:
        raise ValueError(
            f"pred has shape {pred.shape} and target has shape {target.shape}. Classes are the "
            f"last axis, so give class indices of shape {pred.shape[:-1]} or distributions of "
            f"shape {pred.shape}."
        )
