"""Run the lecturer's copy before it is written, so that no sheet goes out that cannot be marked."""

import copy
from importlib.util import find_spec

import nbformat
from nbformat import NotebookNode

from lossbook.publishing import BookError
from lossbook.publishing.build_folder import scratch_folder
from lossbook.publishing.execution import execute
from lossbook.publishing.homework import code
from lossbook.publishing.homework.notebooks import cell_id
from lossbook.publishing.homework.sheet import Question, Sheet


def missing_packages(question: Question) -> list[str]:
    """Return the packages that a question or its solution imports and this Python lacks."""
    source = code.join(question.setup, question.starter, question.solution_code, question.test)
    return sorted(name for name in code.imported_packages(source) if find_spec(name) is None)


def try_out(sheet: Sheet, notebook: NotebookNode) -> None:
    """Store outputs in the lecturer's copy. Refuse it unless every solution earns its marks."""
    questions = {
        cell_id(position, role): question
        for position, question in enumerate(sheet.questions, start=1)
        for role in ("setup", "code", "test")
    }
    trial = copy.deepcopy(notebook)
    trial.cells = [
        cell
        for cell in trial.cells
        if cell.cell_type == "code"
        and not (cell.id in questions and missing_packages(questions[cell.id]))
    ]
    for cell in trial.cells:
        cell.metadata["tags"] = ["raises-exception"]
    # Like a student, this has the notebook and none of the files that lay beside it.
    with scratch_folder() as folder:
        path = folder / f"{sheet.name}.ipynb"
        nbformat.write(trial, path)
        ran = {cell.id: cell for cell in execute(path).cells}

    for cell in notebook.cells:
        if cell.id in ran:
            cell.outputs, cell.execution_count = ran[cell.id].outputs, ran[cell.id].execution_count
            if cell.id in questions and (fault := _fault(cell)):
                question = questions[cell.id]
                label = question.book_number or f"“{question.title}”"
                raise BookError(f"Exercise {label} fails on a sheet of its own. {fault}")


def _fault(cell: NotebookNode) -> str | None:
    is_test = cell.metadata.nbgrader.grade
    for output in cell.outputs:
        if output.output_type == "error":
            what = "Its solution earns no marks" if is_test else "Its code stops"
            return f"{what}: {output.ename}: {output.evalue}"
        if is_test and output.get("name") == "stderr":
            return f"nbgrader gives no marks if a check warns, as this does: {output.text}"
    return None
