"""The constants, functions and operations that an answer given as text may use."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from lossbook.teaching.exercises.exercise import Unusable

CONSTANTS = {"e": sp.E, "E": sp.E, "pi": sp.pi, "True": sp.true, "False": sp.false}
CONSTANTS |= dict.fromkeys(["oo", "inf", "infty", "infinity", "Infinity"], sp.oo)

TOO_LARGE = "Your answer holds a number that is too large to work out."


def quantity(value: Any) -> Any:
    """Prepare a value for arithmetic, in which a comparison counts as 1 or 0, as in NumPy."""
    if isinstance(value, list):
        return sp.Matrix(value)
    if isinstance(value, sp.logic.boolalg.Boolean) and not isinstance(value, sp.Symbol):
        return sp.Piecewise((1, value), (0, True))
    return value


def power(base: Any, exponent: Any) -> Any:
    """Raise to a power, in floating point if the exact result would be very long."""
    if exponent.is_Number and exponent.is_finite:
        if abs(exponent) > 1e15:
            raise Unusable(TOO_LARGE)
        bits = max((max(abs(x.p), x.q).bit_length() for x in base.atoms(sp.Rational)), default=0)
        if bits * abs(exponent) > 10_000:
            return base.evalf(30) ** sp.Float(exponent, 30)
    return base**exponent


def bounded(function: Callable[..., Any], limit: float) -> Callable[..., Any]:
    """Refuse the arguments for which a fast-growing function would take hours."""

    def guarded(*arguments: Any) -> Any:
        if any(x.is_number and x.is_finite and abs(x) > limit for x in arguments):
            raise Unusable(TOO_LARGE)
        return function(*arguments)

    return guarded


def of_entries(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let max([a, b]) mean max(a, b)."""
    return lambda first, *rest: function(*(first if isinstance(first, list) else [first]), *rest)


def log_sum_exp(*terms: Any) -> Any:
    return sp.log(sum(map(FUNCTIONS["exp"], terms)))


FROM_SYMPY = (
    "Abs And Derivative Eq Heaviside Integral Matrix Ne Or Piecewise Rational Sum acos acosh asin "
    "asinh atan atanh cbrt ceiling cos cosh diff erf erfc expand factor floor integrate limit log "
    "root sech sign simplify sin sinh tan tanh"
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sp, name) for name in FROM_SYMPY.split()},
    **{name: bounded(getattr(sp, name), 1000) for name in ["binomial", "factorial", "gamma"]},
    **dict.fromkeys(["Max", "max", "maximum"], of_entries(sp.Max)),
    **dict.fromkeys(["Min", "min", "minimum"], of_entries(sp.Min)),
    **dict.fromkeys(["S", "Integer", "Float", "float", "array"], lambda x: x),
    **dict.fromkeys(["binom", "comb", "C"], bounded(sp.binomial, 1000)),
    **dict.fromkeys(["logaddexp", "logsumexp"], of_entries(log_sum_exp)),
    **dict.fromkeys(["arctanh", "artanh"], sp.atanh),
    **dict.fromkeys(["sigmoid", "sigma", "expit"], lambda z: 1 / (1 + sp.exp(-z))),
    **dict.fromkeys(["pow", "Pow", "power"], power),
    "abs": sp.Abs,
    "arctan": sp.atan,
    "clip": lambda x, low, high: sp.Min(sp.Max(x, low), high),
    "exp": bounded(sp.exp, 1e15),
    "expm1": lambda x: sp.exp(x) - 1,
    "frac": lambda above, below: above / below,
    "hypot": lambda a, b: sp.sqrt(a**2 + b**2),
    "ln": lambda x: sp.log(x),  # with no base, so that ln(2,5) is ln 2.5
    "log10": lambda x: sp.log(x, 10),
    "log1p": lambda x: sp.log(1 + x),
    "log2": lambda x: sp.log(x, 2),
    "logit": lambda p: sp.log(p / (1 - p)),
    "O": sp.Order,
    "Phi": lambda x: (1 + sp.erf(x / sp.sqrt(2))) / 2,
    "relu": lambda x: sp.Max(x, 0),
    "sgn": sp.sign,
    "softplus": lambda z: sp.log(1 + sp.exp(z)),
    "sqrt": lambda x: sp.sqrt(x),  # with no second argument, likewise
    "square": lambda x: x**2,
    "where": lambda condition, a, b: sp.Piecewise((a, condition), (b, True)),
}
FUNCTIONS |= {name.title(): FUNCTIONS[name] for name in ["exp", "ln", "log", "sigmoid", "sqrt"]}
# These are symbols too, so they are functions only before a bracket.
LETTERS = {"C", "O", "Phi", "sigma"}
