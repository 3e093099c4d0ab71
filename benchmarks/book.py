"""Time the import, each notebook alone, the whole build, rebuilds, and Jupyter Book's own build."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import nbformat

from benchmarks.timing import markdown
from lossbook.publishing.build_folder import scratch_folder
from lossbook.publishing.configuration import read_configuration, write_configuration
from lossbook.publishing.contents import notebooks, read_notebook, required_extra
from lossbook.publishing.execution import execute
from lossbook.publishing.site import MAIN
from lossbook.publishing.working_copy import copy_book

ROOT = Path(__file__).parents[1]


def import_milliseconds(module, after):
    code = (
        f"import time, {after}; start = time.perf_counter(); import {module};"
        "print(time.perf_counter() - start)"
    )
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    return f"{1e3 * statistics.median(runs):.0f} ms"


def timed(call, *arguments, **options):
    """Give the seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = call(*arguments, **options)
    return time.perf_counter() - start, result


def build(book, command=(sys.executable, "-m", "lossbook", "build")):
    seconds, result = timed(subprocess.run, command, cwd=book, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return seconds


def rebuild(book, chapter, kind, addition):
    """Add a line to a chapter's last cell of this kind, and time the next build."""
    path = book / chapter.relative_to(ROOT)
    notebook = read_notebook(path)
    [cell for cell in notebook.cells if cell.cell_type == kind][-1].source += addition
    nbformat.write(notebook, path)
    return build(book)


def stock_build(book):
    """Time Jupyter Book running the same notebooks itself, and making the same pages."""
    configuration = read_configuration(book)
    not_run = [path.name for path in notebooks(book) if required_extra(path)]
    configuration["execute"].update(execute_notebooks="force", timeout=-1, exclude_patterns=not_run)
    write_configuration(configuration, book)
    return build(book, [sys.executable, "-P", "-c", MAIN, "build", "--warningiserror", "."])


def builds(chapters):
    """Time builds of fresh copies of the book, so that the checkout's `_build` plays no part."""
    by_time = sorted(chapters, key=chapters.get)
    median, slowest = by_time[len(by_time) // 2], by_time[-1]
    with scratch_folder() as scratch:
        ours, stock = scratch / "ours", scratch / "stock"
        copy_book(ROOT, ours)
        copy_book(ROOT, stock)
        return {
            "`lossbook build`, the first time": build(ours),
            "After an edit to a chapter's prose": rebuild(ours, median, "markdown", "\n\nMore."),
            "After an edit to the median chapter's code": rebuild(ours, median, "code", "\npass"),
            "After an edit to the slowest chapter's code": rebuild(ours, slowest, "code", "\npass"),
            "Stock `jupyter-book build`, running the notebooks": stock_build(stock),
        }


def run():
    """Give tables of wall-clock times. A notebook's includes starting its kernel."""
    rows = [
        ["`import numpy`", import_milliseconds("numpy", after="sys")],
        ["`import lossbook`, after NumPy", import_milliseconds("lossbook", after="numpy")],
    ]
    chapters = {
        path: timed(execute, path)[0]
        for path in notebooks(ROOT)
        if path.name[0].isdigit() and not required_extra(path)
    }
    rows += [[path.stem, f"{taken:.1f} s"] for path, taken in chapters.items()]
    times = builds(chapters)
    full = next(iter(times.values()))
    shares = [[name, f"{taken:.1f} s", f"{taken / full:.2f}"] for name, taken in times.items()]
    tables = markdown(["What", "Time"], rows), markdown(["Build", "Time", "Ratio"], shares)
    return "\n\n".join(tables)
