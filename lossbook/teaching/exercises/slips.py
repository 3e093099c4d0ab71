"""Recognise the usual slips from how wrong values relate to the right ones."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lossbook as lb

Values = NDArray[np.float64]
Candidate = tuple[str, Values]
"""A hint, and the values that someone who needs it would get."""

NOT_FINITE = (
    "The right value is finite. Look for overflow in exp, a log of 0 or of a negative number, "
    "0/0 or inf - inf."
)


def usual_slips(right: Values, sizes: Mapping[str, Any]) -> Iterator[Candidate]:
    """Give the right values with a wrong sign or factor. `sizes` holds N and the like."""
    yield "Check the sign: yours is the negative of the right answer.", -right
    yield "Look for a factor of 2: yours is twice the right answer.", 2 * right
    yield "Look for a factor of 2: yours is half the right answer.", right / 2
    for name, size in sizes.items():
        yield f"A factor 1/{name} is missing: did you sum instead of averaging?", right * size
        yield f"There is an extra 1/{name}: did you average instead of summing?", right / size
    yield "Check both the sign and a factor of 2.", -2 * right
    yield "Check both the sign and a factor of 2.", -right / 2
    divided = "Yours is the right answer divided by ln"
    yield f"{divided} 2: did you take a logarithm in bits, not nats?", right / np.log(2)
    yield f"{divided} 10: did you take a logarithm to base 10, not e?", right / np.log(10)


def proportional(given: Values, values: Values, rtol: float) -> bool:
    """Tell whether each entry is relatively close. A zero may carry some rounding error."""
    noise = 1e-12 * abs(values).max(where=np.isfinite(values), initial=0)
    return np.allclose(given, values, rtol, noise, equal_nan=True)


def hints(
    given: Values,
    agrees: Callable[[Values], bool],
    named: Iterable[Candidate],
    usual: Iterable[Candidate],
) -> list[str]:
    """Return the author's hints that explain an answer or, failing those, the usual ones."""
    found = [hint for hint, values in named if agrees(values)]
    # However loose the exercise's tolerance is, "twice" must mean twice.
    found = found or [hint for hint, x in usual if agrees(x) and proportional(given, x, 0.02)]
    return [f"Hint: {hint}" for hint in dict.fromkeys(found)][:2]


def pattern_hints(given: Values, right: Values) -> list[str]:
    """Describe what is left when no single slip explains several wrong values."""
    if np.any(~np.isfinite(given) & np.isfinite(right)):
        return [f"Hint: {NOT_FINITE}"]
    if not np.isfinite(right).all() or len(np.unique(right)) < 3:
        return []
    gaps, largest = given - right, abs(right).argmax()
    if gaps.flat[0] != 0 and np.allclose(gaps, gaps.flat[0], rtol=1e-6, atol=0):
        return ["Hint: Yours differs from the right answer by a constant."]
    ratio = given.flat[largest] / right.flat[largest]
    if f"{ratio:.4g}" not in ("0", "-0", "1") and proportional(given, ratio * right, 1e-6):
        return [f"Hint: Yours is always {ratio:.4g} times the right answer."]
    return []


def other_shape(given: tuple[int, ...], right: tuple[int, ...], entry: str) -> str:
    """Say how many numbers or formulas are wanted, and how many came."""

    def in_words(shape: tuple[int, ...]) -> str:
        if len(shape) > 1:
            return f"an array of shape {shape}"
        return f"a list of {shape[0]} {entry}s" if shape else f"one {entry}"

    return f"This exercise asks for {in_words(right)}, and yours is {in_words(given)}."


def error_hints(error: BaseException) -> list[str]:
    """Say how to mend the errors that a first attempt at NumPy usually raises."""
    if isinstance(error, NameError) and (name := error.name):
        if name in sys.stdlib_module_names:
            return [f"Hint: Start with the line: import {name}"]
        homes = [short for short, module in [("np", np), ("lb", lb)] if name in module.__all__]
        return [f"Hint: Did you mean {short}.{name}?" for short in homes[:1]]
    if isinstance(error, OverflowError):
        return ["Hint: This is overflow. Keep large numbers out of exp."]
    if "bitwise_xor" in str(error) or "for ^:" in str(error):
        return ["Hint: In Python a power is written **, not ^."]
    if "truth value of an array" in str(error):
        return ["Hint: if and max take single numbers. For arrays, use np.where and np.maximum."]
    return []
