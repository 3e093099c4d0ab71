"""Expected answers for chapter 9."""

import math
from typing import Any

import numpy as np

import lossbook as lb
from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _three_weights(w0: Array, H: Array, alpha: float) -> Number:
    return Number(
        lb.l1_closed_form(w0, H, alpha),
        names="w1 w2 w3",
        slips={
            "A weight stops at 0: it never changes sign.": w0 - np.sign(w0) * alpha / H,
            "The threshold is α/H, which differs from weight to weight.": lb.l1_closed_form(
                w0, np.ones(3), alpha
            ),
        },
    )


def _one_weight_in_each_case(rng: np.random.Generator) -> dict[str, Any] | None:
    w0, H = rng.integers(-8, 9, 3) / 2, rng.choice([1, 2, 4, 5], 3)
    alpha = int(rng.integers(1, 4))
    in_each = sorted(np.sign(lb.l1_closed_form(w0, H, alpha))) == [-1, 0, 1]
    return {"w0": w0, "H": H, "alpha": alpha} if in_each and w0.all() else None


def _last_to_go(w0: Array, H: Array) -> Number:
    strengths = H * abs(w0)
    return Number(
        strengths.max(),
        bound=">=",
        slips={
            "The largest weight need not be the last to go: the curvature counts too.": strengths[
                abs(w0).argmax()
            ],
            "There only one weight has reached 0. All three must.": strengths.min(),
        },
    )


def _largest_goes_second(rng: np.random.Generator) -> dict[str, Any] | None:
    w0, H = rng.integers(-9, 10, 3) / 2, rng.choice([0.5, 1, 2, 3, 4, 6], 3)
    strengths = H * abs(w0)
    in_between = 0 < strengths.min() < strengths[abs(w0).argmax()] < strengths.max()
    return {"w0": w0, "H": H} if in_between else None


def _orthogonal_lasso(X: Array, y: Array, alpha: float) -> Array:
    squares = np.sum(X**2, axis=0)
    return lb.l1_closed_form(X.T @ y / squares, 2 * squares / len(X), alpha)


def _orthogonal_problem(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, float]:
    # Orthogonal columns stay so when they are rescaled. Nothing centres them, or the targets.
    columns = np.linalg.qr(scattered(rng, n, k)).Q
    X, y = columns * rng.uniform(1, 4, columns.shape[1]), scattered(rng, n)
    # At the largest slope every weight would be zero.
    return X, y, rng.uniform(0.1, 0.8) * np.max(abs(2 * X.T @ y / n))


def _revised(w0: Array, old: Array, H: Array, up: float, down: float) -> Array:
    return np.clip(old, w0 - up / H, w0 + down / H)


def _revision(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, float, float]:
    old = scattered(rng, n)
    up, down = rng.uniform(0.2, 2, 2)
    return old + rng.normal(0, 1.5, n), old, rng.uniform(0.5, 4, n), up, down


EXERCISES = {
    "9.1": Drawn(
        _three_weights,
        book={"w0": [3, -0.5, -0.5], "H": [2, 1, 4], "alpha": 1},
        draw=_one_weight_in_each_case,
    ),
    "9.2": Drawn(
        _last_to_go, book={"w0": [4, -1, 0.5], "H": [0.5, 6, 2]}, draw=_largest_goes_second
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
        bound="<",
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
    "9.7": Function(
        _revised,
        _revision,
        ([3.0, -2.0, 1.0], [1.0, 1.0, 1.0], [1.0, 2.0, 4.0], 0.0, 1.0),
        slips={
            "That is the change. Return the new weights.": lambda w0, old, H, up, down: (
                _revised(w0, old, H, up, down) - old
            ),
            "Each price must be divided by the curvature.": lambda w0, old, H, up, down: _revised(
                w0, old, np.ones_like(H), up, down
            ),
        },
    ),
}
