"""Expected answers for chapter 8."""

from typing import Any

import numpy as np

import lossbook as lb
from lossbook.checks import Array
from lossbook.datasets import diabetes
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _two_weights(w0: Array, H: Array, alpha: float) -> Number:
    halved = "That is H/(H + α), which belongs to the penalty with a factor ½."
    return Number(lb.l2_closed_form(w0, H, alpha), slips={halved: H / (H + alpha) * w0})


def _order_changes(rng: np.random.Generator) -> dict[str, Any] | None:
    w0 = np.sort(rng.choice(np.arange(2, 10), 2, replace=False)) * rng.choice([-1, 1], 2)
    H, alpha = np.array([rng.choice([4, 6, 8]), rng.choice([0.5, 1, 2])]), int(rng.integers(1, 4))
    first, second = abs(lb.l2_closed_form(w0, H, alpha))
    return {"w0": w0, "H": H, "alpha": alpha} if first > second + 0.01 else None


def _ridge(X: Array, y: Array, alpha: float) -> Array:
    samples, features = X.shape
    return np.linalg.solve(X.T @ X + samples * alpha * np.eye(features), X.T @ y)


def _left_out(X: Array, y: Array, alpha: float) -> Array:
    N, residuals = len(y), []
    for i in range(N):
        w = _ridge(np.delete(X, i, axis=0), np.delete(y, i), alpha * N / (N - 1))
        residuals.append(X[i] @ w - y[i])
    return np.array(residuals)


def _ridge_problem(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, float]:
    return scattered(rng, n, k), scattered(rng, n), rng.uniform(0.1, 2)


def _stability_limit(eta: float, H: float) -> Number:
    return Number(
        1 / eta - H / 2,
        bound=">",
        slips={
            "The penalty αw² adds 2α to the curvature.": 2 / eta - H,
            "The loss's own curvature counts too.": 1 / eta,
        },
    )


def _stable_without_penalty(rng: np.random.Generator) -> dict[str, Any] | None:
    eta, H = rng.choice([0.1, 0.2, 0.25, 0.4, 0.5]), rng.integers(1, 17)
    return {"eta": eta, "H": H} if 1 < eta * H < 1.9 else None


def _logistic_gap(alpha: float) -> list[float]:
    from lossbook.linear import fit

    data = diabetes()
    X, labels = data.X[:, [2]] / data.X[:, 2].std(), data.y > np.median(data.y)
    loss = lb.BinaryCrossEntropy(from_logits=True)
    w0 = fit(loss, X, labels, intercept=False).coef
    curvature = loss.hessian(X @ w0, labels) @ X**2
    exact = fit(loss, X, labels, lb.L2(alpha), intercept=False).coef
    return [lb.l2_closed_form(w0, curvature, alpha).item(), exact.item()]


EXERCISES = {
    "8.1": Drawn(
        _two_weights, book={"w0": [3, -4], "H": [4, 2 / 3], "alpha": 1}, draw=_order_changes
    ),
    "8.2": Formula(
        "H*(1 - k)/(2*k)",
        positive="H",
        probability="k",
        slips={"The factor is H/(H + 2α), with a 2.": "H*(1 - k)/k"},
    ),
    "8.3": Formula(
        "(H*w0 + 2*alpha*a)/(H + 2*alpha)",
        real="w0 a",
        where={"anchor": "a"},
        positive="H alpha",
        slips={"The slope of α(w − a)² is 2α(w − a).": "(H*w0 + alpha*a)/(H + alpha)"},
    ),
    "8.4": Function(
        _ridge,
        _ridge_problem,
        slips={
            "The loss is a mean, so XᵀX and Xᵀy both carry 1/N.": lambda X, y, alpha: _ridge(
                X, y, alpha / len(X)
            ),
            "The loss has a factor 2 in its gradient, as the penalty has.": lambda X, y, alpha: (
                _ridge(X, y, 2 * alpha)
            ),
        },
    ),
    "8.5": Formula(
        "[c/(2 + alpha), c/(2 + alpha)]",
        names="w1 w2",
        real="c",
        positive="alpha",
        slips={"That is the limit as α falls to 0.": "[c/2, c/2]"},
    ),
    "8.6": Drawn(
        lambda alpha: Number(lambda: _logistic_gap(alpha)),
        book={"alpha": 0.5},
        draw=lambda rng: {"alpha": rng.integers(2, 9) / 20},
    ),
    "8.7": Drawn(_stability_limit, book={"eta": 0.4, "H": 4}, draw=_stable_without_penalty),
    "8.8": Function(
        _left_out,
        _ridge_problem,
        slips={
            "Those are the training residuals: each sample had a say in its own prediction.": (
                lambda X, y, alpha: X @ _ridge(X, y, alpha) - y
            ),
            "The penalty is Nα·wᵀw, beside a sum of squares.": lambda X, y, alpha: _left_out(
                X, y, alpha / len(X)
            ),
        },
    ),
}
