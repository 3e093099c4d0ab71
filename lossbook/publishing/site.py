"""Build the web site: run the notebooks into a staging folder, then run Jupyter Book on that."""

import glob
import re
import subprocess
import sys
from pathlib import Path

import nbformat

from lossbook.publishing import BookError, takeaway
from lossbook.publishing.build_folder import cache_folder, publish
from lossbook.publishing.cache import incremental
from lossbook.publishing.cache.pages import kept_source
from lossbook.publishing.cache.results import Results
from lossbook.publishing.configuration import (
    configuration_faults,
    read_configuration,
    write_configuration,
)
from lossbook.publishing.contents import notebooks, pages, required_extra
from lossbook.publishing.environment import plain_environment
from lossbook.publishing.execution import (
    COLLECT_SELDOM,
    TERMINAL_COLOUR,
    UTF8,
    Execute,
    for_each_notebook,
)
from lossbook.publishing.options import BuildOptions
from lossbook.publishing.working_copy import copy_book

# Jupyter Book has no __main__, and its script may not be on the PATH.
MAIN = "from jupyter_book.cli.main import main; main()"
# Importing this package first spares Jupyter Book a slow import too.
JUPYTER_BOOK = [sys.executable, "-P", "-c", f"{COLLECT_SELDOM}; import {__package__}; {MAIN}"]
TRACEBACK = "Traceback (most recent call last):"


def stage(root: Path, scratch: Path, options: BuildOptions) -> Path:
    """Copy the book into `scratch` with up-to-date outputs, and return that copy."""
    configuration = read_configuration(root)
    settings = configuration["sphinx"]["config"]
    settings["extensions"][:0] = [BuildOptions.__module__, incremental.__name__]
    settings["lossbook_options"] = options.as_dict()
    pages(root)  # A fault in `_toc.yml` is reported in the reader's file, and not in the copy.
    staged = scratch / "source"
    copy_book(root, staged)
    write_configuration(configuration, staged)

    takeaway.choose_pages(staged, options)
    chosen = [root / path.relative_to(staged) for path in notebooks(staged)]
    extras = {path: required_extra(path) for path in chosen}
    for path, extra in extras.items():
        if extra:
            print(f"{path.name}: stored outputs, as it needs the '{extra}' extra", flush=True)
    _fill_outputs([path for path, extra in extras.items() if not extra], root, staged)
    takeaway.prepare(staged, options)
    publish(staged, root)
    return staged


def _fill_outputs(paths: list[Path], root: Path, staged: Path) -> None:
    """Stage each notebook with the outputs that it gives today, running it only if need be."""
    results = Results(cache_folder(root) / "results")
    ready: dict[Path, nbformat.NotebookNode] = {}
    waiting = set(paths)

    def run(path: Path, execute: Execute) -> str:
        ready[path] = results.run(path, execute)
        return "ran"

    # A notebook that runs may write a file that another reads, so the rest are checked again.
    while True:
        recalled = {path: kept for path in waiting if (kept := results.recall(path))}
        outdated = results.longest_first(sorted(waiting - recalled.keys()))
        if not outdated:
            break
        print(f"Running {len(outdated)} of {len(paths)} notebooks", flush=True)
        for_each_notebook(outdated, run)
        waiting = set(recalled)
    if recalled:
        print(f"Kept the outputs of {len(recalled)} of {len(paths)} notebooks", flush=True)
    for path, notebook in (ready | recalled).items():
        copy = staged / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, copy)


def build_site(root: Path, staged: Path, options: BuildOptions) -> Path:
    """Build `_build/html` from the staged book, and return its front page."""
    print("Building the pages", flush=True)
    # sphinx-external-toc takes its folder's name for a pattern, so "[draft]" would mislead it.
    folder = (
        staged.parent if glob.escape(root.as_posix()) != root.as_posix() else cache_folder(root)
    )
    with kept_source(staged, folder / "pages") as source:
        site = run_jupyter_book(root, source, builder="html")
    return publish(site, root) / "index.html"


def run_jupyter_book(root: Path, staged: Path, builder: str) -> Path:
    """Build beside the staged book with warnings as errors, and return the folder written."""
    scratch = staged.parent
    options = ["--warningiserror", "--keep-going", "--quiet", "--builder", builder]
    with plain_environment() as environment:
        result = subprocess.run(
            [*JUPYTER_BOOK, "build", str(staged), "--path-output", str(scratch), *options],
            cwd=scratch,
            env=environment | UTF8,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    if result.returncode:
        report = TERMINAL_COLOUR.sub("", result.stderr).replace(str(staged), str(root))
        raise BookError(f"The {builder} build failed:\n{_complaints(report, root)}")
    return scratch / "_build" / builder


def _complaints(report: str, root: Path) -> str:
    # Jupyter Book ends with a traceback of its own, which says only that Sphinx failed.
    complaints = report.split(TRACEBACK)[0].strip()
    if complaints and not re.search(r"(?m)^(Configuration|Extension|Theme) error:", complaints):
        return complaints
    # Sphinx never reached the pages.
    cause = complaints or configuration_faults(root) or report.strip().rpartition("\n")[2]
    return f"{cause}\nCheck {root / '_config.yml'}."
