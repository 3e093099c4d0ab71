"""Beyond what it returns, a call holds under 32 MB, however large its input."""

import tracemalloc

import numpy as np
import pytest

import lossbook as lb
from lossbook.losses import CATALOGUE, ClassLoss
from tests.losses.textbook import draw

SHAPES = [
    (loss, classes)
    for loss in CATALOGUE
    for classes in ([2, 50_257, 240_000, 256_000, 870_000] if isinstance(loss, ClassLoss) else [1])
]


@pytest.fixture(autouse=True)
def many_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "64")


def extra_megabytes(function, *arguments):
    tracemalloc.start()
    try:
        returned = function(*arguments).nbytes
        return (tracemalloc.get_traced_memory()[1] - returned) / 1e6
    finally:
        tracemalloc.stop()


def repeated(pred, target):
    """Give views that repeat one sample: a float64 copy of either would take 40 MB."""
    shape = (5, 1_000_000 // pred.size + 1)
    return np.broadcast_to(pred, shape + pred.shape), np.broadcast_to(target, shape + target.shape)


def matching(loss, pred):
    """Give a soft target, which takes the longest way through a formula."""
    return lb.softmax(pred) if loss.from_logits and isinstance(loss, ClassLoss) else abs(pred) % 1


@pytest.mark.parametrize(("loss", "classes"), SHAPES, ids=repr)
@pytest.mark.parametrize("soft", [False, True])
def test_many_samples(loss, classes, soft):
    pred, target = draw(loss, (), classes)
    if soft and hasattr(loss, "from_logits"):
        target = matching(loss, pred)
    assert extra_megabytes(loss.grad, *repeated(pred, target)) < 32


@pytest.mark.parametrize("loss", [x for x in CATALOGUE if isinstance(x, ClassLoss)], ids=repr)
@pytest.mark.parametrize("soft", [False, True])
def test_one_sample_larger_than_the_budget(loss, soft):
    pred, target = draw(loss, (), 5_000_000)
    if soft and hasattr(loss, "from_logits"):
        target = matching(loss, pred)
    assert extra_megabytes(loss.grad, pred, target) < 32


@pytest.mark.parametrize(
    ("loss", "classes"), [case for case in SHAPES if getattr(case[0], "from_logits", 1)], ids=repr
)
def test_a_call_that_is_redone_in_a_wider_type(loss, classes):
    pred, target = draw(loss, (), classes, dtype=np.float32)
    pred = np.where(pred == pred.min(), -3e38, 3e38).astype(np.float32)
    assert extra_megabytes(loss.grad, *repeated(pred, target)) < 32


def test_rmse_of_a_perfect_fit():
    assert extra_megabytes(lb.RMSE().grad, *repeated(np.array(1.0), np.array(1.0))) < 32


def test_padding():
    logits, target = np.broadcast_to(0.0, (5000, 1000)), np.tile([0] * 9 + [-100], 500)
    assert extra_megabytes(lb.CrossEntropy(from_logits=True).grad, logits, target) < 32


PENALTY = lb.ElasticNet(1, 1)


@pytest.mark.parametrize(
    "function",
    [lb.softmax, lb.log_softmax, lb.entropy, PENALTY, PENALTY.grad, lambda w: PENALTY.prox(w, 1)],
)
@pytest.mark.parametrize("shape", [(5000, 1000), (5_000_000,)])
def test_softmax_entropy_and_penalties(function, shape):
    assert extra_megabytes(function, np.broadcast_to(1 / shape[-1], shape)) < 32
