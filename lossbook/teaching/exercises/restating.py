"""Rewrite the cells of a `Drawn` exercise so that they are true of other numbers."""

import ast
import re
from typing import Any

import numpy as np

from lossbook.teaching.exercises.checking import find_drawn
from lossbook.teaching.exercises.drawn import Numbers
from lossbook.teaching.exercises.exercise import Exercise, Unusable
from lossbook.teaching.exercises.notation import plain_name
from lossbook.teaching.exercises.values import read_numbers

MATHS = re.compile(r"(?P<fence>\$\$?)(?P<body>[^$]+)(?P=fence)")
STATEMENT = re.compile(r"(?P<symbol>[^=]+)=\s*(?P<value>[^=]+?)[\s.,;]*")
# Up to a blank line, or the fence that closes the directive.
BOOK_ONLY = re.compile(r"\n*^With these numbers.*(\n(?!:::|```).+)*", re.MULTILINE)


def latex(value: Any) -> str:
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(latex, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        return f"({', '.join(map(latex, value))})"
    return np.format_float_positional(value, trim="-")


def python(value: Any) -> str:
    return f"np.array({value})" if np.ndim(value) else str(value)


def statements(text: str, numbers: Numbers) -> list[tuple[str, int, int]]:
    """Find each ``$symbol = value$`` that states one of the numbers: its name, and value's span."""
    names = {plain_name(name): name for name in numbers}
    found = []
    for maths in MATHS.finditer(text):
        statement = STATEMENT.fullmatch(text, *maths.span("body"))
        if not statement or not (name := names.get(plain_name(statement["symbol"].strip()))):
            continue
        try:
            value = read_numbers(statement["value"], size=np.size(numbers[name]))
        except Unusable:  # a formula for the symbol, not its value
            continue
        stated = np.squeeze(numbers[name])
        if value.shape == stated.shape and np.allclose(value, stated, 1e-9, 0):
            found.append((name, *statement.span("value")))
    return found


def restate_prose(text: str, exercise: str | Exercise, numbers: Numbers) -> str:
    r"""Put other numbers into the Markdown of a question or a solution.

    A paragraph that starts "With these numbers" is true only of the book's, and is left out.

    Examples
    --------
    >>> print(restate_prose(r"Take $\alpha = 1$.", "9.1", {"alpha": 0.5}))
    Take $\alpha = 0.5$.
    """
    text = BOOK_ONLY.sub("", text)
    for name, start, end in reversed(statements(text, find_drawn(exercise).book)):
        text = text[:start] + latex(numbers[name]) + text[end:]
    return text


def calls(node: ast.AST, function: str, number: str) -> bool:
    """Tell whether some code is ``function("9.1", ...)``."""
    match node:
        case ast.Call(func=ast.Name(name), args=[ast.Constant(first), *_]):
            return (name, first) == (function, number)
    return False


def restate_code(source: str, number: str, numbers: Numbers) -> str:
    """Write other numbers into a cell, in place of `given`, and pass them to `check`."""
    names = list(find_drawn(number).book)
    # The parser counts columns in bytes.
    code = source.encode()
    lines = code.splitlines(keepends=True)

    def offset(line: Any, column: Any) -> int:
        return sum(map(len, lines[: line - 1])) + column

    edits = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assign) and calls(node.value, "given", number):
            (target,) = node.targets
            targets = target.elts if isinstance(target, ast.Tuple) else [target]
            values = [python(numbers[name]) for name in names]
            pairs = zip(map(ast.unparse, targets), values, strict=True)
            new = ("\n" + " " * node.col_offset).join(f"{name} = {value}" for name, value in pairs)
            start = offset(node.lineno, node.col_offset)
            edits.append((start, offset(node.end_lineno, node.end_col_offset), new))
        elif isinstance(node, ast.Call) and calls(node, "check", number):
            end = offset(node.end_lineno, node.end_col_offset) - 1
            start = len(code[:end].rstrip(b", \n"))
            edits.append((start, end, f", numbers={dict(numbers)}"))
    for start, end, new in sorted(edits, reverse=True):
        code = code[:start] + new.encode() + code[end:]
    return code.decode()
