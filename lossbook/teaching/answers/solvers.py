"""Expected answers for chapter 10."""

from itertools import product
from typing import Any

import numpy as np

import lossbook as lb
from lossbook import datasets
from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _one_step(w: Array, g: Array, eta: float, alpha: float) -> Number:
    stepped = w - eta * g
    return Number(
        lb.L1(alpha).prox(stepped, eta).round(12),
        slips={
            "The threshold is the learning rate times α.": lb.L1(alpha).prox(stepped, 1),
            "That is a plain gradient step: the second weight should stop at 0.": (
                stepped - eta * alpha * np.sign(w)
            ),
            "Now apply the proximal step.": stepped,
        },
    )


def _second_weight_stops(rng: np.random.Generator) -> dict[str, Any] | None:
    w, g = rng.integers(-20, 21, 3) / 10, rng.integers(-6, 7, 3)
    eta, alpha = float(rng.choice([0.1, 0.2])), int(rng.integers(2, 5))
    stepped = w - eta * g
    beyond = np.sign((abs(stepped) - eta * alpha).round(9))
    only_second = beyond.tolist() == [1, -1, 1] and np.all(stepped * w > 1e-9)
    return {"w": w, "g": g, "eta": eta, "alpha": alpha} if only_second else None


def _coupled_lasso(w0: Array, H12: float, alpha: float) -> Array:
    """Take the best of the candidates that the nine patterns of signs give."""
    hessian, candidates = np.array([[1, H12], [H12, 1]]), []
    for signs in np.array(list(product([-1, 0, 1], repeat=2))):
        w, free = np.zeros(2), signs != 0
        w[free] = np.linalg.solve(hessian[free][:, free], (hessian @ w0 - alpha * signs)[free])
        candidates.append(w)
    return min(candidates, key=lambda w: (w - w0) @ hessian @ (w - w0) / 2 + alpha * abs(w).sum())


def _two_weights(w0: Array, H12: float, alpha: float) -> Number:
    return Number(
        _coupled_lasso(w0, H12, alpha).round(12),
        slips={
            "That is the diagonal formula. Does it meet the KKT conditions?": lb.l1_closed_form(
                w0, 1.0, alpha
            )
        },
    )


def _formula_misplaces_a_zero(rng: np.random.Generator) -> dict[str, Any] | None:
    w0 = np.array([rng.integers(3, 7), rng.integers(-25, 26) / 10])
    H12, alpha = float(rng.choice([-0.6, -0.5, 0.25, 0.5, 0.6])), int(rng.integers(1, 3))
    lasso, formula = _coupled_lasso(w0, H12, alpha), lb.l1_closed_form(w0, 1.0, alpha)
    misplaced = (abs(lasso[1]) < 1e-9) != (formula[1] == 0)
    clear = lasso[0] > 0.1 and abs(lasso[1] - formula[1]) > 0.09
    return {"w0": w0, "H12": H12, "alpha": alpha} if misplaced and clear else None


def _strongest_useful_alpha(X: Array, y: Array) -> float:
    return max(abs(2 * float(np.cov(column, y, bias=True)[0, 1])) for column in X.T)


def _longest_step() -> float:
    X = datasets.diabetes().X
    return float(len(X) / np.linalg.norm(X, 2) ** 2)


EXERCISES = {
    "10.1": Drawn(
        _one_step,
        book={"w": [1, 0.2, -2], "g": [5, 1, -2], "eta": 0.1, "alpha": 2},
        draw=_second_weight_stops,
    ),
    "10.2": Formula(
        "alpha/(1 + H12)",
        positive="alpha",
        between={"H12": (-0.9, 0.9)},
        slips={
            "That is for weights of opposite signs.": "alpha/(1 - H12)",
            "That is the diagonal formula, which ignores the coupling.": "alpha",
        },
    ),
    "10.3": Function(
        _strongest_useful_alpha,
        lambda rng, n, k: (scattered(rng, n, k), scattered(rng, n)),
        slips={
            "With all the weights at zero, the intercept still predicts the mean.": lambda X, y: (
                np.abs(2 * X.T @ y / len(y)).max()
            )
        },
    ),
    "10.4": Number(_longest_step, rtol=0.01, bound=">"),
    "10.5": Formula(
        "[alpha1/2 + alpha2, alpha1/(alpha1 + 2*alpha2)]",
        names="a f",
        positive="alpha1 alpha2",
        slips={
            "Their loss is half of our MSE: double their objective first.": (
                "[alpha1 + 2*alpha2, alpha1/(alpha1 + 2*alpha2)]"
            )
        },
    ),
    "10.6": Formula(
        "w - eta",
        positive="w eta alpha",
        slips={"That is what SGD or weight decay would do.": "w*(1 - 2*eta*alpha)"},
    ),
    "10.7": Drawn(
        _two_weights, book={"w0": [3, 0.8], "H12": 0.6, "alpha": 1}, draw=_formula_misplaces_a_zero
    ),
    "10.8": Formula(
        "alpha/eta",
        positive="alpha eta",
        slips={"That is the threshold that the loop should have used.": "alpha*eta"},
    ),
}
