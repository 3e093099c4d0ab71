"""Turn an answer in any container into an array of formulas, whose symbols are known by name."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.core.function import AppliedUndef

from lossbook.teaching.exercises.exercise import Unanswered, Unclear, Unusable, is_blank, summary
from lossbook.teaching.exercises.notation import plain_name
from lossbook.teaching.exercises.parsing import parse
from lossbook.teaching.verify.symbolic import as_array, carry_out, map_array

MOST_ENTRIES = 10_000


def entries_of(container: Iterable[Any]) -> list[Any]:
    """List a container's entries, without waiting for an endless generator."""
    entries = list(islice(container, MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise Unusable(f"Your answer has more than {MOST_ENTRIES} entries.")
    return entries


def read_formulas(
    answer: Any,
    known: Collection[str] = (),
    *,
    size: int | None = None,
    names: Sequence[str] = (),
    ordered: bool = True,
    bound: str = "",
) -> NDArray[Any]:
    """Return an answer as an array of formulas.

    `known` holds the exercise's symbols, and `names` what its answer's entries are called.
    `size` is how many entries it wants, and `ordered` says that their order matters.
    If it asks for a threshold, `bound` is the sign in which that may be given, as in q > 1/2.
    """

    def sides(equation: sp.Eq) -> tuple[Any, Any]:
        """Put the unknown of an equation first."""
        left, right = equation.args
        unknown = [x.is_Symbol and plain_name(str(x)) not in known for x in (left, right)]
        return (right, left) if unknown == [False, True] else (left, right)

    def unwrap(part: Any, size: int | None) -> Any:
        if is_blank(part):
            raise Unanswered
        if isinstance(part, str):
            part = parse(part, known, size)
        if isinstance(part, sp.MatrixExpr):
            part = part.as_explicit()
        if hasattr(part, "columns"):  # a DataFrame
            part = np.asarray(part)
        if hasattr(part, "keys"):  # a Series, or a dict such as sympy's solve returns
            by_name = {plain_name(str(key)): value for key, value in part.items()}
            if set(by_name) == set(names):
                part = [by_name[name] for name in names]
            else:
                part = part.values() if isinstance(part, Mapping) else part
        if hasattr(part, "tolist"):
            part = part.tolist()
        if isinstance(part, sp.Interval):
            part = [part.start, part.end]
        if isinstance(part, sp.Poly):
            return part.as_expr()
        if isinstance(part, sp.Eq):
            return unwrap(sides(part)[1], size)
        if not isinstance(part, Iterable) or isinstance(part, bytes | type):
            return part
        entries = entries_of(part)
        if len(entries) == 1:
            return unwrap(entries[0], size)
        if all(isinstance(entry, sp.Eq) for entry in entries) and entries:
            return unwrap(dict(map(sides, entries)), size)
        if isinstance(part, Set | sp.FiniteSet) and ordered and size != 1:
            raise Unusable("A set has no order, and the order matters here. Give a list.")
        return [unwrap(entry, 1) for entry in entries]

    def threshold(relation: sp.Rel) -> Any:
        for turned in (relation, relation.reversed):
            name = turned.lhs.args[0] if isinstance(turned.lhs, sp.Abs) else turned.lhs
            unknown = name.is_Symbol and plain_name(str(name)) not in known
            if unknown and turned.rel_op in (bound, f"{bound}="):
                return turned.rhs
        raise Unclear(f"Your answer is the inequality {relation}. Give the bound alone.")

    def by_name(formula: Any) -> sp.Expr:
        if isinstance(formula, sp.Rel):
            formula = threshold(formula)
        if isinstance(formula, sp.And):
            raise Unclear("Your answer is a range. Give the numbers alone, with no inequality.")
        if not isinstance(formula, sp.Expr):
            raise Unusable(f"Your answer holds {formula}, which is neither a formula nor a number.")
        formula = carry_out(formula).removeO()
        if unknown := formula.atoms(AppliedUndef):
            functions = ", ".join(sorted({str(call.func) for call in unknown}))
            raise Unusable(f"The function {functions} is not defined. Write it out.")
        symbols = formula.free_symbols | formula.atoms(sp.Indexed)
        names_of = {x: plain_name(getattr(x, "name", str(x))) for x in symbols}
        return formula.xreplace({x: sp.Symbol(name, real=True) for x, name in names_of.items()})

    try:
        return map_array(by_name, np.squeeze(as_array(unwrap(answer, size))))
    except (Unusable, Unanswered):
        raise
    except sp.SympifyError:
        raise Unusable(
            f"Your answer, of type {type(answer).__name__}, could not be read as a formula, "
            "a number or an array of them."
        ) from None
    except Exception as error:
        raise Unusable(f"Your answer could not be worked out ({summary(error)}).") from None
