"""Exercises whose answer is a NumPy function."""

import contextlib
import copy
import dis
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from lossbook.teaching.exercises.cases import Arguments, Case, arrays_in, expand, reordered
from lossbook.teaching.exercises.exercise import (
    CORRECT,
    Exercise,
    Feedback,
    Unanswered,
    Unusable,
    is_blank,
    summary,
    wrong,
)
from lossbook.teaching.exercises.reading import entries_of
from lossbook.teaching.exercises.slips import (
    Candidate,
    Values,
    error_hints,
    hints,
    pattern_hints,
    usual_slips,
)
from lossbook.teaching.verify.symbolic import one_line

Result = tuple[Values, ...]
"""What a function returned: one array, or several if it returned a tuple."""


def has_empty_body(function: Callable[..., Any]) -> bool:
    """Tell whether a function that returned None holds only ..., pass or a docstring."""
    idle = {"NOP", *(step.opname for step in dis.get_instructions(lambda: None))}
    code = getattr(function, "__code__", None)
    return code is not None and all(step.opname in idle for step in dis.get_instructions(code))


def describe(arguments: Arguments) -> str:
    single = any(getattr(argument, "dtype", None) == np.float32 for argument in arguments)
    return f"Called with {one_line(arguments)}{' in float32' if single else ''}, your function"


def real_array(value: Any) -> Values:
    """Return real numbers from any ordered container, or raise an error."""
    if isinstance(value, sp.MatrixBase) and 1 in value.shape:
        value = list(value)
    if isinstance(value, Iterable) and not hasattr(value, "shape"):
        if isinstance(value, str | bytes | set | frozenset):
            raise TypeError
        entries = entries_of(value.values() if isinstance(value, Mapping) else value)
        return np.array([real_array(entry) for entry in entries])
    if value is None or np.iscomplexobj(value):
        raise TypeError
    return np.array(value, float)


def as_result(returned: Any, like: Result | None) -> Result:
    """Arrange what a function returned like the solution's result, if it has the same parts."""
    if like is None:
        return tuple(map(real_array, returned if isinstance(returned, tuple) else [returned]))
    if isinstance(returned, Mapping | Iterator):
        returned = entries_of(returned.values() if isinstance(returned, Mapping) else returned)
    if len(like) > 1 and not isinstance(returned, tuple | list):
        returned = real_array(returned).tolist()
    several = len(like) > 1 and isinstance(returned, tuple | list) and len(returned) == len(like)
    try:
        parts = tuple(map(real_array, returned if several else [returned]))
    except ValueError:  # several results of different shapes, and not as many as were asked for
        return tuple(map(real_array, returned))
    # A list that holds only the result is as good as the result.
    pairs = zip(parts, like, strict=False)
    return tuple(x[0] if x.shape == (1, *ours.shape) else x for x, ours in pairs)


def call(function: Callable[..., Any], arguments: Arguments, like: Result | None = None) -> Result:
    """Call a function on copies of the arguments, and explain anything that goes wrong."""
    copies = copy.deepcopy(arguments)
    try:
        returned = function(*copies)
    except (Exception, SystemExit) as error:
        left_blank = isinstance(error, TypeError | AttributeError) and "ellipsis" in str(error)
        if left_blank or isinstance(error, NotImplementedError):
            raise Unanswered from None
        caller = "Your function" if isinstance(error, NameError) else describe(arguments)
        raise Unusable(f"{caller} raised {summary(error)}.", *error_hints(error)) from None
    if is_blank(returned) or (returned is None and has_empty_body(function)):
        raise Unanswered
    if returned is None:
        raise Unusable("Your function returned None. Is its return statement missing?")
    for before, after in zip(arguments, copies, strict=True):
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes():
            raise Unusable(
                f"{describe(arguments)} changed its input to {one_line(after)}.",
                "Hint: x -= y and x[i] = y alter the caller's array. Make a new one: x = x - y.",
            )
    with contextlib.suppress(Exception):
        return as_result(returned, like)
    kind = type(returned).__name__
    raise Unusable(f"{describe(arguments)} returned a {kind}; it should return real numbers.")


def flatten(results: list[Result]) -> Values:
    return np.concatenate([part.ravel() for result in results for part in result])


def first_array(arguments: Arguments) -> Values:
    return next(iter(arrays_in(arguments)), np.ones(1))


