"""Doing a calculation again in a wider type, when a step on the way leaves the range."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")


def _call(compute: Callable[[Any], Result], dtype: Any) -> Result:
    return compute(dtype)


# Formulas pass through log 0 and exp(-1000) on purpose. Only leaving the range is news.
_quietly = np.errstate(all="ignore")(_call)
_stop_on_overflow = np.errstate(all="ignore", over="raise")(_call)
_stop_on_either = np.errstate(all="ignore", over="raise", under="raise")(_call)


def widening(
    compute: Callable[[Any], Result], dtype: Any, at_once: bool = False, on_underflow: bool = False
) -> Result:
    """Call `compute(dtype)`; if a step overflows, call it again with a type of wider range."""
    if not at_once:
        try:
            return (_stop_on_either if on_underflow else _stop_on_overflow)(compute, dtype)
        except FloatingPointError:
            pass
    return _quietly(compute, np.float64 if dtype == np.float32 else np.longdouble)
