"""Expected answers for chapter 19."""

import numpy as np

from lossbook.checks import Array
from lossbook.penalties import L1, GroupLasso
from lossbook.teaching.exercises import Choice, Drawn, Formula, Function, Number, scattered


def _price(w0: float, H: float, B: float) -> Number:
    return Number(H * (w0 - B), slips={"That is the slope of the loss at zero.": H * w0})


def _two_groups(w0: Array, H: float, alpha: float) -> Number:
    return Number(
        GroupLasso(alpha, [0, 0, 1]).prox(w0, 1 / H),
        names="w1 w2 w3",
        slips={
            "Shorten the group as a whole, not each weight.": L1(alpha).prox(w0, 1 / H),
            "The threshold is α/H.": GroupLasso(alpha, [0, 0, 1]).prox(w0, 1),
        },
    )


def _draw_groups(rng: np.random.Generator) -> dict[str, object]:
    pair = rng.permutation([3, 4]) * rng.choice([-1, 1], 2) * rng.integers(1, 3)
    w0 = [*pair, rng.integers(-6, 7) / 2]
    return {"w0": w0, "H": rng.choice([2, 4]), "alpha": rng.integers(1, 9)}


def _threshold_rows(W: Array, threshold: float) -> Array:
    return GroupLasso(threshold, range(len(W))).prox(W, 1)


def _rows_and_threshold(rng: np.random.Generator, n: int, k: int) -> tuple[Array, float]:
    W = scattered(rng, n, k)
    return W, float(np.linalg.norm(W, axis=1).mean())


def _project(v: Array, budget: float) -> Array:
    # Supposing that the k largest survive gives a threshold that is never too high.
    spent = np.cumsum(np.sort(abs(v))[::-1])
    threshold = np.max((spent - budget) / np.arange(1, len(v) + 1), initial=0)
    return L1(float(threshold)).prox(v, 1)


def _point_and_budget(rng: np.random.Generator, n: int) -> tuple[Array, float]:
    v = scattered(rng, n)
    return v, float(abs(v).sum() * rng.uniform(0.05, 0.9))


EXERCISES = {
    "19.1": Drawn(
        _price,
        book={"w0": 3, "H": 2, "B": 1},
        draw=lambda rng: {
            "w0": rng.integers(4, 10),
            "H": rng.integers(2, 6),
            "B": rng.integers(1, 4),
        },
    ),
    "19.2": Drawn(_two_groups, book={"w0": [3, -4, 0.5], "H": 2, "alpha": 2}, draw=_draw_groups),
    "19.3": Formula(
        "H/2 * (L/sqrt(B) - 1)",
        positive="H",
        between={"B": (0.1, 1), "L": (1, 10)},
        slips={"The budget is on the squared length.": "H/2 * (L/B - 1)"},
    ),
    "19.4": Function(
        _threshold_rows,
        _rows_and_threshold,
        ([[3.0, -4.0], [0.0, 0.0], [0.3, 0.4]], 1.0),
        slips={"Threshold each row's length, not each entry.": lambda W, t: L1(t).prox(W, 1)},
    ),
    "19.5": Formula(
        "sqrt(alpha/H)",
        positive="alpha H",
        bound="<",
        slips={"That is the plain lasso's threshold.": "alpha/H"},
    ),
    "19.6": Choice(
        "a, c",
        options="a, b, c",
        slips={"In (b), the loss falls if w₂ grows, and there is budget to spare.": "a, b, c"},
    ),
    "19.7": Function(
        _project,
        _point_and_budget,
        ([0.5, -0.25, 0.0], 2.0),
        ([2.0, -2.0, 0.5], 1.0),
        slips={
            "Rescaling meets the budget, but not at the nearest point.": lambda v, budget: (
                v * min(1, budget / abs(v).sum())
            )
        },
    ),
}
