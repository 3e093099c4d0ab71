"""The `lossbook` command."""

import argparse
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from lossbook.publishing import BookError
from lossbook.publishing.contents import notebooks, required_extra
from lossbook.publishing.lab import lab_command, trust_notebooks
from lossbook.publishing.outputs import refresh_outputs
from lossbook.publishing.pdf import build_pdf, require_tex
from lossbook.publishing.site import build_site, stage
from lossbook.publishing.working_copy import FOLDER_NAME, SHIPPED_BOOK, find_or_copy_book


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = _parser()
    options, lab_options = parser.parse_known_args(arguments)
    if lab_options and options.command != "lab":
        parser.error(f"unrecognised arguments: {' '.join(lab_options)}")
    try:
        if options.command == "lab":
            return lab(lab_options)
        if options.command == "build":
            build(pdf=options.pdf)
        else:
            outputs(options.notebooks)
    except (BookError, OSError) as error:
        print(f"lossbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def build(*, pdf: bool) -> None:
    """Run every notebook and build the site, and the PDF if asked."""
    if pdf:
        require_tex()
    root = find_or_copy_book(Path.cwd())
    staged = stage(root)
    print(f"Open {build_site(root, staged).as_uri()}", flush=True)
    if pdf:
        print(f"Open {build_pdf(root, staged).as_uri()}")


def lab(options: Sequence[str]) -> int:
    """Run JupyterLab on the book until the reader stops it."""
    root = find_or_copy_book(Path.cwd())
    try:
        trust_notebooks(SHIPPED_BOOK)
    except BookError as error:  # JupyterLab may be just what the reader needs to mend it.
        print(f"lossbook: {error}\nSliders may show as still pictures until run.", file=sys.stderr)
    server = subprocess.Popen([*lab_command(root), *options])
    # Ctrl+C reaches JupyterLab too, which asks before it stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    return server.wait()


def outputs(paths: Sequence[Path]) -> None:
    """Refresh the stored outputs of some notebooks, or of all that need no extra."""
    if not paths:
        root = find_or_copy_book(Path.cwd())
        paths = [path for path in notebooks(root) if not required_extra(path)]
    refresh_outputs(paths)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lossbook",
        description="Build or open the book on loss functions and regularisation.",
        epilog=f"Outside a copy of the book, each command first makes one in ./{FOLDER_NAME}.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", help="run every notebook and build the site").add_argument(
        "--pdf", action="store_true", help="build the PDF too (needs TeX)"
    )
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
    return parser
