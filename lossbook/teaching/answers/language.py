"""Expected answers for chapter 11."""

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered


def _padded_losses(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array]:
    return rng.exponential(size=(n, k)), np.array([k, *rng.integers(1, k, size=n - 1)])


def _mask(losses: Array, lengths: Array) -> Array:
    return np.arange(losses.shape[1]) < lengths[:, None]


def _rectified_layer(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, Array]:
    hidden = np.maximum(rng.normal(size=(n, rng.integers(2, 6))), 0)
    return scattered(rng, n, k), scattered(rng, hidden.shape[1], k), hidden


def _perplexity(p: Array) -> Number:
    cross_entropy = -np.mean(np.log(p))
    return Number(
        np.exp(cross_entropy),
        slips={
            "That is the arithmetic mean of 1/p: take the geometric mean.": np.mean(
                np.divide(1, p)
            ),
            "That is the cross-entropy: exponentiate it.": cross_entropy,
            "Average the logarithms of the probabilities, then invert.": 1 / np.mean(p),
        },
    )


def _shared_weight(w: float, x: float) -> Number:
    h = np.tanh(w * x)
    d_z = -1 / (1 + np.exp(w * h))
    direct, through_tanh = d_z * h, d_z * w * (1 - h**2) * x
    return Number(
        direct + through_tanh,
        slips={
            "That is one path: w also reaches z through the tanh.": direct,
            "That is one path: w also multiplies h directly.": through_tanh,
        },
    )


def _lookups(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, int]:
    tokens = int(rng.integers(2, 6))  # the table has two more rows, which are never looked up
    width = int(rng.integers(1, 4))
    return rng.integers(tokens, size=(n, k)), scattered(rng, n, k, width), tokens + 2


def _table_gradient(ids: Array, d_X: Array, size: int) -> Array:
    d_E = np.zeros((size, d_X.shape[-1]))
    np.add.at(d_E, ids, d_X)
    return d_E


def _last_lookup_only(ids: Array, d_X: Array, size: int) -> Array:
    d_E = np.zeros((size, d_X.shape[-1]))
    d_E[ids] += d_X
    return d_E


EXERCISES = {
    "11.1": Drawn(
        _perplexity,
        book={"p": [0.5, 0.25, 0.125]},
        draw=lambda rng: {"p": rng.choice([0.02, 0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 0.8], 3, False)},
    ),
    "11.2": Formula(
        "P**n",
        positive="P n",
        slips={"Losses add over a word's characters, so perplexities multiply.": "n*P"},
    ),
    "11.3": Function(
        lambda losses, lengths: losses[_mask(losses, lengths)].mean(),
        _padded_losses,
        (np.array([[1.0, 2.0], [6.0, np.nan]]), np.array([2, 1])),
        slips={
            "Divide by the number of real tokens, without the padding.": lambda losses, lengths: (
                losses[_mask(losses, lengths)].sum() / losses.size
            ),
            "That is the mean of the rows' means.": lambda losses, lengths: np.mean(
                losses.mean(axis=1, where=_mask(losses, lengths))
            ),
        },
    ),
    "11.4": Formula(
        "1/(1 + v)",
        positive="v",
        where={"v_comma": "v"},
        bound=">",
        slips={"A heavier class needs less evidence: the threshold falls as v grows.": "v/(1 + v)"},
    ),
    "11.5": Function(
        lambda G, W, hidden: (G @ W.T) * (hidden > 0),
        _rectified_layer,
        slips={
            "That is the slope of tanh.": lambda G, W, hidden: (G @ W.T) * (1 - hidden**2),
            "A unit that is switched off passes nothing back.": lambda G, W, hidden: G @ W.T,
        },
    ),
    "11.7": Drawn(
        _shared_weight,
        book={"w": 0.8, "x": 1.5},
        draw=lambda rng: {"w": rng.integers(3, 13) / 10, "x": rng.choice([-1.5, -1, 0.5, 1, 2])},
    ),
    "11.8": Function(
        _table_gradient,
        _lookups,
        slips={"A token that occurs several times still counts only once.": _last_lookup_only},
    ),
}
