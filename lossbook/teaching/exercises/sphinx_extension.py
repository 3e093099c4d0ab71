"""Show exercises in the built book as JupyterLab numbers them, each solution in a single fold."""

from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx_exercise.directive import ExerciseDirective
from sphinx_exercise.nodes import solution_node


class NumberedExercise(ExerciseDirective):
    """An exercise that takes ``:enumerator: 4.2``, without which JupyterLab calls it Exercise 2."""

    option_spec = ExerciseDirective.option_spec | {"enumerator": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        made = super().run()
        if "enumerator" in self.options:
            numbers = self.env.metadata[self.env.docname].setdefault("exercise_numbers", {})
            numbers[self.options["label"]] = tuple(map(int, self.options["enumerator"].split(".")))
        return made


def use_enumerators(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Replace Sphinx's own numbers, so that the page always shows the one that `check` takes."""
    for document, numbers in env.toc_fignumbers.items():
        numbers.get("exercise", {}).update(env.metadata[document].get("exercise_numbers", {}))
    return []


def fold_code_into_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Move the code cells tagged "solution" into the solution that they follow."""
    for solution in list(doctree.findall(solution_node)):
        for cell in list(solution.findall(include_self=False, descend=False, siblings=True)):
            metadata = cell.get("cell_metadata", {}) if isinstance(cell, nodes.Element) else {}
            if "solution" not in metadata.get("tags", ()):
                break
            cell.parent.remove(cell)
            # The solution's fold replaces the cell's own.
            cell.attributes.pop("hide_mode", None)
            cell["classes"].remove("tag_hide-cell")
            solution.append(cell)


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx_exercise")
    app.add_directive("exercise", NumberedExercise, override=True)
    app.connect("env-get-updated", use_enumerators, priority=900)
    app.connect("doctree-read", fold_code_into_solutions)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
