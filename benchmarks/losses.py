"""`value_and_grad` of every loss, input checks included, beside PyTorch and jitted Optax."""

import sys
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import lossbook as lb
from benchmarks import rivals
from benchmarks.timing import interleaved, markdown
from lossbook.losses import CATALOGUE, BinaryLoss, ClassLoss, MarginLoss

FLAT_SHAPES = [(100,), (10_000,), (100_000,), (1_000_000,), (10_000_000,)]
CLASS_SHAPES = [(32, 10), (256, 100), (100_000, 10), (4096, 1000), (1024, 50_257)]
HEADERS = ["× PyTorch", "worst", "× Optax", "worst"]

# Labels and moderate logits allow shorter formulas, so the other inputs are timed as well.
BINARY, SOFTMAX = lb.BinaryCrossEntropy(from_logits=True), lb.CrossEntropy(from_logits=True)
LONGER_WAYS = [
    (BINARY, "soft targets", lambda pred, target: (pred, 0.8 * target + 0.1)),
    (BINARY, "logits in the hundreds", lambda pred, target: (50 * pred, target)),
    (SOFTMAX, "soft targets", lambda pred, target: (pred, lb.softmax(pred[::-1]))),
    (SOFTMAX, "logits near −100", lambda pred, target: (pred - 100, target)),
]


class Case(NamedTuple):
    loss: str
    dtype: str
    shape: str
    over_pytorch: float
    over_optax: float


def describe(loss):
    """Name a loss briefly."""
    name = type(loss).__name__
    if hasattr(loss, "from_logits"):
        name += ", logits" if loss.from_logits else ", probabilities"
    return name + (", smoothed" if getattr(loss, "label_smoothing", 0) else "")


def make_input(loss, shape, dtype):
    """Draw a prediction and a target in a form that all three libraries accept."""
    rng = np.random.default_rng(0)
    pred = 2 * rng.standard_normal(shape, dtype)
    probabilities = not getattr(loss, "from_logits", True)
    if isinstance(loss, lb.KLDivergence | lb.JSDivergence):
        target = lb.softmax(rng.standard_normal(shape, dtype))
    elif isinstance(loss, ClassLoss):
        target = rng.integers(shape[1], size=shape[0])
    elif isinstance(loss, BinaryLoss | MarginLoss):
        target = rng.choice(np.array([0 if isinstance(loss, BinaryLoss) else -1, 1], dtype), shape)
    else:
        target = rng.standard_normal(shape, dtype)
    if probabilities:
        pred = lb.softmax(pred) if isinstance(loss, ClassLoss) else 1 / (1 + np.exp(-pred))
    return pred, target


def measure(loss, shape, dtype, note="", change=lambda *arguments: arguments):
    """Time one case, after a first call that compiles Optax and shows that the three agree."""
    pred, target = change(*make_input(loss, shape, dtype))
    calls = [
        partial(loss.value_and_grad, pred, target),
        rivals.pytorch_call(loss, pred, target),
        rivals.optax_call(loss, pred, target),
    ]
    ours, *others = [float(call()[0]) for call in calls]
    np.testing.assert_allclose(others, ours, rtol=1e-3, err_msg=f"{loss} {shape}")
    own, pytorch, optax = interleaved(calls)
    size = " × ".join(f"{length:,}" for length in shape)
    case = Case(
        describe(loss) + (note and f": {note}"), dtype.__name__, size, pytorch / own, optax / own
    )
    print(
        f"{case.loss:52}{case.dtype:9}{size:>15}{own * 1e6:12,.0f} µs"
        f"{case.over_pytorch:7.2f}× PyTorch{case.over_optax:7.2f}× Optax",
        file=sys.stderr,
    )
    return case


def summary(cases):
    pytorch, optax = [case.over_pytorch for case in cases], [case.over_optax for case in cases]
    figures = geometric_mean(pytorch), min(pytorch), geometric_mean(optax), min(optax)
    return [f"{figure:.2f}" for figure in figures]


def measure_each_size(loss, *variation):
    return [
        measure(loss, shape, dtype, *variation)
        for dtype in (np.float32, np.float64)
        for shape in (CLASS_SHAPES if isinstance(loss, ClassLoss) else FLAT_SHAPES)
    ]


def table_by(field, title, cases):
    groups = {}
    for case in cases:
        groups.setdefault(getattr(case, field), []).append(case)
    return markdown([title, *HEADERS], [[name, *summary(group)] for name, group in groups.items()])


def run():
    """Give tables of speed-ups: above 1, lossbook is the faster."""
    cases = [case for loss in CATALOGUE for case in measure_each_size(loss)]
    others = [case for way in LONGER_WAYS for case in measure_each_size(*way)]
    return "\n\n".join(
        [
            markdown(["Cases", *HEADERS], [[f"all {len(cases)}", *summary(cases)]]),
            table_by("dtype", "Type", cases),
            table_by("shape", "Shape", cases),
            table_by("loss", "Loss", cases),
            table_by("loss", "Other input", others),
        ]
    )
