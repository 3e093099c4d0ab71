"""The `lossbook` command."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from lossbook.publishing import BookError, live
from lossbook.publishing.build_folder import one_at_a_time, scratch_folder
from lossbook.publishing.contents import notebooks, required_extra
from lossbook.publishing.homework.arguments import add_arguments as add_homework_arguments
from lossbook.publishing.lab import lab_command, serve
from lossbook.publishing.options import BuildOptions, chapter_numbers
from lossbook.publishing.outputs import refresh_outputs
from lossbook.publishing.pdf import build_pdf, require_tex
from lossbook.publishing.site import build_site, stage
from lossbook.publishing.trust import trust_notebooks
from lossbook.publishing.working_copy import (
    FOLDER_NAME,
    SHIPPED_BOOK,
    find_or_copy_book,
    fresh_copy,
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A code page lacks most letters.
    parser = _parser()
    options, lab_options = parser.parse_known_args(arguments)
    if lab_options and options.command != "lab":
        parser.error(f"unrecognised arguments: {' '.join(lab_options)}")
    # Being told to stop should clear up as Ctrl+C does.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        match options.command:
            case "lab":
                return lab(lab_options)
            case "build":
                build(_build_options(options))
            case "outputs":
                outputs(options.notebooks)
            case "homework":
                homework(options)
            case "copy":
                fresh_copy(Path.cwd())
                print("To use it, run `lossbook lab` or `lossbook build` in that folder.")
    except (BookError, OSError) as error:
        print(f"lossbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    return 0


def build(options: BuildOptions) -> None:
    """Run every notebook and build the site, and the PDF if asked."""
    if options.pdf:
        require_tex()
    if options.live:
        live.download()
    root = find_or_copy_book(Path.cwd())
    with one_at_a_time(root, "build"), scratch_folder() as scratch:
        staged = stage(root, scratch, options)
        print(f"Open {build_site(root, staged, options).as_uri()}", flush=True)
        if options.pdf:
            print(f"Open {build_pdf(root, staged, options).as_uri()}")


def lab(options: Sequence[str]) -> int:
    """Run JupyterLab on the book until the reader stops it."""
    root = find_or_copy_book(Path.cwd())
    with one_at_a_time(root, "lab"):
        try:
            trust_notebooks(SHIPPED_BOOK)
        except BookError as error:  # The book can be read without.
            print(f"lossbook: {error}\nSliders show as still pictures until run.", file=sys.stderr)
        command = lab_command(root)
    return serve([*command, *options])


def outputs(paths: Sequence[Path]) -> None:
    """Refresh the stored outputs of some notebooks, or of all that need no extra."""
    if not paths:
        root = find_or_copy_book(Path.cwd())
        paths = [path for path in notebooks(root) if not required_extra(path)]
    refresh_outputs(paths)


def homework(options: argparse.Namespace) -> None:
    """Write a sheet of exercises."""
    from lossbook.publishing.homework import command  # Only this command need wait for sympy.

    command.run(options)


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pdf", action="store_true", help="build the PDF too (needs TeX)")
    add("--live", action="store_true", help="let readers answer on the page (needs npm)")
    add("--chapters", nargs="+", action="extend", metavar="N", help="only these, as in 1 4 7-10")
    add("--no-solutions", action="store_true", help="leave out the solutions")
    add("--repository", metavar="URL", help="the book's repository, for links to its source")
    add("--site-url", metavar="URL", help="the address at which the site will be published")


def _build_options(given: argparse.Namespace) -> BuildOptions:
    return BuildOptions(
        pdf=given.pdf,
        live=given.live,
        chapters=chapter_numbers(given.chapters) if given.chapters else (),
        solutions=not given.no_solutions,
        repository=given.repository,
        site_url=given.site_url,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lossbook",
        description="Build or open the book on loss functions and regularisation.",
        epilog=f"Outside a copy of the book, build, lab and outputs make one in ./{FOLDER_NAME}.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    _add_build_arguments(commands.add_parser("build", help="run the notebooks and build the site"))
    commands.add_parser(
        "lab",
        help="open the book in JupyterLab",
        description="Open the book in JupyterLab. Options such as --port=8890 are passed on to it.",
    )
    commands.add_parser("outputs", help="refresh the outputs stored in notebooks").add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="by default, every notebook of the book that needs no extra",
    )
    add_homework_arguments(
        commands.add_parser("homework", help="write a sheet of exercises, and its solutions")
    )
    commands.add_parser("copy", help="make a fresh copy of the book, beside any that you have")
    return parser
