"""Expected answers for chapter 7."""

import numpy as np

from lossbook.checks import Array
from lossbook.datasets import diabetes
from lossbook.teaching.exercises import Choice, Drawn, Formula, Function, Number, scattered


def _two_prices(W: Array, alpha: float) -> Number:
    l1, l2 = alpha * np.abs(W).sum(), alpha * np.square(W).sum()
    return Number(
        [l1, l2],
        names="L1 L2",
        slips={
            "The L2 penalty of this book has no factor ½.": [l1, l2 / 2],
            "The L2 penalty is the sum of squares: take no root.": [l1, alpha * np.linalg.norm(W)],
            "Take absolute values before you add.": [alpha * np.sum(W), l2],
        },
    )


def _quadratic_model(c: int) -> Formula:
    lowest, square = f"{c} - {c}*log({c})", f"{c}*(w - log({c}))**2"
    return Formula(
        f"{lowest} + {square}/2",
        real="w",
        where={"weight": "w", "c": str(c)},
        slips={
            "The quadratic term has a factor ½.": f"{lowest} + {square}",
            "Keep the constant, the loss at the minimiser.": f"{square}/2",
            "Expand about the minimiser, which is not 0.": f"1 + (1 - {c})*w + w**2/2",
        },
    )


def _rise(w: Array, w0: Array, hessian: Array) -> float:
    return float((w - w0) @ hessian @ (w - w0) / 2)


def _quadratic_problem(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, Array]:
    features = rng.normal(size=(n, k))
    return scattered(rng, k), scattered(rng, k), features.T @ features


def _worst_overstatement() -> float:
    # With a unit diagonal, the extreme ratio belongs to the flattest eigenvector.
    return float(1 / np.linalg.eigvalsh(np.corrcoef(diabetes().X.T))[0])


def _least_squares_errors(labels: int) -> list[float]:
    data = diabetes()
    X, errors = np.column_stack([data.X, np.ones(len(data.y))]), []
    for k in range(20):
        used, test = np.split(np.roll(np.arange(len(X)), 22 * k), [25 + 90])
        w = np.linalg.lstsq(X[used[:labels]], data.y[used[:labels]])[0]
        errors.append(np.mean((X[test] @ w - data.y[test]) ** 2))
    return errors


EXERCISES = {
    "7.1": Drawn(
        _two_prices,
        book={"W": [[3, -2], [0, 1]], "alpha": 0.1},
        draw=lambda rng: {"W": rng.integers(-5, 6, (2, 2)), "alpha": rng.integers(1, 6) / 10},
    ),
    "7.2": Drawn(_quadratic_model, book={"c": 2}, draw=lambda rng: {"c": rng.integers(3, 13)}),
    "7.3": Function(
        _rise,
        _quadratic_problem,
        slips={
            "You have used only the diagonal of the Hessian.": lambda w, w0, hessian: _rise(
                w, w0, np.diag(np.diag(hessian))
            )
        },
    ),
    "7.4": Choice(
        "a, c",
        options="a, b, c",
        slips={"In (b), the products of the two columns add up to 2.": "a, b, c"},
    ),
    "7.5": Formula(
        "-d**4/12",
        real="d",
        slips={"That term belongs to the parabola: give the next one.": "d**2/2"},
    ),
    "7.6": Number(_worst_overstatement, rtol=0.01),
    "7.8": Number(
        lambda: np.median(_least_squares_errors(25 + 90)),
        slips={
            "That is the mean over the splits: take the median.": lambda: np.mean(
                _least_squares_errors(25 + 90)
            ),
            "That is the fit to 25 patients. Whose labels chose the strength?": lambda: np.median(
                _least_squares_errors(25)
            ),
        },
    ),
    "7.9": Formula(
        "D",
        count="N D",
        slips={"When the features are alike, the diagonal's rise grows with D too.": "D**2"},
    ),
}
