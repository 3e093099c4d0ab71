"""Recognise the usual slips from how wrong values relate to the right ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    yield "Check the base of the logarithm: yours is in bits, not nats.", right / np.log(2)
    yield "Check the base of the logarithm: yours is 10, not e.", right / np.log(10)


def hints(
    agrees: Callable[[Values], bool], named: Iterable[Candidate], usual: Iterable[Candidate]
) -> list[str]:
    """Return the author's hints that explain an answer or, failing those, the usual ones."""
    for candidates in (named, usual):
        if found := [f"Hint: {hint}" for hint, values in candidates if agrees(values)]:
            return found[:2]
    return []


def pattern_hints(given: Values, right: Values) -> list[str]:
    """Describe what is left when no single slip explains several wrong values."""
    if np.any(~np.isfinite(given) & np.isfinite(right)):
        return [f"Hint: {NOT_FINITE}"]
    if not np.isfinite(right).all() or len(np.unique(right)) < 3:
        return []
    gaps, ratios = given - right, given[right != 0] / right[right != 0]
    if np.allclose(gaps, gaps.flat[0], rtol=1e-6, atol=0):
        return ["Hint: Yours differs from the right answer by a constant."]
    if ratios[0] != 0 and np.allclose(ratios, ratios[0], rtol=1e-6, atol=0):
        return [f"Hint: Yours is always {ratios[0]:.4g} times the right answer."]
    return []
