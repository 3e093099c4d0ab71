"""A lecturer's edition, and what a reader downloads from it."""

import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lossbook.cli import main
from lossbook.publishing import BookError, takeaway
from lossbook.publishing.execution import execute
from lossbook.publishing.options import BuildOptions, chapter_numbers
from lossbook.publishing.takeaway.addresses import Addresses
from lossbook.publishing.takeaway.printed_exercises import given_code
from lossbook.publishing.takeaway.wheel import wheel_name

ROOT = Path(__file__).parents[2]
SITE, REPOSITORY = "https://example.org/course", "https://github.com/example/course"
TOC = """format: jb-book
root: book/welcome
parts:
  - {caption: First, numbered: 2, chapters: [file: book/04-four]}
  - {caption: Second, numbered: 2, chapters: [%s file: book/09-last]}
"""
EXERCISE = ":::{exercise} A title\n:label: exercise-N-1\n:enumerator: N.1\n\nQuestionN?\n:::"
SOLUTION = ":::{solution} exercise-N-1\n:class: dropdown\n\nZebraN, as [above](#a-section).\n:::"
LINKS = "See [chapter 5](05-five.ipynb#a-section) and [nine](09-last.ipynb#a-section)."
BLANK = 'given = 7\nanswer = ...\nprint("Exercise N.1: not answered yet.")'


