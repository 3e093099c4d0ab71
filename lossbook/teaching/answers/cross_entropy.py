"""Expected answers for chapter 4."""

from typing import Any

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _two_forecasts(p1: Array, p2: Array) -> Number:
    loss = -np.log(p1[0] * p2[1]) / 2
    likeliest = -np.log(p1.max() * p2.max()) / 2
    return Number(
        loss,
        n=2,
        slips={
            "Divide by the number of samples only, not by the classes too.": loss / 3,
            "Take each row's true class, which need not be its likeliest.": likeliest,
        },
    )


def _forecasts_in_twentieths(rng: np.random.Generator) -> dict[str, Any]:
    p1, p2 = (1 + rng.multinomial(17, rng.dirichlet(np.ones(3), size=2))) / 20
    return {"p1": p1, "p2": p2}


def _flipped_labels(f: float) -> Formula:
    recorded = f"(1 - {f})*p + {f}*(1 - p)"
    return Formula(
        f"-log({recorded})",
        probability="p",
        where={"prob": "p", "f": str(f)},
        slips={
            "That is the likelihood. The loss is minus its logarithm.": recorded,
            "A true 0 can be recorded as 1 too.": f"-log((1 - {f})*p)",
            "That softens the target. Add the probabilities before taking the logarithm.": (
                f"-(1 - {f})*log(p) - {f}*log(1 - p)"
            ),
        },
    )


EXERCISES = {
    "4.1": Drawn(
        _two_forecasts,
        book={"p1": [0.5, 0.3, 0.2], "p2": [0.25, 0.25, 0.5]},
        draw=_forecasts_in_twentieths,
    ),
    "4.2": Formula(
        "log(n1/n0)",
        count="n0 n1",
        slips={
            "That is the best probability. Which logit gives it?": "n1/(n0 + n1)",
            "Those are the odds. The logit is their logarithm.": "n1/n0",
        },
    ),
    "4.3": Function(
        lambda logits, labels: np.mean(
            np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels]
        ),
        lambda rng, n, k: (scattered(rng, n, k), rng.integers(k, size=n)),
        (np.array([[1000.0, 0.0], [-1000.0, -1001.0]]), np.array([1, 0])),
        (np.array([[-1000.0, 1000.0, 0.0], [0.0, -1000.0, 1000.0]]), np.array([0, 2])),
    ),
    "4.4": Number(1 / 3, bound=">", slips={"That is the logit. Give its probability.": -np.log(2)}),
    "4.5": Formula(
        "log(1 + exp(-w))",
        real="w",
        slips={"Both samples are on the right side: check the signs.": "log(1 + exp(w))"},
    ),
    "4.7": Number(
        0.5,
        slips={
            "That is the most along one logit alone. Try moving two at once.": 0.25,
            "That bound holds, but a smaller one does too.": 1.0,
        },
    ),
    "4.8": Drawn(
        _flipped_labels, book={"f": 0.1}, draw=lambda rng: {"f": rng.integers(2, 36) / 100}
    ),
}
