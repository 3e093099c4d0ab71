"""Read an exercise's answer cell as what a box on the page needs."""

import ast
from dataclasses import dataclass

from lossbook.publishing.homework import code

# Marking these needs scikit-learn's diabetes data. tests/test_live.py keeps the list exact.
NOTEBOOK_ONLY = {"7.6", "7.8", "8.6", "10.4"}


@dataclass(frozen=True)
class AnswerCell:
    """A cell that ends with `check(number, name)`.

    If its last step is `name = ...  # prompt`, the reader gives that value alone, and `given` is
    the code before it. Otherwise the reader edits all of the code, which is `starter`.
    """

    number: str
    name: str
    given: str = ""
    prompt: str = ""
    starter: str = ""


def answer_cell(source: str) -> AnswerCell | None:
    """Return a cell's parts, if it leaves a blank for an answer to a numbered exercise."""
    try:
        check = code.last_check(source)
    except SyntaxError:  # such as a magic
        return None
    if not (check and code.has_blank(check.before)):
        return None
    match check.exercise, check.answer:
        case ast.Constant(str(number)), ast.Name(name):
            given, _, last = check.before.rpartition("\n")
            statement, _, prompt = last.partition("#")
            if statement.rstrip() == f"{name} = ...":
                return AnswerCell(number, name, given.rstrip(), prompt.strip())
            return AnswerCell(number, name, starter=check.before)
    return None


def imports_by_name(source: str) -> dict[str, str]:
    """Map each name that a chapter's import cell imports to a statement that imports it alone."""
    source = code.without_magics(source)
    names = sorted(code.bound_names(ast.parse(source)))
    return {name: line for name in names if (line := code.imports_of(source, [name]))}
