"""The steps of `lossbook homework`, and what it tells the lecturer."""

import argparse
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import nbformat

from lossbook.publishing import BookError
from lossbook.publishing.homework.code import join
from lossbook.publishing.homework.course import Places, find_places, write_files
from lossbook.publishing.homework.notebooks import lecturers_copy, students_copy
from lossbook.publishing.homework.page import lecturers_page, students_page
from lossbook.publishing.homework.selection import select
from lossbook.publishing.homework.sheet import Sheet
from lossbook.publishing.homework.trial import missing_packages, try_out


def run(options: argparse.Namespace) -> None:
    """Write a sheet into the course's folder."""
    if options.seed is not None and options.seed < 0:
        raise BookError(f"The seed is a whole number, 0 or more, unlike {options.seed}.")
    places = find_places(options.output.expanduser(), options.name)
    selection = select(options.exercises, options.seed)
    title = options.title or next(iter(selection.titles), f"Homework: {places.name}")
    sheet = Sheet(
        name=places.name,
        title=" ".join(title.split()),
        questions=[q if options.hints else replace(q, hint="") for q in selection.questions],
        notes=join(*selection.notes),
        seed=options.seed,
    )
    source = lecturers_copy(sheet)
    print("Running the solutions", flush=True)
    try_out(sheet, source)
    texts = {
        places.source: nbformat.writes(source) + "\n",
        places.solutions: lecturers_page(sheet, source),
        places.students / f"{sheet.name}.ipynb": nbformat.writes(students_copy(source)) + "\n",
        places.students / f"{sheet.name}.html": students_page(sheet),
    }
    write_files(places, texts)
    print(_contents(sheet), _next_steps(places), sep="\n\n")


def _contents(sheet: Sheet) -> str:
    lines = []
    for position, question in enumerate(sheet.questions, start=1):
        if question.redrawn:
            line = f"{question.book_number}, redrawn with new numbers"
        elif question.book_number:
            line = f"{question.book_number}, whose answer is published in the book"
        else:
            line = "your own"
        by_hand = "" if question.answer_name else " (marked by hand)"
        lines.append(f"Question {position}: {line}{by_hand}")
        if missing := missing_packages(question):
            extra = " (the book's 'frameworks' extra)" if question.book_number else ""
            lines.append(f"  Its solution was not run: it needs {', '.join(missing)}{extra}.")
    return "\n".join(lines)


def _next_steps(places: Places) -> str:
    name = places.name
    install = "" if find_spec("nbgrader") else "  pip install nbgrader\n"
    return (
        f"Hand out the notebook and the page in {places.students}\n"
        f"Keep to yourself {places.source} and {places.solutions}\n\n"
        f"To mark, save each notebook as {Path('submitted', 'STUDENT', name, f'{name}.ipynb')} "
        f"in {places.course}.\nThese commands, given there, run the students' code and write "
        f"grades.csv:\n{install}"
        f"  nbgrader generate_assignment {name}\n  nbgrader autograde {name}\n  nbgrader export"
    )
