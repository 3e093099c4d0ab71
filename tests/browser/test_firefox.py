"""A short pass in Firefox, through Mozilla's own driver: Playwright needs a patched build."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from site_pages import CHAPTER_9, SITE

CUT = """return [...document.querySelectorAll("div.math, article, html")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.textContent.slice(0, 80))"""


@pytest.fixture
def firefox(tmp_path):
    # On Debian, `firefox` is only a script that starts the other.
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "This test needs `firefox` on the PATH."
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    log = str(tmp_path / "firefox.log")
    browser = Marionette(bin=program, headless=True, port=0, prefs=downloads, gecko_log=log)
    try:
        browser.start_session()
        browser.timeout.implicit = 120
        browser.set_window_rect(width=500, height=800)  # the narrowest that it allows
        yield browser
    finally:
        browser.cleanup()


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def click(browser, selector):
    element = find(browser, selector)
    # At the top of the window, where Marionette would scroll it, the header lies over it.
    browser.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", [element]
    )
    element.click()


def wait_until(browser, condition):
    Wait(browser, timeout=120).until(lambda _: condition())


# One test, since Firefox takes longer to start than most of these steps.
def test_a_reader_searches_reads_answers_and_downloads(firefox, server, tmp_path):
    firefox.navigate(f"{server.site}search.html?q=why does L1 give zeros")
    click(firefox, "#search-results a[href*='09-l1-selects']")
    find(firefox, "article[aria-busy=false] mjx-container")
    assert firefox.execute_script(CUT) == []

    picture = find(firefox, ".lossbook-slider:has(input) img")
    before = picture.get_property("src")
    find(firefox, ".lossbook-slider input").send_keys(Keys.END)
    wait_until(firefox, lambda: picture.get_property("src") != before)

    for number, text, verdict in [("1", "5/2, 0, -1/4", "correct"), ("3", "α/H", "not right yet")]:
        box = f"form:has(#answer-9-{number})"
        find(firefox, f"{box} textarea").send_keys(text)
        click(firefox, f"{box} [type=submit]")
        assert find(firefox, f"{box} strong").text == f"Exercise 9.{number}: {verdict}."

    code = ".cell_input:not(.folded-code *, .solution *)"
    assert find(firefox, code).is_displayed()
    firefox.execute_script("scrollTo({top: 0, behavior: 'instant'})")
    find(firefox, ".code-switch").click()
    firefox.refresh()
    assert not find(firefox, code).is_displayed()
    assert find(firefox, "#answer-9-3").get_property("value") == "α/H"

    firefox.navigate((SITE / CHAPTER_9).as_uri())
    find(firefox, "article[aria-busy=false] mjx-container")
    assert "in this chapter's notebook" in find(firefox, ".answer-elsewhere").text
    click(firefox, ".solution > .admonition-title")
    wait_until(firefox, find(firefox, ".solution > section p, .solution > p + p").is_displayed)
    click(firefox, ".save-source")
    notebook = tmp_path / "09-l1-selects.ipynb"
    wait_until(firefox, lambda: notebook.is_file() and b"%pip install" in notebook.read_bytes())
