"""The options of `lossbook homework`."""

import argparse
from pathlib import Path

EXAMPLES = "an exercise (4.2), a range (9.1-9.3), a chapter (4), lecture 3 or a notebook (my.ipynb)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to its parser."""
    parser.add_argument("exercises", nargs="+", metavar="WHAT", help=EXAMPLES)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR", help="the course's folder"
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw new numbers, where an exercise can"
    )
    parser.add_argument("--name", help="the files' name (default: sheet1, then sheet2, ...)")
    parser.add_argument("--title", help="the heading of the sheet")
    parser.add_argument("--hints", action="store_true", help="include the book's hints")