def write_book(root, toc):
    shutil.copytree(ROOT / "book/_static", root / "book/_static")
    shutil.copy(ROOT / "_config.yml", root)
    (root / "_toc.yml").write_text(toc)
    (root / "book/welcome.md").write_text("# Welcome")
    for name in ("04-four", "05-five", "09-last"):
        cells = [
            new_markdown_cell(f"# {name[3:].title()}\n\n{LINKS}\n\n## A section"),
            new_code_cell("1 / 0" if name == "05-five" else "print(6 * 7)"),
            new_markdown_cell(EXERCISE),
            new_code_cell(BLANK, outputs=[new_output("stream", text="N.1: not answered yet.")]),
            new_markdown_cell(SOLUTION),
            new_code_cell("zebracodeN = 1", metadata={"tags": ["solution", "hide-cell"]}),
        ]
        for cell in cells:
            cell.source = cell.source.replace("N", name[1])
        notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
        nbformat.write(notebook, root / f"book/{name}.ipynb")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Chapter 5 fails if it is run."""
    root = tmp_path_factory.mktemp("edition")
    write_book(root, TOC % "file: book/05-five,")
    addresses = ["--repository", f"{REPOSITORY}.git", "--site-url", f"{SITE}/"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert main(["build", "--chapters", "9,04", "--no-solutions", *addresses]) == 0
    return root / "_build/html"


@pytest.fixture(scope="module")
def tex(tmp_path_factory):
    """Here chapter 5 is cut from `_toc.yml` by hand."""
    root = tmp_path_factory.mktemp("printed")
    write_book(root, TOC % "")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    subprocess.run([*command, root, "-W", "--builder", "latex"], check=True)
    return (root / "_build/latex/lossbook.tex").read_text(encoding="utf-8")


def page(site, name):
    return BeautifulSoup((site / f"book/{name}.html").read_bytes(), "html.parser")


def test_chosen_chapters_keep_their_numbers(site):
    last = page(site, "09-last")
    assert [n.text.strip() for n in last.select("article .section-number")] == ["9.", "9.1."]
    assert {"4. Four", "9. Last"} <= {link.text.strip() for link in last.select("nav a")}
    assert not list(site.rglob("05-five*"))


def test_the_front_page_says_what_the_edition_holds(site, tex):
    note = page(site, "welcome").select_one("article .admonition").text
    assert "holds chapters 4 and 9 " in note and "without their solutions" in note
    assert "holds chapters 4 and 9 " in tex and "without their solutions" not in tex


def test_a_solution_that_cannot_be_removed_is_not_published(tmp_path, monkeypatch, capsys):
    write_book(tmp_path, "format: jb-book\nroot: book/welcome")
    gated = ":::{solution-start} exercise-N-1\n:::\n\nZebra\n\n:::{solution-end}\n:::"
    text = f"# Welcome\n\n{EXERCISE}\n\n{gated}".replace("N", "1")
    (tmp_path / "book/welcome.md").write_text(text)
    monkeypatch.chdir(tmp_path)
    assert main(["build", "--no-solutions"]) == 1
    assert "cannot remove the solution to exercise-1-1" in capsys.readouterr().err
    assert not (tmp_path / "_build/html").exists()


def test_a_link_to_an_absent_chapter_is_plain_text(site):
    paragraph = page(site, "04-four").select_one("article section p")
    assert paragraph.text == "See chapter 5 and nine."
    assert [link["href"] for link in paragraph.select("a")] == ["09-last.html#a-section"]


def test_no_file_of_the_site_holds_a_solution(site):
    def holding(word):
        files = [*site.glob("*.js"), *site.glob("book/*"), *site.glob("_sources/book/*")]
        return {file.name for file in files if word in file.read_bytes().lower()}

    assert holding(b"question4") >= {"04-four.html", "04-four.ipynb", "searchindex.js"}
    assert holding(b"zebra") == set()
    with ZipFile(site / wheel_name()) as wheel:
        chapter = wheel.read("lossbook/_book/book/regularisation/09-l1-selects.ipynb")
    assert b"{exercise}" in chapter
    assert b"{solution}" not in chapter and b"# Solution" not in chapter


def test_pip_installs_the_wheel_and_it_holds_the_book(site, tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path, site / wheel_name()], check=True)
    code = "from lossbook.publishing.working_copy import SHIPPED_BOOK; print(SHIPPED_BOOK)"
    shipped = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert Path(shipped.strip()).samefile(tmp_path / "lossbook/_book")
    assert (tmp_path / "lossbook/_book/_toc.yml").read_bytes() == (ROOT / "_toc.yml").read_bytes()


def test_a_page_gives_the_command_and_opens_in_colab(site):
    offer = page(site, "04-four").select_one(".take-away")
    assert offer.kbd.text == f"pip install {SITE}/{wheel_name()}"
    assert offer.find("a", string="Open in Colab")["href"] == (
        "https://colab.research.google.com/github/example/course/blob/lossbook-colab/"
        "book/04-four.ipynb"
    )
    assert REPOSITORY not in str(offer), "the source has the solutions"


def test_a_download_says_what_it_needs_and_runs(site):
    cells = execute(site / "_sources/book/04-four.ipynb").cells
    assert "needs Python 3.11 or newer and the package `lossbook`" in cells[0].source
    assert f"%pip install --quiet {SITE}/{wheel_name()}" in cells[1].source
    assert f"See chapter 5 and [nine]({SITE}/book/09-last.html#a-section)." in cells[2].source
    assert cells[3].outputs[0].text == "42\n"
    assert cells[4].source == "### Exercise 4.1. A title\n\nQuestion4?"


def test_the_pdf_has_its_solutions_at_the_back_with_links_both_ways(tex):
    order = [
        r"\setcounter{chapter}{3}",
        r"\seepage{Solution}{solved:exercise-4-1}",
        r"\label{asked:exercise-4-1}",
        r"\setcounter{chapter}{8}",
        "Question9",
        r"\chapter{Solutions to the exercises}",
        r"\seepage{Exercise}{asked:exercise-4-1}",
        r"\label{solved:exercise-4-1}",
        "Zebra4",
        "zebracode4",
        "Zebra9",
    ]
    assert sorted(order, key=tex.index) == order
    assert r"\detokenize{book/04-four:a-section}" in tex[tex.index("Zebra4") : tex.index("Zebra9")]
    assert "{given}" in tex and "{answer}" not in tex


def test_the_pdf_asks_for_room_above_a_heading_and_not_between_it_and_its_box(tex):
    before, after = tex.split(r"\section{Chapter 9: Last}")
    assert r"\needlines" in before[before.index("zebracode4") :]
    assert r"\needlines" not in after[: after.index("Zebra9")]


@pytest.mark.parametrize(
    ("cell", "kept"),
    [
        ('u = sp.Symbol("u")\nanswer = ...  # in u\ncheck("1.1", answer)', ""),
        ('def f(x):\n    return ...\n\n\ncheck("1.1", f)', ""),
        ('# Yours:\nanswer = [..., ...]\ncheck("1.1", answer)', ""),
        ('y = [1, 2]  # data\nanswer = ...\ncheck("1.1", answer)', "y = [1, 2]  # data"),
        ("def f(x):\n    y = x\n    return ...", "def f(x):\n    y = x\n    return ..."),
    ],
)
def test_the_pdf_keeps_only_what_an_answer_cell_gives(cell, kept):
    assert given_code(cell) == kept


def test_an_unknown_chapter_is_refused(tmp_path):
    write_book(tmp_path, TOC % "")
    with pytest.raises(BookError, match=r"no chapter 5\. Those in _toc\.yml are: 4, 9"):
        takeaway.choose_pages(tmp_path, BuildOptions(chapters=(4, 5)))


@pytest.mark.parametrize(
    "typed", ["4 7 8 9", "4,7,8,9", "04, 7-9", "9 7 - 8 4 4", "7–9 and 4", "4，7-9,"]
)
def test_chapters_as_people_type_them(typed):
    assert chapter_numbers(typed.split()) == chapter_numbers([typed]) == (4, 7, 8, 9)


@pytest.mark.parametrize("typed", ["9-7", "4.2", "7-", "tour", "", "1-99999999999"])
def test_chapters_that_mean_nothing_are_refused(typed):
    with pytest.raises(BookError, match=f"--chapters takes numbers .* not '{typed}'"):
        chapter_numbers([typed])


@pytest.mark.parametrize(
    "pasted",
    [
        "example/course",
        "github.com/example/course",
        "git@github.com:example/course.git",
        "ssh://git@github.com/example/course.git",
        "http://www.GitHub.com/example/course/",
        f"{REPOSITORY}/tree/main",
        f"{REPOSITORY}/blob/main/README.md",
        f" {REPOSITORY}?tab=readme-ov-file#readme ",
    ],
)
def test_a_repository_as_people_paste_it(pasted):
    assert Addresses.parse(pasted, None).repository == REPOSITORY


@pytest.mark.parametrize("end", [".git", "/-/tree/main", "/blob/main/README.md"])
def test_a_repository_on_another_host(end):
    assert Addresses.parse(f"{SITE}/book{end}", None).repository == f"{SITE}/book"


@pytest.mark.parametrize("pasted", ["https://github.com/example", "github.com/example", "a/$(b)"])
def test_what_is_no_repository_is_refused(pasted):
    with pytest.raises(BookError, match="--repository takes"):
        Addresses.parse(pasted, None)


def test_the_site_may_be_named_by_its_front_page_but_no_other():
    for front in ("index.html", "book/welcome.html"):
        assert Addresses.parse(None, f"{SITE}/{front}").site == SITE
    with pytest.raises(BookError, match="top of the site"):
        Addresses.parse(None, f"{SITE}/book/tour.html")


@pytest.mark.parametrize("address", ["example.org", "https://example.org/a b", f"{SITE}/$HOME"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(BookError, match="--site-url takes a web address"):
        Addresses.parse(None, address)


def test_links_need_the_addresses_that_they_lead_to():
    assert Addresses.parse(REPOSITORY, "").source("a b.md") == f"{REPOSITORY}/blob/HEAD/a%20b.md"
    assert Addresses.parse(None, SITE).source("a.md") == ""
    assert Addresses.parse(REPOSITORY, None).colab("a.ipynb") == ""
    assert Addresses.parse("https://example.org/a/b", SITE).colab("a.ipynb") == ""
