"""A second build does only what has changed, and gives what a first build would."""

import json
import os
import re
import shutil
import sys
import tempfile

import pytest
from nbformat.v4 import new_code_cell, new_output
from small_book import contents, write

from lossbook.cli import main
from lossbook.publishing.cache import pages
from lossbook.publishing.cache.inputs import PACKAGE
from lossbook.publishing.cache.results import Results
from lossbook.publishing.execution import for_each_notebook

READS_EVERYTHING = """import glob, os, pathlib
import numpy as np
import helper
import lossbook
np.loadtxt("da" + "ta.csv")
glob.glob("samples/*.txt")
pathlib.Path("optional" + ".txt").exists()
os.environ.get("COURSE")
pathlib.Path("written" + ".txt").write_text("made")
for_a_library_in_c = "table.h5"
print(6 * 7)"""


def run(path, folder):
    results = Results(folder)
    for_each_notebook([path], lambda path, execute: str(len(results.run(path, execute))))


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Give a notebook that has run once, and the folder that holds its results."""
    folder, kept = tmp_path_factory.mktemp("chapter"), tmp_path_factory.mktemp("kept")
    (folder / "samples").mkdir()
    for name in ("data.csv", "helper.py", "table.h5", "unread.csv"):
        (folder / name).write_text("1")
    path = write(folder / "page.ipynb", READS_EVERYTHING)
    run(path, kept)
    return path, kept


def recall(ran):
    path, kept = ran
    return Results(kept).recall(path)


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("data.csv", True),
        ("helper.py", True),
        ("table.h5", True),
        ("samples/new.txt", True),
        ("optional.txt", True),
        ("written.txt", True),
        ("numpy.py", True),
        ("unread.csv", False),
        ("another.ipynb", False),
    ],
)
def test_outputs_are_kept_until_a_file_that_they_depend_on_changes(ran, name, matters):
    file = ran[0].parent / name
    before = file.read_bytes() if file.exists() else None
    assert recall(ran)
    file.write_text("2")
    outdated = recall(ran) is None
    file.write_bytes(before) if before else file.unlink()
    assert outdated == matters


def test_only_the_modules_of_the_package_that_a_notebook_imports_are_its_inputs(ran):
    (record,) = ran[1].iterdir()
    names = {name for _, name, _ in json.loads(record.read_text())["inputs"]}
    assert {str(PACKAGE / "__init__.py"), str(PACKAGE / "losses/base.py")} <= names
    assert str(PACKAGE / "cli.py") not in names


def test_new_prose_keeps_the_outputs_and_new_code_does_not(ran):
    write(ran[0], READS_EVERYTHING + " + 1")
    assert recall(ran) is None
    write(ran[0], READS_EVERYTHING, text="# Reworded")
    prose, code = recall(ran).cells
    assert (prose.source, code.outputs[0].text, code.execution_count) == ("# Reworded", "42\n", 1)


@pytest.mark.parametrize("change", ["python", "version", "variable"])
def test_other_software_or_a_variable_outdates_the_outputs(ran, change, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    assert recall(ran)
    if change == "python":
        monkeypatch.setattr(sys, "version", "3.99")
    elif change == "version":
        (tmp_path / "numpy-99.0.dist-info").mkdir()
    else:
        monkeypatch.setenv("COURSE", "autumn")
    assert recall(ran) is None


@pytest.mark.parametrize(
    "source",
    [
        "import os; os.system('exit 0')",
        "from pathlib import Path; file = Path('da' + 'ta'); file.write_text(file.read_text() * 2)",
        "import warnings; warnings.warn('The disk is full.')",
    ],
    ids=["another program", "edited during the run", "a warning"],
)
def test_outputs_that_cannot_be_vouched_for_are_not_kept(tmp_path, source):
    (tmp_path / "data").write_text("1")
    path = write(tmp_path / "page.ipynb", source)
    run(path, tmp_path / "kept")
    assert recall((path, tmp_path / "kept")) is None


def test_outputs_are_kept_when_the_temporary_folder_has_two_names(tmp_path, monkeypatch):
    # On macOS /var is a link, and Windows may give a short name such as RUNNER~1.
    (tmp_path / "real").mkdir()
    try:
        (tmp_path / "alias").symlink_to(tmp_path / "real", target_is_directory=True)
    except OSError:
        pytest.skip("Windows lets only some users make links.")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "alias"))
    (tmp_path / "chapter").mkdir()
    path = write(tmp_path / "chapter/page.ipynb", "import matplotlib.pyplot")
    run(path, tmp_path / "kept")
    assert recall((path, tmp_path / "kept"))


def test_the_longest_notebook_starts_first(ran, tmp_path):
    small, large = write(tmp_path / "a.ipynb"), write(tmp_path / "b.ipynb", "1 + 1")
    assert Results(ran[1]).longest_first([ran[0], small, large]) == [large, small, ran[0]]


def picture(content):
    output = new_output("display_data", {"image/png": content, "text/plain": "Figure: A dot."})
    return new_code_cell("draw()", execution_count=1, outputs=[output])


def site(book):
    # Sphinx adds a checksum to the address of a style sheet only once that file is in place.
    files = contents(book / "_build/html")
    return {name: re.sub(rb"\?v=\w+", b"", content) for name, content in files.items()}


def test_a_rebuild_gives_the_site_that_a_first_build_gives(book, welcome, capsys):
    heavy, extra = book / "book/heavy.ipynb", {"extra": "frameworks"}
    (book / "_toc.yml").write_text((book / "_toc.yml").read_text() + "  - file: book/last\n")
    (book / "book/last.md").write_text("# Last\n\nSee [](target).")
    write(heavy, picture("AAAA"), text="# Old\n(target)=\n## Aardvark", lossbook=extra)
    assert main(["build"]) == 0
    last_read = book / "_build/.cache/pages/_build/.doctrees/book/last.doctree"
    os.utime(last_read, (1, 1))
    write(heavy, picture("BBBB"), text="# New\n(target)=\n## Zebra", lossbook=extra)
    capsys.readouterr()
    assert main(["build"]) == 0
    assert "Running" not in capsys.readouterr().out
    assert last_read.stat().st_mtime == 1
    rebuilt = site(book)
    shutil.rmtree(book / "_build")
    assert main(["build"]) == 0
    first = site(book)
    different = {name.name for name in first | rebuilt if first.get(name) != rebuilt.get(name)}
    assert different <= {"searchindex.js"}  # It keeps a word that is gone, with no page for it.

    write(heavy, text="# New", lossbook=extra)  # This breaks a link on a page that is not edited.
    for _ in range(2):
        assert main(["build"]) == 1
        assert "target" in capsys.readouterr().err
    assert site(book) == first


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("source/page.md", True),
        ("source/new.md", False),
        ("source/_config.yml", False),
        ("package/losses.py", False),
    ],
)
def test_sphinx_starts_afresh_unless_only_pages_were_edited(tmp_path, monkeypatch, name, kept):
    monkeypatch.setattr(pages, "PACKAGE", tmp_path / "package")
    for file in ("source/page.md", "source/_config.yml", "package/losses.py"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text("1")
    with pages.kept_source(tmp_path / "source", tmp_path / "kept") as source:
        source.with_name("built").touch()
    (tmp_path / name).write_text("2")
    with pages.kept_source(tmp_path / "source", tmp_path / "kept") as source:
        assert source.with_name("built").exists() == kept
        assert contents(source) == contents(tmp_path / "source")
