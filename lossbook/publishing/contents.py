"""The pages of the book, as `_toc.yml` lists them."""

import json
from pathlib import Path
from textwrap import shorten

import nbformat
from sphinx_external_toc.parsing import parse_toc_yaml

from lossbook.publishing import BookError

# Everything that a copy of the book consists of.
BOOK_FILES = ("_config.yml", "_toc.yml", "book")


def pages(root: Path) -> list[Path]:
    """Return the source file of every page, in reading order."""
    try:
        site_map = parse_toc_yaml(root / "_toc.yml")
    except Exception as error:  # The parser raises whatever the malformed text leads it to.
        raise BookError(f"{root / '_toc.yml'} is malformed: {error}") from error
    return [_source_file(root, name) for name in site_map]


def notebooks(root: Path) -> list[Path]:
    """Return the pages that are notebooks."""
    return [page for page in pages(root) if page.suffix == ".ipynb"]


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read a notebook, naming the file if it is not one."""
    try:
        return parse_notebook(path.read_bytes(), path)
    except OSError as error:
        raise BookError(f"{path} cannot be read as a notebook: {error}") from error


def parse_notebook(content: bytes, path: Path) -> nbformat.NotebookNode:
    """Turn the bytes of the file at `path` into a valid notebook."""
    try:
        data = json.loads(content)
        if not isinstance(data, dict) or "nbformat" not in data:
            raise ValueError('it has no "nbformat" entry')
        if not isinstance(data.get("cells", []), list):
            raise ValueError('its "cells" entry is not a list')
        nbformat.validate(data, relax_add_props=True)
        return nbformat.convert(nbformat.reader.reads(json.dumps(data)), 4)
    except nbformat.ValidationError as error:
        cause = f"{shorten(error.message, 200)}, at {'/'.join(map(str, error.path)) or 'the top'}"
        raise BookError(f"{path} cannot be read as a notebook: {cause}") from error
    except Exception as error:  # nbformat, too, raises whatever the malformed text leads it to.
        raise BookError(f"{path} cannot be read as a notebook: {error}") from error


def code_cells(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """Return the cells that run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def required_extra(path: Path) -> str | None:
    """Return the optional set of packages that a notebook needs in order to run, if any."""
    settings = read_notebook(path).metadata.get("lossbook", {})
    if not isinstance(settings, dict):
        raise BookError(f'In {path}, the metadata "lossbook" should be like {{"extra": "name"}}.')
    return settings.get("extra")


def _source_file(root: Path, name: str) -> Path:
    if ".." in Path(name).parts or Path(name).anchor:
        raise BookError(f"_toc.yml lists {name}, but a page must lie inside {root}.")
    for path in (root / f"{name}.ipynb", root / f"{name}.md", root / name):
        if path.is_file():
            return path
    raise BookError(f"_toc.yml lists {name}, but {root} has no such .ipynb or .md file.")
