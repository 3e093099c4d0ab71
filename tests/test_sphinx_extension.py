"""What folds, stars, hints, links and a page's language become, on the site and in the PDF."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

EXERCISE = """:::{exercise} A title ★★☆
:label: exercise-1-1
:enumerator: 1.1

Why?

```{hint}
:class: dropdown

Look closely.
```
:::"""
SOLUTION = ":::{solution} exercise-1-1\n:class: dropdown\n\nBecause.\n:::"
TOC = "format: jb-book\nroot: index\nparts: [{numbered: true, chapters: [file: zh, file: en]}]"
REFERENCE = """# Welcome

```{eval-rst}
.. autofunction:: lossbook.linear.fit
.. autofunction:: lossbook.linear.path
.. autoclass:: lossbook.linear.Model
   :members: predict
.. autofunction:: lossbook.datasets.diabetes
.. autofunction:: lossbook.datasets.digits
.. autofunction:: lossbook.teaching.verify
```"""
IMPORTS = """%matplotlib inline
from lossbook import datasets
from lossbook.linear import fit as solve, path
from lossbook.teaching.verify import verify"""
QUESTIONS = {
    "1.2": "answer = ...",
    "1.3": "def mine(x):\n    return ...",
    "1.4": "def suspect(x):\n    return -x\n\nanswer = ...",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    shutil.copy(Path(__file__).parents[1] / "_config.yml", root)
    (root / "book/_static").mkdir(parents=True)
    (root / "_toc.yml").write_text(TOC)
    (root / "index.md").write_text(REFERENCE)
    fold = {"tags": ["hide-input"]}
    cells = [
        new_markdown_cell("# English"),
        new_code_cell("firstsecret", metadata=fold),
        new_code_cell("secondsecret", metadata=fold, outputs=[new_output("stream", text="result")]),
        new_markdown_cell(EXERCISE),
        new_markdown_cell(SOLUTION),
        new_code_cell("datasets.digits()", metadata={"tags": ["solution", "hide-cell"]}),
        new_code_cell(IMPORTS),
        new_markdown_cell("## Fitting\n\nWe `solve` for $w$, given `X`.\n\n### In detail"),
        new_code_cell("solve(*datasets.diabetes()).predict(X)\nos.path.join('digits')"),
        new_markdown_cell("## Checking"),
        new_code_cell("verify(solve(X))"),
    ]
    for number, source in QUESTIONS.items():
        question, solution = (
            new_markdown_cell(text.replace("1.1", number).replace("1-1", number.replace(".", "-")))
            for text in (EXERCISE, SOLUTION)
        )
        cells += [question, new_code_cell(source), solution]
    english = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    nbformat.write(english, root / "en.ipynb")
    chinese = new_notebook(cells=[new_markdown_cell("# 导览")], metadata={"lang": "zh-CN"})
    nbformat.write(chinese, root / "zh.ipynb")
    for builder in ("html", "latex"):
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
        subprocess.run([*command, root, "-W", "--builder", builder], check=True)
    return lambda name: (root / "_build" / name).read_text(encoding="utf-8")


def test_neighbouring_folds_share_a_control_and_the_output_stays_outside(built):
    (fold,) = BeautifulSoup(built("html/en.html"), "html.parser").select("article details")
    assert fold.text.split() == ["Code", "firstsecret", "secondsecret"]
    assert fold.find_next_sibling().text.strip() == "result"


def test_titles_on_the_site(built):
    page = BeautifulSoup(built("html/en.html"), "html.parser")
    assert page.select_one("#exercise-1-1 .difficulty")["aria-label"] == "Difficulty 2 of 3"
    assert page.select_one(".solution .admonition-title").contents == ["Solution to Exercise 1.1"]


def test_an_entry_leads_to_the_first_section_whose_code_uses_it(built):
    entries = BeautifulSoup(built("html/index.html"), "html.parser").select("dt[id]")
    found = {
        entry["id"].removeprefix("lossbook."): link["href"]
        for entry in entries
        for link in entry.find_next_sibling().select(":scope > .cross-links a")
    }
    # `path` is only imported, and `digits` is only in a solution.
    fitting = ("linear.fit", "linear.Model", "linear.Model.predict", "datasets.diabetes")
    expected = dict.fromkeys(fitting, "en.html#fitting") | {"teaching.verify": "en.html#checking"}
    assert found == expected


def test_prose_links_an_imported_name_and_keeps_a_comma_with_its_formula(built):
    prose = BeautifulSoup(built("html/en.html"), "html.parser").select_one("#fitting > p")
    assert [link["href"] for link in prose("a")] == ["index.html#lossbook.linear.fit"]
    assert prose.select_one(".unbroken").text == r"\(w\),"
    assert prose.text == r"We solve for \(w\), given X."


def test_hiding_the_code_spares_only_what_a_question_needs(built):
    page = BeautifulSoup(built("html/en.html"), "html.parser")
    assert [cell.text.strip() for cell in page.select(".cell.needs-code")] == [QUESTIONS["1.4"]]
    titles = page.select(".solution.needs-code > .admonition-title")
    assert [title.text.split()[-1] for title in titles] == ["1.3", "1.4"]


def test_the_pdf_has_the_output_stars_and_hint_but_not_the_folded_code(built):
    source = built("latex/lossbook.tex")
    assert "secret" not in source
    for part in ("result", r"(A title)\difficulty{★★☆}", r"\begin{hint}", "Look closely."):
        assert part in source


def test_a_language_holds_for_its_page_alone(built):
    assert 'lang="zh-CN"' in built("html/zh.html")
    assert 'lang="zh-CN"' not in built("html/en.html")
    order = [r"\chinesetext", r"\chapter{导览}", r"\englishtext", r"\chapter{English}"]
    assert sorted(order, key=built("latex/lossbook.tex").index) == order
