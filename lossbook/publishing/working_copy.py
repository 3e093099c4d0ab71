"""Find the book to work on: the one that the reader is in, or else a copy made for them."""

import itertools
import shutil
import tempfile
from pathlib import Path

from lossbook.publishing import BookError
from lossbook.publishing.contents import BOOK_FILES

FOLDER_NAME = "loss-book"

# A wheel carries the book inside the package; an editable install leaves it in the checkout.
_PACKAGE = Path(__file__).resolve().parents[1]
SHIPPED_BOOK = _PACKAGE / "_book" if (_PACKAGE / "_book").is_dir() else _PACKAGE.parent


def is_book(folder: Path) -> bool:
    """Tell whether a folder holds this book, and not just any Jupyter Book."""
    config = folder / "_config.yml"
    return (
        all((folder / name).exists() for name in BOOK_FILES)
        and b"lossbook.publishing" in config.read_bytes()
    )


def find_or_copy_book(here: Path) -> Path:
    """Return the book around `here`, or the copy under it, making that copy if there is none."""
    for folder in (here, *here.parents):
        if is_book(folder):
            return folder
    for number in itertools.count(1):
        folder = here / (FOLDER_NAME if number == 1 else f"{FOLDER_NAME}-{number}")
        if is_book(folder):
            print(f"Using your copy of the book in {folder}", flush=True)
            break
        if not folder.exists() and not folder.is_symlink():
            _copy_shipped_book(folder)
            print(f"Copied the book into {folder}", flush=True)
            break
    return folder


def copy_book(source: Path, destination: Path) -> None:
    """Copy the book's files into a folder that does not exist yet."""
    destination.mkdir(parents=True)
    hidden = shutil.ignore_patterns(".*", "__pycache__")
    for name in BOOK_FILES:
        # copyfile leaves permissions behind, so a read-only install gives editable files.
        if (source / name).is_dir():
            shutil.copytree(
                source / name, destination / name, ignore=hidden, copy_function=shutil.copyfile
            )
        else:
            shutil.copyfile(source / name, destination / name)


def _copy_shipped_book(folder: Path) -> None:
    try:
        # The folder appears whole or not at all, so an interrupted copy is never taken for a book.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / folder.name
            copy_book(SHIPPED_BOOK, draft)
            draft.rename(folder)
    except OSError as error:
        raise BookError(
            f"Cannot copy the book into {folder}: {error}\n"
            "Run the command from a folder that you can write to."
        ) from error
