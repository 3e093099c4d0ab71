"""The `lossbook` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from lossbook.publishing import BookError
from lossbook.publishing.contents import notebooks, required_extra
from lossbook.publishing.outputs import refresh_outputs
from lossbook.publishing.working_copy import find_or_copy_book


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="lossbook")
    commands = parser.add_subparsers(required=True)
    outputs = commands.add_parser("outputs")
    outputs.add_argument("notebooks", nargs="*", type=Path)
    options = parser.parse_args(arguments)
    try:
        refresh_outputs(
            options.notebooks
            or [p for p in notebooks(find_or_copy_book(Path.cwd())) if not required_extra(p)]
        )
    except BookError as error:
        print(f"lossbook: {error}", file=sys.stderr)
        return 1
    return 0
