"""The tests' sweep of hard points, scored against mpmath for lossbook and for its rivals."""

import numpy as np

from benchmarks import rivals
from benchmarks.timing import markdown
from lossbook import BinaryCrossEntropy, CrossEntropy, Focal, LogCosh
from tests.losses import sweep

POINTS = 200
COMPARED = {
    "Log-cosh": LogCosh(),
    "Binary cross-entropy": BinaryCrossEntropy(from_logits=True),
    "Focal": Focal(from_logits=True),
    "Cross-entropy": CrossEntropy(from_logits=True),
}


def share_right(loss, evaluate):
    """Give the share of points, over both types, whose value and gradient are within tolerance."""
    right = [
        sweep.errors(loss, dtype, evaluate, POINTS) <= tolerance
        for dtype, tolerance in sweep.TOLERANCE.items()
    ]
    return f"{np.mean(right):.1%}"


def through(make_call, loss):
    return lambda pred, target: [np.asarray(part) for part in make_call(loss, pred, target)()]


def run():
    """Give a table of lossbook's worst errors, and one of the three libraries side by side."""
    worst = []
    for dtype, tolerance in sweep.TOLERANCE.items():
        errors = np.concatenate(
            [sweep.errors(loss, dtype, sweep.unaveraged(loss), POINTS) for loss in sweep.LOSSES]
        )
        right = f"{np.sum(errors <= tolerance):,} of {len(errors):,}"
        worst.append([dtype.__name__, tolerance, right, f"{errors.max():.1e}"])
    compared = [
        [
            name,
            share_right(loss, loss.value_and_grad),
            share_right(loss, through(rivals.pytorch_call, loss)),
            share_right(loss, through(rivals.optax_call, loss)),
        ]
        for name, loss in COMPARED.items()
    ]
    return (
        markdown(["Type", "Tolerance", "Points within it", "Worst relative error"], worst)
        + "\n\n"
        + markdown(["Points within tolerance", "lossbook", "PyTorch", "Optax"], compared)
    )
