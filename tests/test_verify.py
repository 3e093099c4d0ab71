"""The comparison of sympy with NumPy accepts right formulas and rejects wrong ones."""

from functools import partial

import numpy as np
import pytest
import sympy as sp

import lossbook as lb
from lossbook.teaching.verify import assert_equal, verify, verify_function, verify_penalty

p, y, r, w, t, delta, tau, gamma, alpha = sp.symbols("p y r w t delta tau gamma alpha", real=True)
Z, Y = sp.Matrix(sp.symbols("z1:4", real=True)), sp.Matrix(sp.symbols("y1:4", positive=True))
SOFTMAX = Z.applyfunc(sp.exp) / sum(Z.applyfunc(sp.exp))
SIGMOID = 1 / (1 + sp.exp(-p))
HUBER = sp.Piecewise((r**2 / 2, abs(r) <= delta), (delta * (abs(r) - delta / 2), True))


def cross_entropy(q, target=Y):
    return -sum(a * sp.log(b) for a, b in zip(target, q, strict=True))


def kl(first, second):
    return sum(a * sp.log(a / b) for a, b in zip(first, second, strict=True))


def js(q):
    return (kl(Y, (Y + q) / 2) + kl(q, (Y + q) / 2)) / 2


def focal(q):
    positive, negative = (1 - q) ** gamma * sp.log(q), q**gamma * sp.log(1 - q)
    return -alpha * y * positive - (1 - alpha) * (1 - y) * negative


LOSSES = [
    (lb.MSE(), (p - y) ** 2, p, y),
    (lb.MSE(), (Z - Y).dot(Z - Y) / 3, Z, Y),
    (lb.RMSE(), sp.sqrt((Z - Y).dot(Z - Y) / 3), Z, Y),
    (lb.MAE(), abs(p - y), p, y),
    (lb.MAE(), r * sp.sign(r), r, 0),
    (lb.Huber(1.5), HUBER, r, 0),
    (lb.LogCosh(), sp.log(sp.cosh(p - y)), p, y),
    (lb.Quantile(0.3), sp.Max(-tau * r, (1 - tau) * r), r, 0),
    (lb.BinaryCrossEntropy(from_logits=False), cross_entropy([p, 1 - p], [y, 1 - y]), p, y),
    (lb.BinaryCrossEntropy(from_logits=True), -sp.log(SIGMOID), p, 1),
    (lb.Focal(gamma=1.5, alpha=0.25, from_logits=True), focal(SIGMOID), p, y),
    (lb.Focal(gamma=2, alpha=0.25, from_logits=False), focal(p), p, y),
    (lb.Hinge(), sp.Max(0, 1 - y * p), p, y),
    (lb.SquaredHinge(), sp.Max(0, 1 - p) ** 2, p, 1),
    (lb.MulticlassHinge(), sp.Max(*(Z - Y + sp.ones(3, 1))) - Y.dot(Z), Z, Y),
    (lb.MulticlassHinge(), sp.Max(0, 1 + sp.Max(Z[1], Z[2]) - Z[0]), Z, 0),
    (lb.CrossEntropy(from_logits=True), cross_entropy(SOFTMAX), Z, Y),
    (lb.CrossEntropy(from_logits=False), cross_entropy(Z), Z, Y),
    (lb.CrossEntropy(from_logits=True, class_weight=[1, 3, 2]), -3 * sp.log(SOFTMAX[1]), Z, 1),
    (
        lb.CrossEntropy(from_logits=True, label_smoothing=0.3),
        cross_entropy(SOFTMAX, 7 * Y / 10 + sp.ones(3, 1) / 10),
        Z,
        Y,
    ),
    (lb.KLDivergence(from_logits=True), kl(Y, SOFTMAX), Z, Y),
    (lb.KLDivergence(from_logits=False), kl(Y, Z), Z, Y),
    (lb.JSDivergence(from_logits=False), js(Z), Z, Y),
    (lb.JSDivergence(from_logits=True), js(SOFTMAX), Z, Y),
]
every_loss = pytest.mark.parametrize("case", LOSSES, ids=lambda case: type(case[0]).__name__)
every_error = pytest.mark.parametrize("factor", [-1, 2, 1.01, 1 + 1e-7, float("nan")])


@every_loss
def test_accepts_the_textbook_formula(case, capsys):
    verify(*case)
    assert capsys.readouterr().out.startswith(f"Verified {type(case[0]).__name__}(")


@every_loss
@every_error
def test_rejects_a_wrong_formula_with_a_counterexample(case, factor, capsys):
    loss, formula, pred, target = case
    with pytest.raises(AssertionError, match=r"value disagrees at \w+ = "):
        verify(loss, factor * formula, pred, target)
    assert capsys.readouterr().out == ""


@every_error
@pytest.mark.parametrize(
    ("method", "quantity"), [("__call__", "value"), ("grad", "gradient"), ("hessian", "Hessian")]
)
def test_rejects_wrong_code(method, quantity, factor):
    def faulty(self, *args, **kwargs):
        return factor * getattr(lb.LogCosh(), method)(*args, **kwargs)

    loss = type("Faulty", (lb.LogCosh,), {method: faulty})()
    with pytest.raises(AssertionError, match=f"the {quantity} disagrees"):
        verify(loss, sp.log(sp.cosh(r)), r, 0)


