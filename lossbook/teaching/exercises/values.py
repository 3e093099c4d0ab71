"""Exercises whose answer is a number or an array."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from lossbook.teaching.exercises.exercise import (
    CORRECT,
    Exercise,
    Feedback,
    Unclear,
    Unusable,
    wrong,
)
from lossbook.teaching.exercises.notation import plain_name
from lossbook.teaching.exercises.parsing import LONGEST
from lossbook.teaching.exercises.reading import read_formulas
from lossbook.teaching.exercises.separators import THOUSANDS, unclear_comma
from lossbook.teaching.exercises.slips import Values, hints, other_shape, pattern_hints, usual_slips
from lossbook.teaching.exercises.wording import without_units
from lossbook.teaching.verify.symbolic import one_line


def read_numbers(answer: Any, **layout: Any) -> Values:
    """Read numbers from Python, NumPy, sympy or text. `read_formulas` explains `layout`."""
    if callable(answer) and not isinstance(answer, sp.Basic):
        raise Unusable("This exercise asks for a number, and got a function. Call it first.")
    formulas = read_formulas(answer, **layout)
    if names := sorted({str(symbol) for x in formulas.flat for symbol in x.free_symbols}):
        remark = f"This exercise asks for a number, and yours holds {', '.join(names)}."
        if isinstance(answer, str):
            raise Unclear(remark, "Leave out any words, symbols and units.")
        raise Unusable(remark)
    try:
        return np.squeeze(formulas.astype(float))
    except (TypeError, ValueError, OverflowError, AttributeError):
        raise Unusable("Your answer is not a real number.") from None


def is_rounding(given: Values, right: Values, unit: Any) -> Any:
    """Tell which entries are the right value rounded to a multiple of `unit`, a tie either way."""
    on_grid = abs(given / unit - np.round(given / unit)) < 1e-6
    return np.isfinite(right) & on_grid & (abs(given - right) <= 0.500001 * unit)


class Number(Exercise):
    """An exercise answered by a number or an array.

    A whole number must be exact. Any other may be rounded to three significant digits,
    or to two if it is below 1; an array may also be rounded to three decimals or more.

    Parameters
    ----------
    solution : number, array, or a function of no arguments that computes it when needed
    n : int, optional
        The number of samples, so that a missing or extra 1/N is recognised.
    rtol, atol : float, optional
        Tolerances to use instead of the rule on rounding.
    names : str, optional
        What the entries are called, separated by spaces, so that a dict may be in any order.
    ordered : bool
        Whether the order of the entries matters.
    units : str, optional
        Words that may follow the number, separated by spaces, such as ``"metres second"``.
    bound : str, optional
        For a threshold, the sign with which it may be given: ``">"`` accepts q > 0.5 and q ≥ 0.5.
    slips : dict, optional
        Hints, each with the wrong value that earns it.

    Examples
    --------
    >>> Number(np.log(2)).grade(0.693).verdict
    'correct'
    """

    def __init__(
        self,
        solution: Any,
        *,
        n: int | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        names: str = "",
        ordered: bool = True,
        units: str = "",
        bound: str = "",
        slips: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(solution, slips)
        self.sizes = {"N": n} if n else {}
        self.rtol, self.atol = rtol, atol
        self.entry_names, self.ordered = [*map(plain_name, names.split())], ordered
        self.units, self.bound = units.split(), bound

    def as_answer(self, declared: Any) -> Values:
        if callable(declared) and not isinstance(declared, sp.Basic):
            declared = declared()
        try:
            values = read_numbers(declared) if isinstance(declared, str) else declared
        except Unusable as problem:
            raise ValueError(f"The declared value {declared} fails: {problem}") from None
        return self.arranged(np.squeeze(np.array(values, float)))

    def arranged(self, values: Values) -> Values:
        return values if self.ordered or not values.ndim else np.sort(values, axis=None)

    def matches(self, given: Values, right: Values) -> Any:
        """Tell which entries are close enough."""
        if self.rtol is not None or self.atol is not None:
            return np.isclose(given, right, self.rtol or 0, self.atol or 0, equal_nan=True)
        whole = np.isclose(right, np.round(right), 1e-12, 0) & (abs(right) < 1e12)
        close = np.isclose(given, right, np.where(whole, 0, 2e-4), 0, equal_nan=True)
        close |= whole & (abs(given - right) <= np.minimum(1e-9 + 1e-6 * abs(right), 0.01))
        leading = 10 ** np.floor(np.log10(abs(np.where(whole, 1, right))))
        close |= ~whole & (leading < 1) & is_rounding(given, right, leading / 10)
        for unit in (leading / 100, leading / 1000):
            close |= ~whole & is_rounding(given, right, unit)
        for unit in 10.0 ** -np.arange(3, 9):
            if abs(right).max(where=np.isfinite(right), initial=0) >= 10 * unit:
                close |= is_rounding(given, right, unit)
        return close

    def mark(self, answer: Any) -> Feedback:
        right = self.as_answer(self.solution)
        if isinstance(answer, str) and len(answer) <= LONGEST:
            answer = without_units(answer.strip(), self.units)
        layout = {"size": right.size, "names": self.entry_names, "ordered": self.ordered}
        given = self.arranged(read_numbers(answer, bound=self.bound, **layout))

        def agrees(values: Values) -> bool:
            return given.shape == values.shape and bool(self.matches(given, values).all())

        named = [(hint, self.as_answer(slip)) for hint, slip in self.slips.items()]
        # A tolerance forgives rounding, but not a slip that happens to land near the answer.
        slipped = any(
            agrees(slip)
            and np.allclose(given, slip, 1e-9, 0)
            and not np.allclose(slip, right, 1e-9, 0)
            for _, slip in named
            if slip.shape == right.shape
        )
        if agrees(right) and not slipped:
            return CORRECT
        # 3,219 was read as thousands, and may have meant 3.219.
        if isinstance(answer, str) and not right.ndim and (digits := THOUSANDS.search(answer)):
            raise unclear_comma(digits[0])
        found = hints(given, agrees, named, usual_slips(right, self.sizes))
        if agrees(right):
            return wrong("That is close, but for a wrong reason.", *found)
        if given.shape != right.shape:
            if not right.ndim and isinstance(answer, tuple):
                found = [
                    "To Python a comma separates numbers: for 1,000 and 0,5 write 1000 and 0.5."
                ]
            return wrong(other_shape(given.shape, right.shape, "number"), *found)
        found = found or pattern_hints(given, right)
        if not found and self.rtol is self.atol is None and np.allclose(given, right, 0.03, 0):
            found = ["Hint: It is close. If you rounded, keep more digits."]
        index = tuple(np.argwhere(~self.matches(given, right))[0].tolist())
        entry = f"Entry {list(index)}, {one_line(given[index])}," if index else one_line(given)
        if index and not self.ordered:  # Sorting may have paired a right entry with another.
            return wrong("Not all of these are right.", *found)
        size = "large" if given[index] > right[index] else "small"
        comparable = not np.isnan([given[index], right[index]]).any()
        return wrong(f"{entry} is {f'too {size}' if comparable else 'not the answer'}.", *found)
