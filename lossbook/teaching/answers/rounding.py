"""Expected answers for chapter 13."""

import numpy as np

from lossbook.checks import Array
from lossbook.teaching.exercises import Drawn, Formula, Function, Number


def _first_infinite_logit(b: int) -> Number:
    slips = {
        "That is where exp overflows float64. The sum is rounded to 1 sooner.": 1024 * np.log(2),
        "Only half of the gap above 1 is rounded down.": (b - 1) * np.log(2),
    }
    if b != 24:
        slips["That is the limit in float32, which has 24 bits."] = 24 * np.log(2)
    return Number(b * np.log(2), bound=">", slips=slips)


def _focal_slope(z: float) -> Number:
    p = 1 / (1 + np.exp(-z))
    claim = (1 - p) ** 2 * (p - 1)
    return Number(
        claim + 2 * p * (1 - p) ** 2 * np.log(p),
        slips={"That treats the factor (1 − p)² as a constant, as your colleague did.": claim},
    )


def _from_expm1(log_p: Array) -> Array:
    return -np.log(-np.expm1(log_p))


def _from_log1p(log_p: Array) -> Array:
    with np.errstate(divide="ignore"):
        return -np.log1p(-np.exp(log_p))


EXERCISES = {
    "13.1": Drawn(
        _first_infinite_logit, book={"b": 53}, draw=lambda rng: {"b": rng.integers(8, 114)}
    ),
    "13.2": Function(
        lambda r: r * (r / (np.hypot(1, r) + 1)),
        lambda rng, n: (rng.normal(size=n),),
        (np.array([1e-10, -1e-6]),),
        (np.array([1e200, -1e200]),),
        atol=0,
        slips={
            "Subtracting 1 cancels for small r. Multiply above and below by the sum.": lambda r: (
                np.sqrt(1 + r**2) - 1
            ),
            "hypot cures the overflow, but subtracting 1 still cancels.": lambda r: (
                np.hypot(1, r) - 1
            ),
        },
    ),
    "13.3": Function(
        lambda log_p: np.logaddexp.reduce(log_p) - np.log(len(log_p)),
        lambda rng, n: (-rng.exponential(size=n),),
        (np.array([-2000.0, -2001.0, -3000.0]),),
        (np.array([-3000.0, -1000.0, -1001.0, -2999.0]),),
        (np.array([-1.0, -np.inf]),),
        (np.array([-np.inf, -2500.0, -np.inf, -2501.0]),),
        slips={
            "That is the logarithm of the sum: subtract log n.": np.logaddexp.reduce,
            "That is the mean of the logarithms.": np.mean,
        },
    ),
    "13.4": Formula(
        "2*sqrt(u*F/M)",
        positive="u F M",
        slips={"That is the step for the central difference.": "(3*u*F/M)**(1/3)"},
    ),
    "13.5": Drawn(_focal_slope, book={"z": 0}, draw=lambda rng: {"z": rng.integers(-15, 11) / 10}),
    "13.6": Formula(
        "-f3*h**2/6",
        real="f3",
        positive="h",
        slips={"That is the central difference's error. Here i³ = −i.": "f3*h**2/6"},
    ),
    "13.7": Function(
        lambda log_p: np.where(log_p > -np.log(2), _from_expm1(log_p), _from_log1p(log_p)),
        lambda rng, n: (-rng.exponential(size=n),),
        lambda rng, n: (-(10 ** rng.uniform(-18, 2, size=n)),),
        (np.array([-1e-20, -50.0, -1e-300, -0.7, -700.0, -1e-12, -27.0]),),
        atol=0,
        slips={
            "That fails for a tiny p, where the logarithm is of a number near 1.": _from_expm1,
            "That fails for p near 1, where exp has already rounded 1 − p away.": _from_log1p,
        },
    ),
    "13.8": Formula(
        "(1 + u)**m - 1",
        between={"u": (0, 0.5)},
        count="m",
        slips={
            "That is the leading term. Give the bound itself.": "m*u",
            "That counts every addition. One loss passes through fewer.": "(1 + u)**(2**m - 1) - 1",
        },
    ),
}
