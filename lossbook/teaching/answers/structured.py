"""Expected answers for chapter 18."""

from math import comb

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _dice(p: Array, y: Array) -> Number:
    score = 2 * np.dot(p, y) / (np.sum(p) + np.sum(y))
    return Number(
        1 - score,
        slips={
            "That is the Dice score: the loss is 1 less the score.": score,
            "The overlap counts twice.": 1 - score / 2,
        },
    )


def _two_steps(u: Array, v: Array, a: float) -> Number:
    paths = np.add.outer(u, v) + a * np.eye(2)
    log_total = np.logaddexp.reduce(paths, axis=None)
    return Number(
        log_total - paths[0, 0],
        slips={
            "That is log Z: subtract the true path's score.": log_total,
            "That is the probability: the loss is −log of it.": np.exp(paths[0, 0] - log_total),
        },
    )


def _best_score(scores: Array, transitions: Array) -> float:
    best = scores[0]
    for row in scores[1:]:
        best = row + (best[:, None] + transitions).max(axis=0)
    return float(best.max())


EXERCISES = {
    "18.1": Drawn(
        _dice,
        book={"p": [0.9, 0.6, 0.4, 0.1], "y": [1, 1, 0, 0]},
        draw=lambda rng: {"p": rng.integers(1, 10, 4) / 10, "y": rng.permutation([1, 1, 0, 0])},
    ),
    "18.2": Formula(
        "D/(2 - D)", probability="D", slips={"That converts the other way.": "2*D/(1 + D)"}
    ),
    "18.3": Drawn(
        _two_steps,
        book={"u": [1, 0], "v": [0, 2], "a": 1},
        draw=lambda rng: {
            "u": rng.integers(3, size=2),
            "v": rng.integers(3, size=2),
            "a": rng.choice([0.5, 1, 2]),
        },
    ),
    "18.4": Function(
        _best_score,
        lambda rng, n, k: (scattered(rng, n, k), scattered(rng, k, k)),
        lambda rng: (rng.normal(size=(6, 3)), rng.normal(size=(3, 3))),
        ([[1.0, 3.0]], [[5.0, 0.0], [0.0, 2.0]]),
        reorder=False,
        slips={
            "A move goes from its row to its column.": lambda scores, transitions: _best_score(
                scores, transitions.T
            ),
        },
    ),
    "18.5": Number(
        13,
        units="frames",
        bound=">=",
        slips={"A doubled letter needs a blank between its halves.": 10},
    ),
    "18.6": Formula(
        "N*p/(N*p + epsilon)",
        count="N",
        probability="p",
        positive="epsilon",
        where={"eps": "epsilon"},
        slips={
            "That is the score: the loss is 1 less the score.": "epsilon/(N*p + epsilon)",
            "That holds for a smoothing of 1. Keep ε as a symbol.": "N*p/(N*p + 1)",
        },
    ),
    "18.7": Number(
        comb(13, 6),
        units="alignments paths ways",
        slips={"A letter may last for several frames.": comb(10, 3)},
    ),
    "18.8": Number(
        0.5**0.5, bound="<", slips={"That is where the likeliest alignment changes.": 0.5}
    ),
}
