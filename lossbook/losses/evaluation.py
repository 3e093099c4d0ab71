"""Applying a loss's formula to a batch: blocks, weights, ignored samples and the reduction."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lossbook import blocks
from lossbook.checks import Array, BadSample, require
from lossbook.losses.batch import Batch
from lossbook.rows import check_scores
from lossbook.sums import as_vector, total_of

if TYPE_CHECKING:
    from lossbook.losses.base import Loss

MAX_HESSIAN_BYTES = 2**31


class Curvature(NamedTuple):
    """One K × K matrix a sample: its diagonal, and off the diagonal Σ left · rightᵀ."""

    diagonal: Array
    left: tuple[Array, ...] = ()
    right: tuple[Array, ...] = ()


class Evaluation:
    """One pass over a batch, giving the value and the derivative of order 1 or 2, if asked.

    The derivative is multiplied by `gain`, at no extra cost.
    """

    def __init__(self, loss: "Loss", batch: Batch, order: int, gain: float = 1.0) -> None:
        self.loss, self.batch, self.order, self.gain = loss, batch, order, gain
        self.count = count = math.prod(batch.shape)
        self.weighs_targets = loss._weighs_targets(batch)
        self.sample_bytes = math.prod(batch.class_axis) * np.dtype(batch.working_type).itemsize
        self.temporaries = loss._temporaries * (2 if order == 2 else 1)
        self.tail = batch.class_axis * order
        if len(self.tail) == 2:
            _check_hessian_size(batch.shape + self.tail, batch.result_type)
        self.derivative: Any = np.empty((count, *self.tail), batch.result_type) if order else None
        self.values = np.empty(count, batch.result_type) if batch.reduction == "none" else None
        self.divisor = self._total_weight() if batch.reduction == "mean" else 1

    def results(self) -> tuple[Any, Any]:
        """Give the value and the derivative, shaped and typed for the user."""
        total, derivative = self.unrounded()
        if self.values is None:
            return rounded(total, self.batch.result_type), derivative
        return self.values.reshape(self.batch.shape)[()], derivative

    def unrounded(self) -> tuple[float, Any]:
        """Give the reduced loss as a Python float, and the derivative."""
        total = self._sum_over_blocks(self._evaluate_block)
        return total, self.derivative.reshape(self.batch.shape + self.tail) if self.order else None

    def _sum_over_blocks(self, work: Callable[[blocks.Block], Any]) -> Any:
        return sum(blocks.run(work, self.batch.shape, self.sample_bytes, self.temporaries))

    def _total_weight(self) -> Any:
        if self.batch.weight is None and not self.weighs_targets:
            total = self.count
        else:
            total = self._sum_over_blocks(self._weigh_block)
        if total == 0:
            raise ValueError(
                "There is nothing to take the mean of: pred is empty, or every target is ignored "
                'or has a sample_weight or class weight of 0. reduction="sum" gives 0 for this.'
            )
        return total

    def _read(self, block: blocks.Block) -> tuple[Array, Array | None, Array | None]:
        """Give the targets and weights that count and, unless that is all, their positions."""
        batch = self.batch
        target = blocks.read(batch.target, block, len(batch.shape))
        kept = self.loss._kept(target) if self.weighs_targets else None
        weight = None
        if batch.weight is not None:
            weight = blocks.read(batch.weight, block, len(batch.shape))
            kept = weight > 0 if kept is None else kept & (weight > 0)
        if kept is None or np.count_nonzero(kept) == len(kept):
            return target, weight, None
        positions = np.flatnonzero(kept)
        return target[positions], None if weight is None else weight[positions], positions

    def _locate(self, bad: BadSample, block: blocks.Block, positions: Array | None) -> ValueError:
        row = bad.row if positions is None else positions[bad.row]
        return bad.located(block.start + row, self.batch.shape)

    def _weigh_block(self, block: blocks.Block) -> Any:
        target, weight, positions = self._read(block)
        try:
            importance = self.loss._importance(target) if len(target) else None
        except BadSample as bad:
            raise self._locate(bad, block, positions) from None
        if importance is not None:
            if self.batch.extreme_weights:
                importance = importance.astype(np.longdouble)
            weight = importance if weight is None else weight * importance
        return len(target) if weight is None else np.ascontiguousarray(weight).sum().item()

    def _evaluate_block(self, block: blocks.Block) -> float:
        batch = self.batch
        pred = blocks.read(batch.pred, block, len(batch.shape))
        target, weight, positions = self._read(block)
        where: Any = slice(block.start, block.stop)
        if positions is not None:
            for output in (self.values, self.derivative):
                if output is not None:
                    output[where] = 0
            if not len(positions):
                return 0.0
            pred, where = pred[positions], block.start + positions
        try:
            return blocks.widening(
                lambda dtype: self._apply(blocks.arrange(pred, dtype), target, weight, where),
                batch.working_type,
                at_once=batch.extreme_weights,
                on_underflow=batch.magnifies,
            )
        except BadSample as bad:
            raise self._locate(bad, block, positions) from None

    def _apply(self, pred: Array, target: Array, weight: Array | None, where: Any) -> float:
        """Run the formula on samples that all count, and store the results at `where`."""
        if target.ndim == pred.ndim:
            target = blocks.arrange(target, pred.dtype)
        output = self.derivative[where] if self.order and isinstance(where, slice) else None
        spare = output if output is not None and output.dtype == pred.dtype else None
        formula = self.loss._derivatives(pred, target, self.batch, spare)
        values = next(formula)
        share: Any = 1 / self.divisor
        if weight is None and pred.dtype == self.batch.working_type:
            total = total_of(values) / self.divisor
        else:
            # Each sample's share comes first, in case it is the sum that would overflow.
            if weight is not None:
                share = (weight / self.divisor).astype(pred.dtype)
            values = as_vector(values) * share
            total = total_of(values)
        if math.isnan(total):
            _explain_nan(pred, target, as_vector(values))
        if self.values is not None:
            self.values[where] = as_vector(values)
        if self.order:
            derivative, share = next(formula), share * self.gain
            if self.order == 2:
                derivative = next(formula)
            if weight is not None and pred.ndim == 2:
                share = share[:, None]
            if isinstance(derivative, Curvature):
                _write_matrices(derivative, share, self.derivative, where)
            elif output is not None:
                np.multiply(derivative, share, out=output)
            else:
                self.derivative[where] = derivative * share
        return total


def rounded(value: float, dtype: type[np.floating]) -> np.floating:
    """Convert a non-negative number to `dtype`, quietly giving inf if it is too large."""
    if 1e-37 < value < 1e38:
        return dtype(value)
    with np.errstate(all="ignore"):
        return dtype(value)


def _explain_nan(pred: Array, target: Array, values: Array) -> None:
    # Every formula carries NaN through to its value, so clean input never pays for this search.
    rule = "a sample that counts must be a number. Leave it out with a sample_weight of 0"
    require(~np.isnan(pred), "pred", pred, rule)
    require(~np.isnan(target), "target", target, rule)
    if pred.ndim == 2:
        check_scores("pred", pred)
    problem = "and its target are infinite, so the loss is undefined. Use finite values."
    raise BadSample("pred", int(np.isnan(values).argmax()), problem)


def _check_hessian_size(shape: tuple[int, ...], dtype: type[np.floating]) -> None:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size > MAX_HESSIAN_BYTES:
        raise ValueError(
            f"The Hessian for this pred has shape {shape} and would take {size / 2**30:,.1f} GiB; "
            f"the limit is {MAX_HESSIAN_BYTES / 2**30:g} GiB. Pass fewer samples or classes."
        )


def _write_matrices(curvature: Curvature, share: Any, output: Array, where: Any) -> None:
    """Expand the matrices straight into the output, since a copy could be very large."""
    diagonal = curvature.diagonal * share
    if not isinstance(where, slice):
        parts = [diagonal, *(part * share for part in curvature.left), *curvature.right]
        padded = np.zeros((len(parts), where[-1] + 1 - where[0], diagonal.shape[1]), diagonal.dtype)
        padded[:, where - where[0]] = parts
        left, right = np.split(padded[1:], 2)
        whole = slice(where[0], where[-1] + 1)
        return _write_matrices(Curvature(padded[0], tuple(left), tuple(right)), 1, output, whole)
    matrices = output[where]
    if curvature.left:
        left = (np.stack(curvature.left) * share).astype(output.dtype)
        np.einsum("rnk,rnl->nkl", left, np.stack(curvature.right, dtype=output.dtype), out=matrices)
    else:
        matrices[...] = 0
    np.einsum("nkk->nk", matrices)[...] = diagonal
