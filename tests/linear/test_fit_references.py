"""fit against scikit-learn and against published tables."""

import numpy as np
import pytest
from linear_problems import BCE, CE, objective, problem
from numpy.testing import assert_allclose
from sklearn import linear_model, svm

import lossbook as lb
from lossbook import datasets
from lossbook.linear import fit, path

TIGHT = {"tol": 1e-12, "max_iter": 100_000}
ALPHA = 0.04
every_shape = pytest.mark.parametrize(
    "shape", [(12, 2), (60, 8), (400, 15), (30, 30), (25, 70)], ids=str
)


def logistic(rows, l1, l2):
    solver = "saga" if l1 else "newton-cholesky"
    strength = l1 + 2 * l2
    settings = {"C": 1 / (rows * strength), "l1_ratio": l1 / strength, "random_state": 0}
    return linear_model.LogisticRegression(solver=solver, tol=1e-9, max_iter=100_000, **settings)


TWINS = {
    "least squares": (lb.MSE(), None, lambda rows: linear_model.LinearRegression()),
    "ridge": (lb.MSE(), lb.L2(ALPHA), lambda rows: linear_model.Ridge(rows * ALPHA)),
    "lasso": (lb.MSE(), lb.L1(ALPHA), lambda rows: linear_model.Lasso(ALPHA / 2, **TIGHT)),
    "elastic net": (
        lb.MSE(),
        lb.ElasticNet(ALPHA, ALPHA / 2),
        lambda rows: linear_model.ElasticNet(ALPHA, l1_ratio=0.5, **TIGHT),
    ),
    "quantile": (
        lb.Quantile(0.31),
        lb.L1(ALPHA),
        lambda rows: linear_model.QuantileRegressor(quantile=0.31, alpha=ALPHA),
    ),
    "absolute error, L2": (
        lb.MAE(),
        lb.L2(ALPHA),
        lambda rows: svm.SVR(kernel="linear", epsilon=0, C=1 / (2 * rows * ALPHA), tol=1e-9),
    ),
    "hinge, L2": (
        lb.Hinge(),
        lb.L2(ALPHA),
        lambda rows: svm.SVC(kernel="linear", C=1 / (2 * rows * ALPHA), tol=1e-9),
    ),
    "logistic, L2": (BCE, lb.L2(ALPHA), lambda rows: logistic(rows, 0, ALPHA)),
    "logistic, L1": (BCE, lb.L1(ALPHA), lambda rows: logistic(rows, ALPHA, 0)),
    "softmax, L2": (CE, lb.L2(ALPHA), lambda rows: logistic(rows, 0, ALPHA)),
    "softmax, elastic net": (
        CE,
        lb.ElasticNet(ALPHA, ALPHA),
        lambda rows: logistic(rows, ALPHA, ALPHA),
    ),
}


@every_shape
@pytest.mark.parametrize("twin", TWINS)
def test_agrees_with_scikit_learn(twin, shape):
    loss, penalty, make = TWINS[twin]
    X, y = problem(loss, *shape, seed=3)
    ours, theirs = fit(loss, X, y, penalty), make(len(y)).fit(X, y)
    coef = theirs.coef_.T.reshape(ours.coef.shape)
    assert_allclose(ours.coef, coef, atol=2e-5)
    reached = objective(loss, X, y, penalty, ours.coef, ours.intercept)
    assert reached <= objective(loss, X, y, penalty, coef, theirs.intercept_) + 1e-10


@every_shape
def test_squared_hinge_agrees_with_scikit_learn(shape):
    X, y = problem(lb.SquaredHinge(), *shape)
    # LinearSVC penalises its intercept, so compare without one.
    theirs = svm.LinearSVC(C=1 / (2 * len(y) * ALPHA), fit_intercept=False, dual=False, tol=1e-10)
    ours = fit(lb.SquaredHinge(), X, y, lb.L2(ALPHA), intercept=False)
    assert_allclose(ours.coef, theirs.fit(X, y).coef_[0], atol=1e-6)


@every_shape
def test_the_lasso_path_agrees_with_scikit_learn(shape):
    X, y = problem(lb.MSE(), *shape)
    ours = path(lb.MSE(), X, y, count=12)
    centred = X - X.mean(axis=0), y - y.mean()
    _, coefs, _ = linear_model.lasso_path(*centred, alphas=ours.alphas / 2, **TIGHT)
    assert_allclose(ours.coefs, coefs.T, atol=1e-6)


def table_row(loss, data):
    model = fit(loss, data.X, data.y)
    return [model.intercept, *model.coef]


def test_longley_to_nine_digits():
    certified = [
        -3482258.63459582,
        15.0618722713733,
        -0.0358191792925910,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355,
    ]
    assert_allclose(table_row(lb.MSE(), datasets.longley()), certified, rtol=1e-10)


def test_stack_loss():
    data = datasets.stackloss()
    least_absolute = [-39.68985507, 0.83188406, 0.57391304, -0.06086957]
    assert_allclose(table_row(lb.MAE(), data), least_absolute, rtol=0, atol=1e-8)
    huber = [-41.0265, 0.8294, 0.9261, -0.1278]
    assert_allclose(table_row(lb.Huber(3.2825), data), huber, rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    ("tau", "published"),
    [
        (0.1, [110.14157, 0.40177]),
        (0.25, [95.48354, 0.47410]),
        (0.5, [81.48225, 0.56018]),
        (0.75, [62.39659, 0.64401]),
        (0.9, [67.35087, 0.68630]),
    ],
)
def test_engel(tau, published):
    assert_allclose(table_row(lb.Quantile(tau), datasets.engel()), published, rtol=0, atol=1e-5)


def test_diabetes():
    data = datasets.diabetes()
    coefs = path(lb.MSE(), data.X, data.y, alphas=[*np.geomspace(5, 1e-3, 300), 0]).coefs
    assert list(np.argsort((coefs != 0).argmax(axis=0)) + 1) == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    assert np.abs(coefs[-1]).sum() == pytest.approx(3459.98, abs=0.005)
    lasso = fit(lb.MSE(), data.X, data.y, lb.L1(200 / 442)).coef
    assert np.count_nonzero(lasso == 0) == 5
    assert lasso[4] == 0
