"""Expected answers for chapter 6."""

import numpy as np

import lossbook as lb
from lossbook.teaching.exercises import Choice, Drawn, Formula, Function, Number, scattered


def _multiclass_hinge(scores: np.ndarray, label: int) -> float:
    runner_up = max(score for k, score in enumerate(scores) if k != label)
    return float(max(0, 1 + runner_up - scores[label]))


def _mean_hinge(z: np.ndarray, y: np.ndarray) -> Number:
    margins = np.where(np.equal(y, 1), z, np.negative(z))
    costs = np.maximum(0, 1 - margins)
    return Number(
        costs.mean(),
        n=len(costs),
        slips={
            "That is the squared hinge.": np.mean(costs**2),
            "A margin above 1 costs 0, and earns no refund.": np.mean(1 - margins),
            "That is the share of mistakes.": np.mean(margins <= 0),
        },
    )


def _share_of_the_pull(n: int, gamma: float) -> Number:
    def share(power: float) -> float:
        slopes = lb.Focal(power, from_logits=True).grad([3.0, -1.0], [1, 1]) * [n, 10]
        return float(slopes[1] / slopes.sum())

    return Number(share(gamma), rtol=0.005, slips={"That is the logistic loss's share.": share(0)})


def _repaired_hinge() -> float:
    """A sigmoid fitted to two distinct scores gives each the frequency among those who share it."""
    frequencies = np.array([0.1, 0.4, 0.6, 0.9])
    scores = np.sign(frequencies - 0.5)
    return float(frequencies[scores == scores[-1]].mean())


EXERCISES = {
    "6.1": Drawn(
        _mean_hinge,
        book={"z": [2, -0.5, 0.5, 1], "y": [1, 0, 0, 0]},
        draw=lambda rng: {
            "z": rng.choice([-2.5, -2, -1.5, -0.5, 0.5, 1.5, 2, 3], 4, replace=False),
            "y": rng.permutation([0, 1, int(rng.integers(2)), 0]),
        },
    ),
    "6.2": Function(
        _multiclass_hinge,
        (np.array([0.0, -3.0, -3.0]), 0),
        (np.array([1.0, 2.0, 0.5]), 0),
        (np.array([-5.0, -4.5, -7.0]), 1),
        (np.array([2.0, 2.0, 0.0]), 1),  # a rival that ties
        lambda rng, n: (scattered(rng, n), int(rng.integers(n))),
        slips={
            "The true class is not its own rival.": lambda z, y: max(0, 1 + z.max() - z[y]),
            "Only the best rival counts.": lambda z, y: np.maximum(
                0, 1 + np.delete(z, y) - z[y]
            ).sum(),
        },
    ),
    "6.3": Formula(
        "log(q/(1 - q))/2",
        probability="q",
        slips={"That is the logistic loss's minimiser.": "log(q/(1 - q))"},
    ),
    "6.4": Drawn(
        _share_of_the_pull,
        book={"n": 1000, "gamma": 2},
        draw=lambda rng: {"n": 1000 * rng.integers(2, 10), "gamma": rng.choice([0.5, 1, 1.5, 2])},
    ),
    "6.5": Choice(
        "no",
        options="yes, no",
        where={"convex": "yes", "not convex": "no", "non-convex": "no"},
        slips={"A convex loss pulls harder, or as hard, the lower the margin. Does it?": "yes"},
    ),
    "6.6": Number(
        _repaired_hinge,
        slips={"The repair sees only the score, which this group shares with another.": 0.9},
    ),
    "6.7": Formula(
        "(2*q - 1)**2",
        between={"q": (0.5, 1)},
        slips={
            "That is the minimum itself. How far above it is the best wrong score?": "4*q*(1 - q)",
            "That is the excess of mistakes, or of the plain hinge.": "2*q - 1",
        },
    ),
    "6.8": Formula(
        "1/(1 + k)",
        between={"k": (1, 20)},
        bound=">",
        slips={
            "The dearer a miss, the sooner the alarm should sound.": "k/(1 + k)",
            "Those are the odds. Turn them into a probability.": "1/k",
        },
    ),
}
