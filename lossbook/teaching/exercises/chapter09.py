"""Expected answers for chapter 9."""

import math

import numpy as np

import lossbook as lb
from lossbook.checks import Array
from lossbook.teaching.exercises import Formula, Function, Number


def _orthogonal_lasso(X: Array, y: Array, alpha: float) -> Array:
    squares = np.sum(X**2, axis=0)
    return lb.l1_closed_form(X.T @ y / squares, 2 * squares / len(X), alpha)


def _orthogonal_problem(rng: np.random.Generator) -> tuple[Array, Array, float]:
    # A Hadamard matrix has orthogonal columns, and keeps them when they are rescaled.
    signs = np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]])[:, 1:]
    return signs * rng.uniform(0.5, 2, size=3), rng.normal(size=4), rng.uniform(0.1, 0.8)


EXERCISES = {
    "9.1": Number(
        [2.5, 0.0, -0.25],
        slips={
            "A weight stops at 0: it never changes sign.": [2.5, 0.5, -0.25],
            "The threshold is α/H, which differs from weight to weight.": [2.0, 0.0, 0.0],
        },
    ),
    "9.2": Number(
        6.0,
        slips={
            "The largest weight need not be the last to go: the curvature counts too.": 2.0,
            "That is where the first weight reaches 0. All three must.": 1.0,
        },
    ),
    "9.3": Formula(
        "Max(w0 - alpha/H, 0)",
        real="w0",
        positive="H alpha",
        slips={
            "A negative weight is not allowed here.": "sign(w0)*Max(Abs(w0) - alpha/H, 0)",
            "That candidate holds only when it is positive.": "w0 - alpha/H",
        },
    ),
    "9.4": Function(
        _orthogonal_lasso,
        _orthogonal_problem,
        slips={
            "The Hessian of the MSE has a factor 2.": lambda X, y, alpha: _orthogonal_lasso(
                X, y, 2 * alpha
            ),
            "The Hessian of the MSE has a factor 1/N.": lambda X, y, alpha: _orthogonal_lasso(
                X, y, alpha / len(X)
            ),
        },
    ),
    "9.5": Formula(
        "sqrt(2*alpha/H)",
        positive="H alpha",
        slips={
            "That is the threshold of L1. Here, compare two values of the objective.": "alpha/H"
        },
    ),
    "9.6": Number(
        math.erfc(math.sqrt(2)),
        atol=0.003,
        slips={
            "A weight can escape on either side.": math.erfc(math.sqrt(2)) / 2,
            "That is the chance that the weight is zero.": math.erf(math.sqrt(2)),
        },
    ),
}
