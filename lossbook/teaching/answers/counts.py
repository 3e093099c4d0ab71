"""Expected answers for chapter 15."""

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number


def _best_rate(y: Array, v: Array) -> Number:
    rate = y.sum() / v.sum()
    return Number(
        rate,
        units="breakdowns year",
        slips={
            "That weighs every machine alike, however long it ran.": np.mean(y / v),
            "That is the mean count. Allow for the exposures.": y.mean(),
            "That is the log rate. Give the rate itself.": np.log(rate),
        },
    )


def _lowest_gaussian_loss(y: Array) -> Number:
    lowest = (1 + np.log(y.var())) / 2
    return Number(
        lowest,
        slips={
            "The likeliest variance divides by N, not N − 1.": (1 + np.log(y.var(ddof=1))) / 2,
            "This loss leaves out the constant ½ log 2π.": lowest + np.log(2 * np.pi) / 2,
            "The squared residuals add to the loss too.": lowest - 0.5,
        },
    )


def _deviance(mu: Array, y: Array) -> float:
    return float(2 * np.mean(y * np.log(np.where(y > 0, y, 1) / mu) - y + mu))


EXERCISES = {
    "15.1": Drawn(
        _best_rate,
        book={"y": [4, 0, 5], "v": [1, 1, 4]},
        draw=lambda rng: {"y": rng.permutation(13)[:3], "v": rng.permutation(8)[:3] + 1},
    ),
    "15.2": Drawn(
        _lowest_gaussian_loss,
        book={"y": [0.1, 0.2, 0.6]},
        draw=lambda rng: {"y": np.sort(rng.permutation(12)[:3] + 1) / 10},
    ),
    "15.3": Function(
        _deviance,
        lambda rng, n: (rng.uniform(0.1, 9, n), rng.integers(1, 12, n)),
        lambda rng, n: (rng.uniform(0.1, 3, n), rng.poisson(1, n)),
        (np.array([0.5, 2.0]), np.array([0, 0])),
    ),
    "15.4": Formula(
        "(1 - y/log(1 + exp(z))) / (1 + exp(-z))",
        real="z",
        count="y",
        where={"mu": "log(1 + exp(z))"},
        slips={
            "Mean minus target is the slope for the canonical link only.": "log(1 + exp(z)) - y",
            "That is the slope in the mean. Use the chain rule.": "1 - y/log(1 + exp(z))",
        },
    ),
    "15.5": Formula(
        "(1 + m)**q - 1",
        probability="q",
        count="m",
        slips={
            "That is the true mean. The model averages the logarithms.": "q*m",
            "That is z. Turn it back into a count.": "q*log(1 + m)",
        },
    ),
    "15.6": Formula(
        "1 + log(M)",
        positive="M",
        slips={
            "That is the best s. What is the loss there?": "log(M)",
            "Leave out the constant log 2.": "1 + log(2*M)",
        },
    ),
    "15.7": Formula(
        "log(exp(exp(z)) - 1) - y*z",
        between={"z": (-3, 3)},
        count="y",
        slips={"Without zero, the probabilities no longer sum to 1.": "exp(z) - y*z"},
    ),
    "15.8": Formula(
        "1/(2*b**3)",
        real="a y",
        positive="b",
        slips={"Subtract the square of the mixed derivative.": "1/(2*b**3) + a**2/b**4"},
    ),
}
