"""Applying a loss's formula to a batch: blocks, weights, ignored samples and the reduction."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from lossbook import blocks, long_rows
from lossbook.checks import Array, BadSample, require
from lossbook.losses.batch import Batch
from lossbook.losses.derivatives import write, write_matrices
from lossbook.overflow import widening
from lossbook.rows import check_scores
from lossbook.sums import multiplied, total_of

if TYPE_CHECKING:
    from lossbook.losses.base import Loss

MAX_HESSIAN_BYTES = 2**31


class Evaluation:
    """One pass over a batch, giving the value and the derivative of order 1 or 2, if asked.

    The derivative is multiplied by `gain`, at no extra cost.
    """

    def __init__(self, loss: "Loss", batch: Batch, order: int, gain: float = 1.0) -> None:
        self.loss, self.batch, self.order, self.gain = loss, batch, order, gain
        self.count = count = math.prod(batch.shape)
        self.weighs_targets = loss._weighs_targets(batch)
        self.temporaries = loss._temporaries(batch) * (2 if order == 2 else 1)
        if self.weighs_targets or batch.weight is not None:
            self.temporaries += 2  # copies of the samples that count, and of their derivative
        self.tail = batch.class_axis * order
        if len(self.tail) == 2:
            _check_hessian_size(batch.shape + self.tail, batch.result_type)
        self.derivative: Any = np.empty((count, *self.tail), batch.result_type) if order else None
        self.values = np.empty(count, batch.result_type) if batch.reduction == "none" else None

    def results(self) -> tuple[Any, Any]:
        """Give the value and the derivative, shaped and typed for the user."""
        total, derivative = self.unrounded()
        if self.values is None:
            return rounded(total, self.batch.result_type), derivative
        return self.values.reshape(self.batch.shape)[()], derivative

    def unrounded(self) -> tuple[float, Any]:
        """Give the reduced loss as a Python float, and the derivative."""
        batch = self.batch
        total = widening(self._pass_in, batch.working_type, batch.extreme_weights, batch.magnifies)
        return total, self.derivative.reshape(batch.shape + self.tail) if self.order else None

    def _pass_in(self, dtype: Any) -> float:
        self.dtype = dtype
        self.sample_bytes = blocks.sample_bytes(self.batch.class_axis, dtype)
        self.arrange = long_rows.arranger(self.sample_bytes, self.temporaries)
        self.divisor = self._total_weight() if self.batch.reduction == "mean" else 1
        return self._sum_over_blocks(self._evaluate_block)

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
            return self._apply(self.arrange(pred, self.dtype), target, weight, where)
        except BadSample as bad:
            raise self._locate(bad, block, positions) from None

    def _apply(self, pred: Array, target: Array, weight: Array | None, where: Any) -> float:
        """Run the formula on samples that all count, and store the results at `where`."""
        dtype, order = self.dtype, self.order
        if target.ndim == pred.ndim:
            target = self.arrange(target, dtype)
        # With `where` a slice this is a view. Otherwise it is a copy, which is put back below.
        output = self.derivative[where] if order and len(self.tail) < 2 else None
        spare = output if order == 1 and dtype is self.batch.result_type else None
        formula = self.loss._derivatives(pred, target, self.batch, spare)
        values = next(formula)
        share: Any
        if weight is None and dtype is self.batch.working_type:
            total, share = total_of(values) / self.divisor, self.gain / self.divisor
        else:
            # Each sample's share comes first, in case it is the sum that would overflow.
            share = 1 / self.divisor if weight is None else (weight / self.divisor).astype(dtype)
            values = multiplied(values) * share
            total, share = total_of(values), share * self.gain
        if math.isnan(total):
            _explain_nan(pred, target, multiplied(values))
        if self.values is not None:
            self.values[where] = multiplied(values)
        if not order:
            return total
        del values  # its memory is still in the cache, and serves for the derivative's working
        derivative = next(formula)
        if order == 2:
            derivative = next(formula)
        if weight is not None and pred.ndim == 2:
            share = share[:, None]
        if output is None:
            write_matrices(derivative, share, self.derivative, where)
        else:
            write(derivative, share, output)
            if type(where) is not slice:
                self.derivative[where] = output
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
