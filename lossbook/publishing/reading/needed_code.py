"""Mark what "Hide code" must leave: code that a question is about, and code that answers one."""

import ast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import is_exercise_node, solution_node

from lossbook.publishing.cell_nodes import is_cell_part
from lossbook.publishing.homework.code import has_blank
from lossbook.publishing.reading.usage import parse


def mark_needed_code(app: Sphinx, doctree: nodes.document) -> None:
    """Give the class "needs-code" to such cells and solutions."""
    for exercise in doctree.findall(is_exercise_node):
        is_about_code = False
        for part in exercise.findall(include_self=False, descend=False, siblings=True):
            if isinstance(part, solution_node) and is_about_code:
                part["classes"].append("needs-code")
            if not (isinstance(part, nodes.Element) and is_cell_part(part, "cell_code")):
                break
            cell = parse(part[0].astext())
            programs = [
                x for x in cell.body if isinstance(x, ast.FunctionDef | ast.ClassDef | ast.For)
            ]
            is_about_code |= bool(programs)
            # A cell with a blank, and no finished program, is only a place to answer.
            if not all(has_blank(ast.unparse(code)) for code in (cell, *programs)):
                part["classes"].append("needs-code")
