"""Expected answers for chapter 1."""

import numpy as np

from lossbook import datasets
from lossbook.teaching.exercises import Choice, Drawn, Formula, Function, Number, scattered


def _rmse_gradient(pred: np.ndarray, target: np.ndarray) -> np.ndarray:
    residual = np.subtract(pred, target)
    length = np.linalg.norm(residual)
    return residual / (length * np.sqrt(len(residual))) if length else np.zeros(len(residual))


def _fan_in_logarithms() -> float:
    data = datasets.engel()
    x, y = np.log(data.X[:, 0]), np.log(data.y)
    residual = np.polyval(np.polyfit(x, y, 1), x) - y
    low, _, high = np.array_split(residual[np.argsort(x)], 3)
    return float(np.sqrt(np.mean(high**2) / np.mean(low**2)))


def _rmse(y_hat: np.ndarray, y: np.ndarray) -> Number:
    distance, n = np.linalg.norm(y_hat - y), len(y)
    return Number(
        distance / np.sqrt(n),
        slips={
            "That is the MSE: take its root.": distance**2 / n,
            "That is the Euclidean distance: divide by N under the root.": distance,
            "Divide by N before you take the root.": distance / n,
        },
    )


def _pooled_rmse(n: np.ndarray, e: np.ndarray) -> Number:
    mse = np.average(e**2, weights=n)
    return Number(
        np.sqrt(mse),
        slips={
            "That is what the script reports.": np.mean(e),
            "The sizes now count, but roots cannot be averaged.": np.average(e, weights=n),
            "A small batch should count for less than a large one.": np.sqrt(np.mean(e**2)),
            "That is the MSE: take its root.": mse,
        },
    )


EXERCISES = {
    "1.1": Drawn(
        _rmse,
        book={"y_hat": [3, 5, 2, 7], "y": [2, 7, 4, 3]},
        draw=lambda rng: {"y_hat": rng.integers(1, 10, 4), "y": rng.integers(1, 10, 4)},
    ),
    "1.2": Formula(
        "(x1*y1 + x2*y2)/(x1**2 + x2**2)",
        real="x1 x2 y1 y2",
        slips={
            "That makes the residuals sum to zero, which only an intercept guarantees.": (
                "(y1 + y2)/(x1 + x2)"
            )
        },
    ),
    "1.3": Function(
        _rmse_gradient,
        lambda rng, n: (scattered(rng, n), scattered(rng, n)),
        (np.array([1.0, 2.0, 3.0]), np.array([1.0, 2.0, 3.0])),
        slips={"That is the gradient of the MSE.": lambda p, y: 2 * (p - y) / len(p)},
    ),
    "1.4": Formula(
        "(y1/sigma1**2 + y2/sigma2**2)/(1/sigma1**2 + 1/sigma2**2)",
        real="y1 y2",
        positive="sigma1 sigma2",
        slips={
            "The plain mean is right only if the two are equally noisy.": "(y1 + y2)/2",
            "The exponent of a Gaussian holds the square of sigma.": (
                "(y1/sigma1 + y2/sigma2)/(1/sigma1 + 1/sigma2)"
            ),
            "The noisier reading should count for less.": (
                "(y1*sigma1**2 + y2*sigma2**2)/(sigma1**2 + sigma2**2)"
            ),
        },
    ),
    "1.5": Choice(
        "many",
        options="none, one, many",
        where={"infinitely many": "many"},
        slips={
            "Can you change both weights and leave every prediction as it was?": "one",
            "The best line in the age alone is still available.": "none",
        },
    ),
    "1.6": Number(_fan_in_logarithms, rtol=0.01),
    "1.7": Formula(
        "B - C**2/A",
        positive="A B",
        real="C",
        where={"rho": "C/sqrt(A*B)"},
        slips={
            "That is the best slope. What is its MSE?": "C/A",
            "That is what the line gains over the best constant. What is left?": "C**2/A",
            "That predicts x from y.": "A - C**2/B",
        },
    ),
    "1.8": Drawn(
        _pooled_rmse,
        book={"n": [100, 100, 20], "e": [2, 3, 7]},
        draw=lambda rng: {
            "n": rng.choice([50, 100, 200]) - np.array([0, 0, 1]) * rng.choice([20, 30, 40]),
            "e": rng.choice(np.arange(1, 10), 3, replace=False),
        },
    ),
}
