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


def measure(loss, shape, dtype):
    """Time one case, after a first call that compiles Optax and shows that the three agree."""
    pred, target = make_input(loss, shape, dtype)
    calls = [
        partial(loss.value_and_grad, pred, target),
        rivals.pytorch_call(loss, pred, target),
        rivals.optax_call(loss, pred, target),
    ]
    ours, *others = [float(call()[0]) for call in calls]
    np.testing.assert_allclose(others, ours, rtol=1e-3, err_msg=f"{loss} {shape}")
    own, pytorch, optax = interleaved(calls)
    size = " × ".join(f"{length:,}" for length in shape)
    case = Case(describe(loss), dtype.__name__, size, pytorch / own, optax / own)
    print(
        f"{case.loss:36}{case.dtype:9}{size:>15}{own * 1e6:12,.0f} µs"
        f"{case.over_pytorch:7.2f}× PyTorch{case.over_optax:7.2f}× Optax",
        file=sys.stderr,
    )
    return case


def summary(cases):
    pytorch, optax = [case.over_pytorch for case in cases], [case.over_optax for case in cases]
    figures = geometric_mean(pytorch), min(pytorch), geometric_mean(optax), min(optax)
    return [f"{figure:.2f}" for figure in figures]


def run():
    """Give tables of speed-ups: above 1, lossbook is the faster."""
    cases = [
        measure(loss, shape, dtype)
        for loss in CATALOGUE
        for dtype in (np.float32, np.float64)
        for shape in (CLASS_SHAPES if isinstance(loss, ClassLoss) else FLAT_SHAPES)
    ]
    headers = ["× PyTorch", "worst", "× Optax", "worst"]
    tables = [markdown(["Cases", *headers], [[f"all {len(cases)}", *summary(cases)]])]
    for field, title in [("dtype", "Type"), ("shape", "Shape"), ("loss", "Loss")]:
        groups = {}
        for case in cases:
            groups.setdefault(getattr(case, field), []).append(case)
        rows = [[name, *summary(group)] for name, group in groups.items()]
        tables.append(markdown([title, *headers], rows))
    return "\n\n".join(tables)