class Function(Exercise):
    """An exercise answered by a function, which is tried on several inputs.

    Parameters
    ----------
    solution : callable
        Returns a number, an array or a tuple of them.
    *cases : tuple or callable
        A tuple of arguments, in which lists become arrays; or a function that returns such a
        tuple, which is used eight times. It takes a NumPy random generator and then, if it likes,
        a number of samples and a number of columns. Put the simplest first.
    reorder : bool
        Whether each case is also tried with its samples in other orders.
    rtol, atol : float
        Tolerances. Set ``atol=0`` if tiny results must be accurate too.
    slips : dict, optional
        Hints, each with the wrong function that earns it.

    Examples
    --------
    >>> exercise = Function(lambda r: np.mean(r**2), ([1.0, -2.0, 4.0],))
    >>> for remark in exercise.grade(lambda r: r @ r).remarks:
    ...     print(remark)
    Called with ([1, -2, 4]), your function returns 21; it should return 7.
    Hint: A factor 1/N is missing: did you sum instead of averaging?
    """

    def __init__(
        self,
        solution: Callable[..., Any],
        *cases: Case,
        reorder: bool = True,
        rtol: float = 1e-6,
        atol: float = 1e-9,
        slips: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        super().__init__(solution, slips)
        if not cases:
            raise ValueError("Give at least one tuple of arguments to try the function on.")
        self.declared_cases, self.reorder = cases, reorder
        self.rtol, self.atol = rtol, atol

    @cached_property
    def cases(self) -> list[Arguments]:
        cases = expand(self.declared_cases)
        return [*cases, *filter(self.is_valid, reordered(cases) if self.reorder else [])]

    def is_valid(self, case: Arguments) -> bool:
        try:
            return not np.isnan(flatten([call(self.solution, case)])).any()
        except (Unusable, Unanswered):
            return False

    @cached_property
    def right(self) -> list[Result]:
        try:
            return [call(self.solution, case) for case in self.cases]
        except (Unusable, Unanswered) as problem:
            raise ValueError(f"The declared solution fails: {problem}") from None

    def agree(self, given: Values, right: Values) -> bool:
        same_shape = given.shape == right.shape
        return same_shape and np.allclose(given, right, self.rtol, self.atol, equal_nan=True)

    def outcome(self, hint: str, function: Callable[..., Any]) -> Iterator[Candidate]:
        """Give what a wrong function returns, unless it cannot be run on every case."""
        with contextlib.suppress(Unusable):
            yield hint, flatten([call(function, case) for case in self.cases])

    def usual_slips(self) -> Iterator[Candidate]:
        lengths = [sum(part.size for part in result) for result in self.right]
        sizes = {}
        # N may count the rows or the entries of the first array.
        arrays = [first_array(case) for case in self.cases]
        rows, entries = [len(x) for x in arrays], [np.size(x) for x in arrays]
        sizes["N"] = np.repeat(rows, lengths)
        if entries != rows:
            sizes["K"] = np.repeat([np.shape(x)[-1] for x in arrays], lengths)
            sizes["(NK)"] = np.repeat(entries, lengths)
        yield from usual_slips(flatten(self.right), sizes)

        for i, j in combinations(range(min(map(len, self.cases))), 2):

            def swapped(*arguments: Any, i: int = i, j: int = j) -> Any:
                order = list(arguments)
                order[i], order[j] = order[j], order[i]
                return self.solution(*order)

            yield from self.outcome(f"Have you swapped arguments {i + 1} and {j + 1}?", swapped)

    def mark(self, answer: Any) -> Feedback:
        right = self.right
        if not callable(answer) or isinstance(answer, sp.Basic):
            raise Unusable("This exercise asks for a function. Pass its name, without calling it.")
        # A print in the reader's function shows for the first case only.
        outcomes = map(partial(call, answer), self.cases, right)
        given = [next(outcomes)]
        with contextlib.redirect_stdout(io.StringIO()):
            given += outcomes

        for case, yours, ours in zip(self.cases, given, right, strict=True):
            if len(yours) == len(ours) and all(map(self.agree, yours, ours)):
                continue
            values = flatten(given)
            named = (x for hint, slip in self.slips.items() for x in self.outcome(hint, slip))
            found = hints(values, partial(self.agree, values), named, self.usual_slips())
            if shapes(yours) != shapes(ours):
                remark = f"returns {shapes(yours)}; it should return {shapes(ours)}."
                return wrong(f"{describe(case)} {remark}", *found)
            if not found and [*map(shapes, given)] == [*map(shapes, right)]:
                found = pattern_hints(values, flatten(right))
            digits = 6 if one_line(yours) != one_line(ours) else 16
            got, wanted = (one_line(x[0] if len(x) == 1 else x, digits) for x in (yours, ours))
            return wrong(f"{describe(case)} returns {got}; it should return {wanted}.", *found)
        return CORRECT


def shapes(result: Result) -> str:
    return " and ".join(f"an array of shape {x.shape}" if x.ndim else "a number" for x in result)
