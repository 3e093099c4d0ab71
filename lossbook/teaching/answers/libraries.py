"""Expected answers for chapter 14."""

import numpy as np

import lossbook as lb
from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number, scattered

_cross_entropy = lb.CrossEntropy(from_logits=True)


def _padded_batch(rng: np.random.Generator, n: int, k: int) -> tuple[Array, Array, Array]:
    longest = int(rng.integers(3, 7))
    lengths = np.array([longest, *rng.integers(2, longest, size=n - 1)])
    mask = (np.arange(longest) < lengths[:, None]).astype(int)
    return scattered(rng, n, longest, k), rng.integers(k, size=(n, longest)), mask


def _mean_divergence(N: int, K: int, d: float) -> Number:
    return Number(
        d * K,
        slips={
            "The number of samples is already right: only the classes were averaged.": d * N,
            "Multiply by the number of classes alone.": d * N * K,
            "The default is too small by that factor, so multiply.": d / K,
        },
    )


def _divergence_of_a_real_token(B: int, T: int, n: int, d: float) -> Number:
    return Number(
        B * d / n,
        slips={
            "That counts the padding as tokens.": d / T,
            "The total has already been divided by the number of sentences.": d / n,
            "That is the total. Now take the mean.": B * d,
        },
    )


def _draw_batch(rng: np.random.Generator) -> dict[str, float]:
    sentences, positions = rng.choice([2, 4, 8]), rng.choice([32, 48, 64])
    mean_length = rng.integers(positions // 2 + 1, positions - 4)
    return {"B": sentences, "T": positions, "n": sentences * mean_length, "d": rng.integers(3, 20)}


EXERCISES = {
    "14.1": Drawn(
        _mean_divergence,
        book={"N": 32, "K": 50, "d": 0.002},
        draw=lambda rng: {
            "N": rng.choice([16, 32, 64, 128]),
            "K": 10 * rng.integers(2, 30),
            "d": rng.integers(1, 10) / 1000,
        },
    ),
    "14.2": Formula(
        "1/delta",
        positive="delta",
        where={"beta": "delta"},
        slips={"That is the ratio upside down.": "delta"},
    ),
    "14.3": Formula(
        "1/(N*C)",
        positive="C",
        count="N",
        slips={"That is α. Weight decay is 2α.": "1/(2*N*C)"},
    ),
    "14.4": Function(
        lambda logits, ids, mask: _cross_entropy(logits[:, :-1], ids[:, 1:], mask[:, 1:]),
        _padded_batch,
        slips={
            "The logits at position t predict token t + 1.": _cross_entropy,
            "The padding is being counted.": lambda logits, ids, mask: _cross_entropy(
                logits[:, :-1], ids[:, 1:]
            ),
            "Shift the mask with the targets.": lambda logits, ids, mask: _cross_entropy(
                logits[:, :-1], ids[:, 1:], mask[:, :-1]
            ),
        },
    ),
    "14.5": Number(
        np.log1p(np.exp(-40)),
        slips={"PyTorch gives 0, but is the label's probability exactly 1?": 0},
    ),
    "14.7": Drawn(
        _divergence_of_a_real_token, book={"B": 4, "T": 32, "n": 80, "d": 6}, draw=_draw_batch
    ),
    "14.8": Formula(
        "alpha/K",
        positive="alpha",
        count="K",
        slips={"That is for a sum that counts each pair twice.": "alpha/(2*K)"},
    ),
}
