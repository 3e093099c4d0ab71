"""Answering on the page."""

import io
import json
import time
from pathlib import PurePosixPath
from urllib.parse import urlsplit
from zipfile import ZipFile

from bs4 import BeautifulSoup
from playwright.sync_api import expect
from site_pages import CHAPTER_9, SITE
from test_live import right_and_wrong

from lossbook.publishing.live.cells import NOTEBOOK_ONLY
from lossbook.teaching.answers import CHAPTERS
from lossbook.teaching.exercises import exercises_of

LASSO = [
    "def my_lasso(X, y, alpha):",
    "overlap, threshold = X.T @ y, alpha * len(y) / 2",
    "return (overlap - np.clip(overlap, -threshold, threshold)) / (X**2).sum(axis=0)",
]
ENDLESS = "def my_prices(*arguments):\n    while True: pass"
MARKUP = "</textarea><img src=x onerror=alert(1)>"
# What readers' browsers hold. Never change these: every later site must still show them.
STORED_BY_VERSION_1 = {
    "lossbook:answer:v1:9.5": "√(2α/H)",
    "lossbook:answer:v1:9.7": "def my_prices(w0, old, H, up, down):\n    return old",
}
VERDICTS = """async ([address, requests]) => {
  const worker = new Worker(address, { type: "module" });
  const verdicts = [];
  for (const request of requests) {
    worker.postMessage(request);
    verdicts.push(await new Promise((resolve, reject) => {
      worker.onerror = reject;
      worker.onmessage = ({ data }) => {
        if (data.kind === "marked") resolve(`${request.cell.number}: ${data.verdict}`);
        if (data.kind === "failed") reject(data.reason);
      };
    }));
  }
  return verdicts;
}"""


def field(page, number):
    return page.get_by_role("textbox", name=f"to {number}")


def box(page, number):
    return page.locator("form", has=field(page, number))


def check(page, number, text=None):
    if text is not None:
        field(page, number).fill(text)
    box(page, number).get_by_role("button", name="Check").click()
    return box(page, number).locator("output")


def verdict(output):
    return output.locator("strong").inner_text()


def next_editions_bundle(old, new):
    content = io.BytesIO()
    with ZipFile(SITE / "_static/live/marking.zip") as bundle, ZipFile(content, "w") as edited:
        for name in bundle.namelist():
            edited.writestr(name, bundle.read(name).replace(old, new))
    return content.getvalue()


def test_a_reader_answers_on_a_phone(visit, server):
    page = visit(server.site + CHAPTER_9, width=360)
    field(page, "9.1").fill("5/2, 0, -1/4")
    loaded = {PurePosixPath(urlsplit(x).path).name for x in server.requested if "/live/" in x}
    assert loaded == {"answers.css", "answers.js"}

    output = check(page, "9.1")
    expect(box(page, "9.1").get_by_role("progressbar")).to_be_visible()
    assert verdict(output) == "Exercise 9.1: correct."

    assert verdict(check(page, "9.3", "alpha / H")) == "Exercise 9.3: not right yet."
    field(page, "9.3").fill("sp.Max(w0 - alpha / H, 0)")
    page.keyboard.press("Enter")
    assert verdict(box(page, "9.3")) == "Exercise 9.3: correct."

    expect(field(page, "9.4")).to_have_value("def my_lasso(X, y, alpha):\n    return ...")
    field(page, "9.4").clear()
    page.keyboard.type("\n".join(LASSO))
    assert verdict(check(page, "9.4")) == "Exercise 9.4: correct."

    expect(check(page, "9.2", MARKUP)).to_contain_text("not right yet")
    expect(check(page, "9.6", f"print({MARKUP!r})\n0")).to_contain_text(MARKUP)
    expect(page.locator("form.answer-box img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    server.replaced["marking.zip"] = next_editions_bundle(b"Type your answer", b"Give your answer")
    reloaded = time.time()
    page.reload()
    expect(field(page, "9.2")).to_have_value(MARKUP)
    expect(field(page, "9.4")).to_have_value("\n    ".join(LASSO))

    # Python reuses what it compiled, unless the source has changed.
    expect(check(page, "9.2", "")).to_contain_text("Give your answer")
    is_reused = f"import os\nprint('reused', os.path.getmtime(sp.__cached__) < {reloaded})"
    expect(check(page, "9.2", is_reused)).to_contain_text("reused True")


def test_python_starts_again_after_a_failed_download_an_endless_loop_and_stop(visit, server):
    page = visit(server.site + CHAPTER_9)
    page.clock.install()
    server.replaced["pyodide.asm.wasm"] = None
    expect(check(page, "9.2", "6")).to_contain_text("Python could not run here")
    server.replaced.clear()

    output = check(page, "9.7", ENDLESS)
    expect(output).to_have_text("Checking…")
    page.clock.fast_forward(15_000)
    expect(output).to_contain_text("stopped after 15 seconds")

    expect(check(page, "9.7")).to_have_text("Checking…")
    waiting = check(page, "9.2")
    box(page, "9.7").get_by_role("button", name="Stop").click()
    expect(output).to_contain_text("Stopped.")
    assert verdict(waiting) == "Exercise 9.2: correct."


def test_answers_stored_by_the_first_version_are_shown(visit, server):
    page = visit(server.site + CHAPTER_9)
    page.evaluate("stored => Object.assign(localStorage, stored)", STORED_BY_VERSION_1)
    page.reload()
    for key, text in STORED_BY_VERSION_1.items():
        expect(field(page, key.rpartition(":")[2])).to_have_value(text)


def test_every_exercise_has_a_box_that_the_browsers_python_marks(visit, server):
    cells = [
        json.loads(form["data-cell"])
        for file in sorted(SITE.glob("book/*/[0-9]*.html"))
        for form in BeautifulSoup(file.read_bytes(), "html.parser").select("form.answer-box")
    ]
    numbers = {number for chapter in CHAPTERS for number in exercises_of(chapter)}
    assert {cell["number"] for cell in cells} == numbers - NOTEBOOK_ONLY

    requests, expected = [], []
    for cell in cells:
        right, wrong = right_and_wrong(cell["number"])
        requests += [{"cell": cell, "text": right[0]}, {"cell": cell, "text": wrong[0]}]
        expected += [f"{cell['number']}: correct", f"{cell['number']}: not right yet"]
    page = visit(f"{server.site}genindex.html")
    assert page.evaluate(VERDICTS, [f"{server.site}_static/live/worker.js", requests]) == expected


def test_from_a_file_the_page_says_how_to_check_in_the_notebook(visit):
    page = visit((SITE / CHAPTER_9).as_uri())
    expect(page.locator(".answer-elsewhere:visible")).to_have_count(len(exercises_of(9)))
    expect(page.locator(".answer-elsewhere").first).to_contain_text("in this chapter's notebook")
    expect(page.get_by_role("button", name="Check", exact=True)).to_have_count(0)
    assert "run the cell" not in page.content()


def test_an_exercise_that_the_page_cannot_mark_says_so(visit, server):
    number = min(NOTEBOOK_ONLY)
    chapter = next(SITE.glob(f"book/*/{number.partition('.')[0]:0>2}-*.html"))
    page = visit(server.site + chapter.relative_to(SITE).as_posix())
    expect(page.locator(".answer-elsewhere").first).to_contain_text("this page cannot load")
    expect(field(page, number)).to_have_count(0)
