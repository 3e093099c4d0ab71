"""Mark what a reader typed into a box. This file runs in the browser, as the module `marker`."""

import ast
import io
import json
import re
import textwrap
import traceback
import warnings
from contextlib import redirect_stdout
from typing import Any

import sympy as sp

from lossbook.teaching.exercises import Feedback, find, grade
from lossbook.teaching.exercises.exercise import CORRECT, UNANSWERED, not_marked, summary, wrong
from lossbook.teaching.exercises.slips import error_hints

FILE = "<your answer>"
MOST_PRINTED = 2000
BLANK = Feedback(UNANSWERED.verdict, ("Type your answer, in place of any ..., and press Check.",))
FRESH_NAMES = "Of the chapter's names, this box has only the imports. Define any other here."
LAST_LINE = "If this is code, end it with a line that holds the answer alone."
# What a phone's keyboard, or copying from a page, puts in place of Python's signs.
KEYBOARD = str.maketrans("“”‘’\u00a0−–×·÷", "\"\"'' --**/")

Cell = dict[str, Any]
"""The fields of a `cells.AnswerCell`, and the chapter's `imports` by name."""


def prepare(number: str) -> None:
    """Import what marking needs, so that none of it counts against an answer's time."""
    find(number)
    sp.simplify(sp.exp(sp.Symbol("x")) + 1)


def mark(request: str) -> str:
    """Take a cell and the reader's text, and return the feedback and what was printed, as JSON."""
    cell, text = json.loads(request)
    with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
        try:
            feedback = (mark_code if cell["starter"] else mark_value)(cell, text)
        except BaseException as error:  # The reader's code may raise anything.
            feedback = explain(error)
    if feedback == UNANSWERED:
        feedback = BLANK
    if any("raised NameError" in remark for remark in feedback.remarks[-1:]):
        feedback = wrong(*feedback.remarks, FRESH_NAMES)
    output = printed.getvalue()
    output = output[:MOST_PRINTED] + "…" * (len(output) > MOST_PRINTED)
    return json.dumps({"verdict": feedback.verdict, "remarks": feedback.remarks, "printed": output})


def mark_code(cell: Cell, text: str) -> Feedback:
    """Run the text as the whole cell."""
    if not text.strip():
        return UNANSWERED
    tree = ast.parse(as_typed(text), FILE)
    names = run(cell, tree)
    # A renamed function will do, if it is checked as in the notebook or is the only one.
    defined = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    if cell["name"] not in names and len(defined) != 1:
        return wrong(f"Your code must define {cell['name']}. Keep that name.")
    return grade(cell["number"], names[cell["name"] if cell["name"] in names else defined[0]])


def mark_value(cell: Cell, text: str) -> Feedback:
    """Take the text as Python if it works as Python, and otherwise as if it stood in quotes."""
    number, name = cell["number"], cell["name"]
    text = re.sub(rf"^{name}\s*=(?!=)\s*(?=.*\Z)", "", as_typed(text).strip())
    if python_misreads(text):
        return grade(number, text.partition("#")[0])
    try:
        names = run(cell, keeping_last_value(ast.parse(text, FILE), name))
    except Exception as error:
        feedback = grade(number, text)
        is_code = isinstance(error, ImportError) or re.search(r"\n|\b[a-z]+\.[A-Za-z]", text)
        return explain(error) if is_code and feedback != CORRECT else feedback
    if name not in names:  # as after "a = 2" and "b = 6"
        feedback = grade(number, text)
        advice = [LAST_LINE] if "\n" in text and feedback != CORRECT else []
        return Feedback(feedback.verdict, (*feedback.remarks, *advice))
    # A word such as None or all is an option of a choice, not Python's own.
    is_word = text.isidentifier() and not isinstance(names[name], sp.Basic)
    return grade(number, text if is_word else names[name])


def python_misreads(text: str) -> bool:
    """Tell whether Python may give the text another meaning, as it does 2^3, 0,5 and "2 and 6"."""
    if re.fullmatch(r"[-+\d.,;eE\s()\[\]]*", text):
        return True
    line = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", text)
    if "\n" in text or re.search(r"\bfor\b", line):
        return False
    # A comma between digits is Python's in a call, and a semicolon after an assignment.
    return bool(re.search(r"[\^%]|^~|\b(and|or|not|is)\b|^[^=]*;|^(?!.*\w\().*\d,\d", line))


def keeping_last_value(tree: ast.Module, name: str) -> ast.Module:
    """Make the code give `name` the value that it ends with, or prints, unless it has its own."""
    if used(tree) & {name, "check"}:
        return tree
    match tree.body:
        case [*before, ast.Expr(ast.Call(ast.Name("print"), [value]))] | [*before, ast.Expr(value)]:
            pass
        case [ast.Assign([ast.Name()], value)]:
            before = []
        case _:
            return tree
    kept = ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), value)
    return ast.fix_missing_locations(ast.Module([*before, kept], []))


def as_typed(text: str) -> str:
    """Undo what a phone's keyboard and pasting do to signs, spaces and indentation."""
    return textwrap.dedent(text.translate(KEYBOARD).expandtabs(4))


def used(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def run(cell: Cell, tree: ast.Module) -> dict[str, Any]:
    """Run code after the cell's own, with those of the chapter's imports that either uses.

    Whatever it calls `check` on becomes the answer.
    """
    names: dict[str, Any] = {"__name__": "__main__"}
    nodes = list(ast.walk(tree))
    for name in (used(tree) | used(ast.parse(cell["given"]))) & cell["imports"].keys():
        try:
            exec(cell["imports"][name], names)
        except ImportError:
            # It may be the reader's own variable, such as `path`.
            if not any(binds(node, name) for node in nodes):
                raise
    # A library that the page lacks is no fault of the function that imports it.
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        imports = [x for x in function.body if isinstance(x, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module([*imports], []), FILE, "exec"), {})
    names["check"] = lambda _, answer: names.update({cell["name"]: answer})
    exec(cell["given"], names)
    exec(compile(tree, FILE, "exec"), names)
    return names


def binds(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Name(bound, ast.Store()) | ast.arg(bound) | ast.FunctionDef(bound):
            return bound == name
    return False


def explain(error: BaseException) -> Feedback:
    """Say what went wrong in the reader's code, and on which line."""
    if isinstance(error, ImportError) and error.name:
        remark = f"This page cannot load {error.name}. Do without it, or check in the notebook."
        return not_marked(remark)
    if isinstance(error, SyntaxError):
        return wrong(f"Python cannot read line {error.lineno}: {error.msg}.")
    lines = [x.lineno for x in traceback.extract_tb(error.__traceback__) if x.filename == FILE]
    place = f"Line {lines[-1]}" if lines else "Your answer"
    return wrong(f"{place} raised {summary(error)}.", *error_hints(error))
