"""A reader's copy of the first release builds today, with their answers, and is left as it was."""

import io
import subprocess
from pathlib import Path
from zipfile import ZipFile

from lossbook.cli import main
from lossbook.publishing.contents import BOOK_FILES

ARCHIVE = ["git", "archive", "--format=zip", "887bcb1", *BOOK_FILES]


def test_an_edition_of_it_marks_the_answers_and_changes_no_file(tmp_path, monkeypatch):
    archive = subprocess.check_output(ARCHIVE, cwd=Path(__file__).parents[2])
    ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    chapter = tmp_path / "book/regression/01-squared-error.ipynb"
    # Exercise 1.1: the residuals are 1, -2, -2 and 4, so the RMSE is 5/2.
    chapter.write_bytes(chapter.read_bytes().replace(b"answer = ...", b"answer = 2.5", 1))
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    site = tmp_path / "_build/html"
    left_out = [site / "book/regression/02-absolute-error.html"]
    left_out += [site / "_sources/book/regression/02-absolute-error.ipynb"]
    own = site / "book/regression/my-notes.html"
    for file in [*left_out, own]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("Solution to Exercise 2.1")

    monkeypatch.chdir(tmp_path)
    assert main(["build", "--chapters", "1", "--no-solutions"]) == 0

    page = (site / "book/regression/01-squared-error.html").read_bytes()
    assert b"Exercise 1.1: correct" in page and b"Solution to" not in page
    assert b"in this chapter's notebook" in page and b"answers.js" not in page
    assert {file: file.read_bytes() for file in before} == before
    assert own.exists() and not any(file.exists() for file in left_out)
