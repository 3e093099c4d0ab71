"""Seeded problems, and a test of optimality that shares no code with the solvers."""

import numpy as np
from scipy.optimize import lsq_linear

import lossbook as lb

BCE = lb.BinaryCrossEntropy(from_logits=True)
CE = lb.CrossEntropy(from_logits=True)
REGRESSION = [lb.MSE(), lb.RMSE(), lb.MAE(), lb.Huber(0.7), lb.LogCosh(), lb.Quantile(0.8)]
LOSSES = [*REGRESSION, BCE, CE, lb.Hinge(), lb.SquaredHinge()]
PENALTIES = [None, lb.L1(0.03), lb.L2(0.03), lb.ElasticNet(0.02, 0.01)]


def name(value):
    return type(value).__name__ if isinstance(value, lb.Loss | lb.Penalty) else None


def problem(loss, rows=120, columns=6, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + 0.5 * rng.normal(size=(rows, 1))
    signal = X[:, 0] - 0.7 * X[:, -1] + 0.3
    if isinstance(loss, lb.CrossEntropy):
        y = np.digitize(signal + rng.logistic(size=rows), [-0.7, 0.9])
        y[:3] = 0, 1, 2
    elif isinstance(loss, lb.BinaryCrossEntropy | lb.Hinge | lb.SquaredHinge):
        y = (signal + rng.logistic(size=rows) > 0).astype(int)
        y[:2] = 0, 1
    else:
        y = signal + rng.standard_t(3, size=rows)
    return X, y


def objective(loss, X, y, penalty, coef, intercept):
    return loss(X @ coef + intercept, y) + (penalty(coef) if penalty else 0)


def assert_optimal(model, loss, X, y, penalty, *, intercept=True, tolerance=1e-7):
    """Zero must be a subgradient. Where the subgradient has a choice, search for it."""
    assert model.converged, model.message
    l1, l2 = (penalty.l1, penalty.l2) if penalty else (0, 0)
    scores, coef = model.predict(X), model.coef.reshape(X.shape[1], -1)
    low = high = loss.grad(scores, y)
    if isinstance(loss, lb.MAE | lb.Quantile | lb.Hinge):
        nudge = 1e-8 * (np.std(y) + 1e-6 * np.abs(y).max())
        low, high = loss.grad(scores - nudge, y), loss.grad(scores + nudge, y)
    columns, penalised = X, np.ones(X.shape[1])
    if intercept:
        columns = np.column_stack([X - X.mean(axis=0), np.ones(len(X))])
        coef, penalised = np.vstack([coef, np.zeros(coef.shape[1])]), np.append(penalised, 0)
    low, high = low.reshape(len(X), -1), high.reshape(len(X), -1)
    size = np.linalg.norm(columns, axis=0) * np.linalg.norm(np.maximum(-low, high)) + l1
    size[size == 0] = 1
    for k, weights in enumerate(coef.T):
        fixed = columns.T @ low[:, k] + l1 * np.sign(weights) + 2 * l2 * weights
        at_zero = (weights == 0) & (l1 * penalised > 0)
        fixed -= l1 * at_zero
        kinks = (columns.T * (high - low)[:, k])[:, high[:, k] > low[:, k]]
        choices = np.hstack([kinks, 2 * l1 * np.eye(len(weights))[:, at_zero]]) / size[:, None]
        left = fixed / size
        if choices.size:
            left = lsq_linear(choices, -left, bounds=(0, 1), method="bvls", tol=1e-15).fun
        assert np.abs(left).max() < tolerance