@pytest.mark.parametrize(
    "case",
    [
        (lb.MAE(), r, r, 0),
        (lb.Huber(0.05), delta * (abs(r) - delta / 2), r, 0),
        (lb.Huber(30), r**2 / 2, r, 0),
        (lb.Hinge(), sp.Max(0, 1 - p), p, y),
        (lb.BinaryCrossEntropy(from_logits=False), -y * sp.log(p), p, y),
        (lb.BinaryCrossEntropy(from_logits=True), sp.Min(-sp.log(SIGMOID), 37), p, 1),
        (lb.KLDivergence(from_logits=False), kl(Z, Y), Z, Y),
    ],
)
def test_rejects_a_formula_that_holds_only_in_part(case):
    with pytest.raises(AssertionError, match="disagrees"):
        verify(*case)


def test_compares_the_chapters_own_derivatives():
    case = (lb.CrossEntropy(from_logits=True), cross_entropy(SOFTMAX), Z, Y)
    verify(*case, grad=SOFTMAX - Y, hessian=sp.diag(*SOFTMAX) - SOFTMAX * SOFTMAX.T)
    verify(*LOSSES[1], hessian=2 * sp.eye(3) / 3)
    with pytest.raises(AssertionError, match="derived gradient disagrees"):
        verify(*case, grad=Y - SOFTMAX)
    with pytest.raises(AssertionError, match="derived Hessian disagrees"):
        verify(*case, hessian=sp.diag(*SOFTMAX))
    with pytest.raises(AssertionError, match="shape"):
        verify(*case, grad=SOFTMAX[0] - Y[0])


def test_symbols_need_no_assumptions_and_may_be_indexed():
    a, b = sp.symbols("a b")
    verify(lb.MAE(), abs(a - b), a, b, grad=sp.sign(a - b), hessian=0)
    u, i = sp.IndexedBase("u"), sp.Symbol("i", integer=True)
    verify(lb.MSE(), sp.Sum(u[i] ** 2, (i, 0, 1)) / 2, [u[0], u[1]], [0, 0])


def test_parameters_are_substituted_or_asked_for():
    verify(lb.Huber(2), HUBER.subs(delta, t), r, 0, subs={t: 2})
    with pytest.raises(AssertionError):
        verify(lb.Huber(2), HUBER, r, 0, subs={delta: 1})
    with pytest.raises(ValueError, match=r"subs=\{t: value\}"):
        verify(lb.Huber(2), HUBER.subs(delta, t), r, 0)


def test_penalties():
    soft = sp.sign(w) * sp.Max(abs(w) - alpha * t, 0)
    verify_penalty(lb.L1(0.5), alpha * abs(w), w, grad=alpha * sp.sign(w), prox=soft, step=t)
    verify_penalty(lb.L2(0.5), alpha * Z.dot(Z), Z, prox=Z / (1 + 2 * alpha))
    verify_penalty(lb.ElasticNet(0.5, 2), abs(w) / 2 + 2 * w**2, w)
    with pytest.raises(AssertionError, match="value"):
        verify_penalty(lb.L2(0.5), alpha * w**2 / 2, w)
    with pytest.raises(AssertionError, match="derived gradient"):
        verify_penalty(lb.L2(0.5), alpha * w**2, w, grad=alpha * w)
    with pytest.raises(AssertionError, match="proximal step"):
        verify_penalty(lb.L1(0.5), alpha * abs(w), w, prox=soft.subs(t, 1), step=t)


CLOSED_FORM = (([w], "real"), ([t], "positive"), (alpha, (0.1, 2)))
FUNCTIONS = [
    (lb.softmax, SOFTMAX, (Z, "logit")),
    (lb.log_softmax, SOFTMAX.applyfunc(sp.log), (Z, "logit")),
    (lb.entropy, cross_entropy(Y), (Y, "distribution")),
    (
        partial(lb.perplexity, from_logits=True),
        sp.exp(cross_entropy(SOFTMAX)),
        (Z, "real"),
        (Y, "distribution"),
    ),
    (lb.l1_closed_form, sp.sign(w) * sp.Max(abs(w) - alpha / t, 0), *CLOSED_FORM),
    (lb.l2_closed_form, t / (t + 2 * alpha) * w, *CLOSED_FORM),
]


@pytest.mark.parametrize("case", FUNCTIONS)
def test_functions(case):
    function, formula, *arguments = case
    verify_function(function, formula, *arguments)
    with pytest.raises(AssertionError, match="disagrees"):
        verify_function(function, 1.01 * formula, *arguments)


def test_nan_on_both_sides_is_no_agreement():
    with pytest.raises(AssertionError), np.errstate(invalid="ignore"):
        verify_function(np.log, sp.log(p), (p, "real"))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (SIGMOID.diff(p), SIGMOID * (1 - SIGMOID)),
        (sp.tanh(p), 2 * SIGMOID.subs(p, 2 * p) - 1),
        (sp.log(SIGMOID / (1 - SIGMOID)), p),
        (SOFTMAX.jacobian(Z), sp.diag(*SOFTMAX) - SOFTMAX * SOFTMAX.T),
        (SOFTMAX.jacobian(Z) * sp.ones(3, 1), 0),
        (Z.T, list(Z)),
        (sp.Max(p, -p), abs(p)),
        (sp.oo, sp.oo),
        (p / 2, 0.5 * p),
    ],
)
def test_identities_that_hold(left, right):
    assert_equal(left, right)


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (p, -p, r"left - right: 2\*p"),
        (abs(p), p, "Not shown"),
        (sp.log(p**2), 2 * sp.log(p), "Not shown"),
        (sp.nan, sp.nan, "Not shown"),
        (Z, [Z[0], Z[1], 0], r"entry \[2\]"),
        (Z, Z[0], "shapes differ"),
        ([], 0, "shapes differ"),
        (p, sp.Symbol("p"), "Two symbols are called p"),
    ],
)
def test_identities_that_fail(left, right, message):
    with pytest.raises(AssertionError, match=message):
        assert_equal(left, right)
