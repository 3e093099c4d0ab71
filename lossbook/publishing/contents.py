"""The pages of the book, as `_toc.yml` lists them."""

from pathlib import Path

import nbformat
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from lossbook.publishing import BookError

# Everything that a copy of the book consists of.
BOOK_FILES = ("_config.yml", "_toc.yml", "book")


def pages(root: Path) -> list[Path]:
    """Return the source file of every page, in reading order."""
    try:
        site_map = parse_toc_yaml(root / "_toc.yml")
    except MalformedError as error:
        raise BookError(f"{root / '_toc.yml'} is malformed: {error}") from error
    return [_source_file(root, name) for name in site_map]


def notebooks(root: Path) -> list[Path]:
    """Return the pages that are notebooks."""
    return [page for page in pages(root) if page.suffix == ".ipynb"]


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read a notebook, naming the file if it is not one."""
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise BookError(f"{path} cannot be read as a notebook: {error}") from error


def required_extra(path: Path) -> str | None:
    """Return the optional set of packages that a notebook needs in order to run, if any."""
    return read_notebook(path).metadata.get("lossbook", {}).get("extra")


def _source_file(root: Path, name: str) -> Path:
    for path in (root / f"{name}.ipynb", root / f"{name}.md", root / name):
        if path.is_file():
            return path
    raise BookError(f"_toc.yml lists {name}, but {root} has no such .ipynb or .md file.")
