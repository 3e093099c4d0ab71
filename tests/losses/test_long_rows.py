"""A row too long for the memory budget is worked on in pieces, and gives the same answers."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import lossbook as lb
from lossbook import blocks, threads
from lossbook.losses import ClassLoss
from tests.losses import sweep, test_hard_inputs, textbook

pytestmark = pytest.mark.filterwarnings("error")

CLASS_LOSSES = [loss for loss in sweep.LOSSES if isinstance(loss, ClassLoss)]
HARD_CASES = [
    name
    for name, (loss, pred, *_) in test_hard_inputs.CASES.items()
    if isinstance(loss, ClassLoss) and np.size(pred) < 100
]


@pytest.fixture(params=[1, 2])
def every_row_is_long(request, monkeypatch):
    """Leave no budget for a row, and cut rows into pieces of one or two classes."""
    monkeypatch.setattr(blocks, "affordable", lambda size, temporaries: int(size <= 16))
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 8 * request.param)


@pytest.mark.parametrize("name", HARD_CASES)
def test_right_values(name, every_row_is_long):
    test_hard_inputs.test_right_value(name)


@pytest.mark.parametrize(
    ("call", "message"),
    # The hinge has no rows, and a million labels would be slow in blocks of one.
    [case for case in test_hard_inputs.REFUSED if case[1] != "cannot be mixed"],
)
def test_refusals(call, message, every_row_is_long):
    test_hard_inputs.test_bad_values_are_refused_by_name(call, message)


@pytest.mark.parametrize("loss", CLASS_LOSSES, ids=repr)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sweep_against_mpmath(loss, dtype, every_row_is_long):
    assert sweep.errors(loss, dtype, sweep.unaveraged(loss)).max() <= sweep.TOLERANCE[dtype]


@pytest.mark.parametrize("loss", CLASS_LOSSES, ids=repr)
def test_index_targets_weights_and_nan(loss, every_row_is_long):
    pred, labels = textbook.draw(loss, (3,), 3)
    pred[1, 2], weight = np.nan, [2, 0, 0.5]
    values, gradient = loss.value_and_grad(pred, labels, weight, "none")
    assert values[1] == 0 and not gradient[1].any()
    for row in (0, 2):
        value, slope = textbook.value_and_grad(loss, pred[row], np.eye(3)[labels[row]])
        assert_allclose(np.r_[values[row], gradient[row]] / weight[row], np.r_[value, slope], 1e-12)
    with pytest.raises(ValueError, match=r"pred\[1\] has NaN for class 2"):
        loss(pred, labels)


def test_a_half_precision_row_may_be_off_by_its_rounding(every_row_is_long):
    thirds = np.full(3, 1 / 3, np.float16)
    assert lb.entropy(thirds) == pytest.approx(math.log(3), rel=1e-3)


@pytest.mark.parametrize(("dtype", "tolerance"), sweep.TOLERANCE.items())
def test_three_million_classes_against_scipy(dtype, tolerance, monkeypatch):
    logits = np.random.default_rng(0).normal(size=3_000_000).astype(dtype)
    log_p = special.log_softmax(logits.astype(float))
    assert_allclose(lb.log_softmax(logits), log_p, rtol=tolerance)
    loss, slope = lb.CrossEntropy(from_logits=True), np.exp(log_p)
    slope[2_999_998] -= 1
    monkeypatch.setattr(threads, "limit", lambda: 3)
    value, gradient = loss.value_and_grad(logits, 2_999_998)
    assert value == pytest.approx(-log_p[2_999_998], rel=tolerance)
    assert_allclose(gradient, slope, rtol=tolerance)
    monkeypatch.setattr(threads, "limit", lambda: 1)
    assert_array_equal(loss.grad(logits, 2_999_998), gradient)
