"""Find points on every piece of a formula that holds Abs, sign, Max, Min or Piecewise."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import sympy as sp

from lossbook.teaching.exercises.slips import Values

POINTS_ON_A_PIECE = 3


def switches_of(formulas: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Return quantities that change sign where a formula moves from one piece to another."""
    switches = set()
    for formula in formulas:
        switches |= {x.args[0] for x in formula.atoms(sp.Abs, sp.sign, sp.Heaviside)}
        for choice in formula.atoms(sp.Max, sp.Min, sp.Rel):
            switches |= {a - b for a, b in combinations(choice.args, 2)}
    return sorted((x for x in switches if x.free_symbols), key=sp.default_sort_key)


def on_every_piece(switches: list[sp.Expr], names: Sequence[str], candidates: Values) -> Values:
    """Pick the first few candidates that have each pattern of signs, and lie on no boundary."""
    symbols = [sp.Symbol(name, real=True) for name in names]
    # Given NumPy's name instead, sympy would import every one of its subpackages.
    values = sp.lambdify(symbols, switches, [np, math], dummify=True)(*candidates.T)
    values = np.real(np.transpose(values))
    clear = (abs(values) > 1e-9).all(axis=1)
    _, pieces = np.unique(values[clear] > 0, axis=0, return_inverse=True)
    rows = [i for k in np.unique(pieces) for i in np.flatnonzero(pieces == k)[:POINTS_ON_A_PIECE]]
    return candidates[clear][sorted(rows)]
