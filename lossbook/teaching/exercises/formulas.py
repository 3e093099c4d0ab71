"""Exercises whose answer is a formula."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import combinations, product
from operator import methodcaller
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from lossbook.teaching.exercises.exercise import (
    CORRECT,
    Exercise,
    Feedback,
    Unclear,
    Unusable,
    summary,
    wrong,
)
from lossbook.teaching.exercises.notation import plain_name
from lossbook.teaching.exercises.pieces import on_every_piece, switches_of
from lossbook.teaching.exercises.reading import read_formulas
from lossbook.teaching.exercises.slips import (
    Candidate,
    Values,
    hints,
    other_shape,
    pattern_hints,
    usual_slips,
)
from lossbook.teaching.verify import domains
from lossbook.teaching.verify.symbolic import evaluator, map_array, one_line

POINTS = 60
CANDIDATES = 2000


def substitute(formulas: NDArray[Any], changes: Mapping[Any, Any]) -> NDArray[Any]:
    return map_array(methodcaller("xreplace", changes), formulas)


def rounded_decimals(formulas: NDArray[Any]) -> dict[sp.Float, float]:
    """Say how far each decimal may be from the constant that it stands for.

    A decimal such as 0.333 may be out by less than 1 in its last place; 0.5 or 1.01 is exact.
    """
    errors = {}
    for decimal in {x for f in formulas.flat for x in f.atoms(sp.Float) if abs(x) < 1e12}:
        place = int(Decimal(f"{float(decimal):.12g}").as_tuple().exponent)
        if place < -2:
            # A long one was probably worked out from constants that had four digits.
            errors[decimal] = max(0.99 * 10.0**place, 5e-4 * abs(float(decimal)))
    return errors


def short_reach(answer: Any) -> list[str]:
    """Say how √a/b or e^-a/b was read, since more may have been meant to stand under the sign."""
    found = isinstance(answer, str) and re.search(r"(√\w+|\be\^[-−]?\w+)/\w+", answer)
    return [f"Hint: {found[0]} was read with {found[1]} above the line."] if found else []


class Formula(Exercise):
    """An exercise answered by a formula, or a list or matrix of them.

    Two formulas count as the same if they agree, at high precision, at seeded points, some of
    which lie on each piece of either formula.

    Parameters
    ----------
    solution : str or sympy expression
    between : dict, optional
        Symbols that lie between two bounds, such as ``{"tau": (0, 0.5)}``.
    where : dict, optional
        Symbols that stand for formulas in the others, such as ``{"r": "p - y"}``.
        An answer may use either.
    names : str, optional
        What the entries are called, separated by spaces, so that a dict may be in any order.
    bound : str, optional
        For a threshold, the sign with which it may be given: ``">"`` accepts q > 1/k and q ≥ 1/k.
    slips : dict, optional
        Hints, each with the wrong formula that earns it.
    **symbols : str
        Names separated by spaces, under their domain: real, positive, probability, logit,
        label, sign, count, distribution or one_hot. Commas separate several distributions.

    Examples
    --------
    >>> exercise = Formula("2*(p - y)/N", real="p y", count="N")
    >>> exercise.grade("(2p - 2y) / N").verdict
    'correct'
    >>> exercise.grade("2*(p - y)").remarks[-1]
    'Hint: A factor 1/N is missing: did you sum instead of averaging?'
    """

    def __init__(
        self,
        solution: Any,
        *,
        between: Mapping[str, tuple[float, float]] | None = None,
        where: Mapping[str, Any] | None = None,
        names: str = "",
        bound: str = "",
        slips: Mapping[str, Any] | None = None,
        **symbols: str,
    ) -> None:
        super().__init__(solution, slips)
        self.entry_names, self.bound = [*map(plain_name, names.split())], bound
        groups = [
            (group, domains.domain_of(kind))
            for kind, names in symbols.items()
            for group in names.split(",")
        ]
        groups += [(name, domains.between(*bounds)) for name, bounds in (between or {}).items()]
        self.groups = [([*map(plain_name, names.split())], draw) for names, draw in groups]
        self.as_declared = [name for names, _ in groups for name in names.split()] + [
            *(where or {})
        ]
        self.names = [name for names, _ in self.groups for name in names]
        self.where = {plain_name(name): formula for name, formula in (where or {}).items()}

    def draw(self, rng: np.random.Generator, count: int) -> Values:
        """Return one row for each point and one column for each symbol."""
        columns = [draw(rng, (count, len(names))) for names, draw in self.groups]
        return np.hstack([np.empty((count, 0)), *columns])

    @cached_property
    def points(self) -> Values:
        return self.draw(np.random.default_rng(0), POINTS)

    @cached_property
    def candidates(self) -> Values:
        """Many points, among which to look for a rare piece: ordinary ones, then ever wider."""
        rng = np.random.default_rng(1)
        unbounded = [domains.domain_of(kind) for kind in ("real", "positive", "logit")]
        free = [draw in unbounded for names, draw in self.groups for _ in names]
        shape = (CANDIDATES, len(self.names))
        exponents = [rng.integers(-reach, reach + 1, shape) * free for reach in (0, 1, 3, 6)]
        return np.vstack([self.draw(rng, CANDIDATES) * 10.0**x for x in exponents])

    def points_for(self, formulas: NDArray[Any]) -> Values:
        """Return the usual points, and some on each piece of the solution and of an answer."""
        if switches := switches_of([*self.formulas.flat, *formulas.flat]):
            # NumPy lacks some of sympy's functions, and then the usual points must do.
            with contextlib.suppress(NameError, TypeError, NotImplementedError):
                extra = on_every_piece(switches, self.names, self.candidates)
                usable = [np.isfinite(x).all() for x in self.tabulate(self.formulas, extra)]
                return np.vstack([self.points, extra[np.array(usable, bool)]])
        return self.points

    def read(self, answer: Any, size: int | None = None) -> NDArray[Any]:
        """Return an answer in terms of the exercise's own symbols."""
        known = [*self.names, *self.where]
        formulas = read_formulas(answer, known, size=size, names=self.entry_names, bound=self.bound)
        # Last first, because a definition may use those before it.
        for name, definition in reversed(self.where.items()):
            change = {sp.Symbol(name, real=True): read_formulas(definition, known).item()}
            formulas = substitute(formulas, change)
        used = {str(symbol) for formula in formulas.flat for symbol in formula.free_symbols}
        if strangers := sorted(used - set(known)):
            terms = ", ".join(self.as_declared)
            advice = f"Write it in terms of {terms}." if known else "It needs no symbols."
            remark = f"Your formula holds {', '.join(strangers)}. {advice}"
            if {*map(str.lower, strangers)} <= {*map(str.lower, known)}:
                raise Unclear(remark, "A capital and a small letter are different symbols.")
            raise Unusable(remark)
        return formulas

    def tabulate(self, formulas: NDArray[Any], points: Values) -> Values:
        """Evaluate formulas at every point."""
        variables = {sp.Symbol(name, real=True): sp.Dummy(real=True) for name in self.names}
        try:
            renamed = substitute(formulas, variables)
            evaluate = evaluator(renamed, list(variables.values()))
            return np.array([evaluate(point) for point in points])
        except Exception as error:
            raise Unusable(f"Your formula could not be evaluated ({summary(error)}).") from None

    @cached_property
    def formulas(self) -> NDArray[Any]:
        """The solution, once it is known to be usable."""
        try:
            formulas = self.read(self.solution)
            values = self.tabulate(formulas, self.points)
        except Unusable as problem:
            raise ValueError(f"The declared solution {self.solution} fails: {problem}") from None
        if not np.isfinite(values).all():
            raise ValueError(
                f"{self.solution} is not real and finite; narrow its symbols' domains."
            )
        return formulas

    def usual_slips(self, right: Values, points: Values) -> Iterator[Candidate]:
        counts = [name for names, draw in self.groups if draw is domains.count for name in names]
        shape = (len(points),) + (1,) * (right.ndim - 1)
        sizes = {name: points[:, self.names.index(name)].reshape(shape) for name in counts}
        yield from usual_slips(right, sizes)

        few = self.names if len(self.names) < 6 else []
        vectors = [names for names, _ in self.groups if len(names) > 1]
        pairs = [([a], [b]) for a, b in combinations(few, 2)]
        pairs += [(a, b) for a, b in combinations(vectors, 2) if len(a) == len(b)]
        for first, second in pairs:
            swap = dict(zip(first + second, second + first, strict=True))
            columns = [self.names.index(swap.get(name, name)) for name in self.names]
            swapped = self.tabulate(self.formulas, points[:, columns])
            yield f"Have you swapped {', '.join(first)} and {', '.join(second)}?", swapped
        for name, factor in product(few, [2, 0.5]):
            scaled = points * [factor if other == name else 1 for other in self.names]
            yield f"Check for a factor of 2 beside {name}.", self.tabulate(self.formulas, scaled)

    def mark(self, answer: Any) -> Feedback:
        formulas = self.read(answer, self.formulas.size)
        points = self.points_for(formulas)
        given, right = self.tabulate(formulas, points), self.tabulate(self.formulas, points)
        leeway = np.full(given.shape, 1e-12)
        for decimal, error in rounded_decimals(formulas).items():
            moved = self.tabulate(substitute(formulas, {decimal: decimal + error}), points)
            leeway += np.nan_to_num(abs(moved - given), posinf=0)

        def agrees(values: Values) -> bool:
            same_shape = given.shape == values.shape
            return same_shape and np.allclose(given, values, 1e-9, leeway, equal_nan=True)

        named = ((hint, self.tabulate(self.read(x), points)) for hint, x in self.slips.items())
        if agrees(right):
            return CORRECT
        found = hints(given, agrees, named, self.usual_slips(right, points))
        if given.shape != right.shape:
            return wrong(other_shape(formulas.shape, self.formulas.shape, "formula"), *found)

        # Prefer a point where the difference shows in six digits.
        plain = ~np.isclose(given, right, 1e-4, leeway)
        row = np.argwhere(plain if plain.any() else ~np.isclose(given, right, 1e-9, leeway))[0, 0]
        digits = 6 if plain.any() else 12
        values = zip(self.names, points[row], strict=True)
        place = ", ".join(f"{name} = {one_line(value)}" for name, value in values)
        return wrong(
            f"{f'At {place}, yours' if place else 'Yours'} gives {one_line(given[row], digits)}; "
            f"it should give {one_line(right[row], digits)}.",
            *found or short_reach(answer) or pattern_hints(given, right),
        )
