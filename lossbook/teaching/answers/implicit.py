"""Expected answers for chapter 20."""

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _shares_kept(H: Array, eta: float, t: int) -> Number:
    left = 1 - eta * np.asarray(H)
    return Number(
        1 - left**t,
        slips={
            "That is the share still to be learnt.": left**t,
            "tηH is only the first term of the expansion.": t * (1 - left),
        },
    )


def _dropout_strengths(X: Array, p: float) -> Number:
    mean_squares = np.square(X).mean(axis=0)
    return Number(
        p / (1 - p) * mean_squares,
        n=len(X),
        names="alpha1 alpha2",
        slips={
            "The survivors are divided by 1 − p, which adds to the variance.": p * mean_squares,
            "p is the chance of being dropped, not of being kept.": (1 - p) / p * mean_squares,
        },
    )


def _dropout_mse(X: Array, y: Array, w: Array, p: float) -> float:
    return float(np.mean((X @ w - y) ** 2) + p / (1 - p) * np.mean(X**2, axis=0) @ w**2)


def _dropout_problem(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, Array, float]:
    return scattered(rng, n, k), scattered(rng, n), scattered(rng, k), rng.uniform(0.05, 0.9)


def _end_of_descent(x: Array, y: float, s: Array) -> Number:
    direction = np.asarray(x) / np.dot(x, x)
    return Number(
        s + (y - np.dot(x, s)) * direction,
        names="w1 w2",
        slips={"That is where descent from zero would end.": y * direction},
    )


def _widest_gap() -> float:
    x = np.linspace(0, 10, 10_001)
    return float(np.max(1 / (1 + x) - np.exp(-x)))


EXERCISES = {
    "20.1": Drawn(
        _shares_kept,
        book={"H": [4, 0.5], "eta": 0.1, "t": 3},
        draw=lambda rng: {
            "H": [rng.integers(2, 5), rng.integers(1, 10) / 10],
            "eta": rng.choice([0.05, 0.1, 0.2]),
            "t": rng.integers(2, 5),
        },
    ),
    "20.2": Drawn(
        _dropout_strengths,
        book={"X": [[1, 2], [3, 0]], "p": 0.2},
        draw=lambda rng: {"X": rng.integers(1, 7, (2, 2)), "p": rng.choice([0.2, 0.6, 0.75])},
    ),
    "20.3": Function(_dropout_mse, _dropout_problem),
    "20.4": Formula(
        "r**2 + sigma**2",
        real="r",
        positive="sigma",
        slips={"The noise has mean 0, but its square does not.": "r**2"},
    ),
    "20.5": Drawn(
        _end_of_descent,
        book={"x": [1, 2], "y": 6, "s": [3, -1]},
        draw=lambda rng: {
            "x": rng.permutation([1, int(rng.integers(2, 4))]),
            "y": rng.integers(2, 10),
            "s": rng.integers(-4, 5, 2),
        },
    ),
    "20.6": Formula(
        "sigma**2 * p * (1 - p) * (w1**2 + w2**2) / 2",
        real="w1 w2",
        positive="sigma",
        between={"p": (0, 1)},
        slips={"That is the penalty for squared error.": "sigma**2 * (w1**2 + w2**2)"},
    ),
    "20.7": Number(_widest_gap),
}
