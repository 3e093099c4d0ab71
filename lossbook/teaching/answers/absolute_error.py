"""Expected answers for chapter 2."""

from fractions import Fraction
from typing import Any

import numpy as np

from lossbook.teaching.exercises import Choice, Drawn, Formula, Function, Number, scattered


def _subgradient_interval(c: float, targets: np.ndarray) -> tuple[float, float]:
    low = np.mean(np.where(c > targets, 1, -1))
    high = np.mean(np.where(c >= targets, 1, -1))
    return float(low), float(high)


def _least_mae(y: np.ndarray) -> Number:
    return Number(
        min(np.mean(np.abs(c - y)) for c in y),
        n=len(y),
        slips={
            "That is the best constant. What is its MAE?": np.median(y),
            "That is the mean's MAE.": np.mean(np.abs(y.mean() - y)),
        },
    )


def _level_floor(y: np.ndarray) -> Number:
    hint = "The midpoint is one minimiser. Find the slope on either side of it."
    return Number(np.sort(y)[1:3], slips={hint: [np.median(y)] * 2})


def _least_percentage_error(targets: np.ndarray) -> float:
    return float(min(np.sort(targets), key=lambda c: np.sum(np.abs(c - targets) / targets)))


def _descent(y: np.ndarray, eta: int) -> list[Fraction]:
    """Walk down the MAE from 0, in fractions so that landing on a target is exact."""
    path, targets = [Fraction(0)], y.tolist()
    for _ in range(50):
        votes = sum((path[-1] > target) - (path[-1] < target) for target in targets)
        path.append(path[-1] - Fraction(int(eta) * votes, len(y)))
    return path


def _draw_endless_run(rng: np.random.Generator) -> dict[str, Any] | None:
    y, eta = rng.choice(np.arange(1, 13), 5, replace=False), int(rng.choice([3, 4, 6, 7]))
    path = _descent(y, eta)
    # The solution has the run clear of every kink, and soon hopping across the median alone.
    hops = path[6] == path[8] and abs(path[7] - path[6]) == Fraction(eta, len(y))
    return {"y": y, "eta": eta} if hops and not set(path) & set(y.tolist()) else None


EXERCISES = {
    "2.1": Drawn(
        _least_mae,
        book={"y": [9, 1, 18, 5, 4]},
        draw=lambda rng: {"y": rng.choice(np.arange(1, 21), 5, replace=False)},
    ),
    "2.2": Drawn(
        _level_floor,
        book={"y": [1, 2, 6, 8]},
        draw=lambda rng: {"y": rng.choice(np.arange(1, 16), 4, replace=False)},
    ),
    "2.3": Function(
        _subgradient_interval,
        (3.0, np.array([2.0, 1.0, 3.0, 6.0, 8.0])),
        (4.5, np.array([2.0, 1.0, 3.0, 6.0, 8.0])),
        lambda rng, n: (2.0, rng.integers(0, 5, size=n).astype(float)),
        lambda rng, n: (rng.normal(), scattered(rng, n)),
        slips={
            "A target equal to c contributes the whole interval from -1 to 1.": (
                lambda c, y: (np.mean(np.sign(c - y)), np.mean(np.sign(c - y)))
            )
        },
    ),
    "2.4": Formula(
        "sigma*sqrt(2/pi)",
        positive="sigma",
        slips={
            "That is the RMSE.": "sigma",
            "Negative residuals count too.": "sigma/sqrt(2*pi)",
        },
    ),
    "2.5": Choice(
        "both",
        options="MSE, MAE, both, neither",
        where={"both": "MSE, MAE"},
        slips={"A sample's vote on the slope is multiplied by its feature.": "MSE"},
    ),
    "2.6": Number(
        [np.log(2), 1],
        units="hours h",
        slips={"The MAE comes first, and it aims at the median.": [1, np.log(2)]},
    ),
    "2.7": Function(
        _least_percentage_error,
        (np.array([7.0]),),
        (np.array([4.0, 2.0, 4.0]),),  # a level floor from 2 to 4, exact in binary
        (np.array([5.0, 3.0, 5.0, 9.0, 5.0]),),
        lambda rng, n: (rng.lognormal(rng.normal(), 1, n),),
        slips={"That gives every day the same vote.": np.median},
    ),
    "2.8": Drawn(
        lambda y, eta: Number([float(c) for c in sorted(_descent(y, eta)[-2:])], ordered=False),
        book={"y": [2, 1, 3, 6, 8], "eta": 4},
        draw=_draw_endless_run,
    ),
}
