"""Take the solutions out of a page."""

import re
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx_exercise.nodes import solution_node

from lossbook.publishing.contents import read_notebook
from lossbook.publishing.markdown import DIRECTIVE

logger = logging.getLogger(__name__)


def remove_solutions(page: Path) -> None:
    """Rewrite a page without its `solution` directives and its cells tagged "solution"."""
    if page.suffix != ".ipynb":
        page.write_text(_without_solutions(page.read_text(encoding="utf-8")), encoding="utf-8")
        return
    notebook = read_notebook(page)
    kept = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _without_solutions(cell.source)
        if cell.source.strip() and "solution" not in cell.metadata.get("tags", ()):
            kept.append(cell)
    notebook.cells = kept
    nbformat.write(notebook, page)


def refuse_leftovers(app: Sphinx, doctree: nodes.document) -> None:
    """Fail an edition without solutions if Sphinx finds one that `remove_solutions` did not."""
    if not app.config.lossbook_options["solutions"]:
        for solution in doctree.findall(solution_node):
            logger.warning(
                f"--no-solutions cannot remove the solution to {solution['target_label']}. "
                "Write it as one `solution` directive that is not indented.",
                location=app.env.docname,
            )


def _without_solutions(text: str) -> str:
    def rewrite(directive: re.Match[str]) -> str:
        if directive["kind"] == "solution":
            return ""
        return directive[0].replace(directive["body"], _without_solutions(directive["body"]))

    return DIRECTIVE.sub(rewrite, text)
