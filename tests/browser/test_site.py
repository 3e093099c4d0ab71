"""The built site, as a reader meets it."""

from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import numpy as np
import pytest
from playwright.sync_api import expect
from site_pages import (
    CHAPTERS,
    DESKTOP,
    PAGES,
    PHONE,
    SITE,
    brightness,
    built,
    fitted,
    parsed,
    typeset,
)

from lossbook.publishing.contents import read_notebook
from lossbook.publishing.execution import execute

READ_ON_A_PHONE = ("tour", "01", "02", "04", "05", "07", "08", "09")
ON_THE_WORDS = {"x": 200, "y": 15}

UNFOLD = """() => {
  document.querySelectorAll("article details").forEach((box) => (box.open = true));
  document.querySelectorAll(".dropdown").forEach((box) => box.classList.remove("toggle-hidden"));
}"""
LAYOUT_FAULTS = r"""() => {
  const article = document.querySelector("article.bd-article");
  const faults = [];
  const report = (fault, node) => faults.push(`${fault}: ${node.textContent.trim().slice(0, 80)}`);
  for (const maths of article.querySelectorAll(".math")) {
    // MathJax prints a command that it does not know in red.
    const broken = maths.querySelector("mjx-merror, mjx-mtext[style*=red]");
    if (broken || !maths.querySelector("mjx-container")) report("unrendered maths", maths);
  }
  const symbols = (parts) =>
    [...parts].map((part) => part.textContent.replace(/[\s\u2061-\u2064]/g, "")).join("");
  for (const maths of article.querySelectorAll(".math.broken")) {
    const whole = maths.querySelectorAll(":scope > mjx-container mjx-assistive-mml");
    const pieces = maths.querySelectorAll(".broken-formula mjx-assistive-mml");
    if (symbols(whole) !== symbols(pieces)) report("changed by breaking", maths);
  }
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    const isProse = !text.parentElement.closest("pre, code, script, style, .math");
    if (isProse && /\$.+\$|\$\$|\\[a-z]{2}|:::/.test(text.data)) report("raw markup", text);
  }
  for (const image of article.querySelectorAll("img")) {
    if (!image.alt || image.alt.includes("_images/")) report("no alt text", image.parentElement);
  }
  // The theme clips what sticks out of the column, so that is as bad as a page that scrolls.
  for (const box of [document.documentElement, article]) {
    if (box.scrollWidth > box.clientWidth + 1) report("sideways scroll", box);
  }
  for (const box of article.querySelectorAll("div, p, pre, table")) {
    if (box.scrollWidth <= box.clientWidth + 3) continue;
    const scrolls = /auto|scroll/.test(getComputedStyle(box).overflowX);
    const sign = getComputedStyle(box, "::after").content;
    if (scrolls && !sign.includes("scroll")) report("cut with no sign", box);
  }
  return faults;
}"""
FORBID_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied", "SecurityError"); },
});"""
CUT = """(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.textContent.slice(0, 80))"""


def each(paths):
    return pytest.mark.parametrize("source", paths, ids=lambda path: path.stem)


def sliders_in(source):
    return source.read_text(encoding="utf-8").count("<!--/lossbook-slider-->")


def check_layout(page, source):
    page.evaluate(UNFOLD)
    assert fitted(page).evaluate(LAYOUT_FAULTS) == []
    if source.stem.startswith(READ_ON_A_PHONE):
        assert page.locator("div.math").evaluate_all(CUT) == []
    if source.stem in ("glossary", "choosing-a-loss"):
        assert page.locator(".pst-scrollable-table-container").evaluate_all(CUT) == []


def check_sliders_move_by_keyboard_and_mouse(page, source):
    expect(page.locator(".lossbook-slider input")).to_have_count(sliders_in(source))
    for slider in page.locator(".lossbook-slider").all():
        control, figure = slider.locator("input"), slider.locator("img")
        control.press("Home")
        control.press("ArrowRight")
        expect(control).to_have_value("1")
        figure.evaluate("(image) => image.decode()")
        before = brightness(figure)
        box = control.bounding_box()
        control.click(position={"x": box["width"] - 2, "y": box["height"] / 2})
        expect(control).to_have_value(control.get_attribute("max"))
        figure.evaluate("(image) => image.decode()")
        assert not np.array_equal(brightness(figure), before), figure.get_attribute("alt")


def check_a_solution_and_a_hint_are_folded_and_open(page):
    solution = page.locator("div.solution:has(.cell_input)").first
    code = solution.locator("> .cell").first
    expect(code).to_have_css("opacity", "0")
    solution.locator("> .admonition-title").click(position=ON_THE_WORDS)
    expect(code).to_have_css("opacity", "1")
    expect(code).to_be_visible()

    hint = page.locator(".exercise .hint").first
    text = hint.locator("> p").last
    expect(text).to_be_hidden()
    hint.get_by_text("Hint", exact=True).click(position={"x": 10, "y": 10})
    expect(text).to_be_visible()


def check_folded_code_takes_no_room_and_opens(page):
    folds = page.locator(".folded-code")
    assert set(folds.evaluate_all("(folds) => folds.map((fold) => fold.offsetHeight)")) == {0}
    control, code = folds.first.locator("summary"), folds.first.locator(".cell_input").first
    expect(code).to_be_hidden()
    control.press("Enter")
    expect(code).to_be_visible()
    control.click()
    expect(code).to_be_hidden()


def check_outputs_are_legible_in_the_dark(page, source):
    assert np.median(brightness(page.locator("article h1"))) < 0.2
    figures = page.locator(".cell_output img:visible").all()
    assert figures or source is not CHAPTERS[0]
    for figure in figures:
        shades = brightness(figure)
        assert np.median(shades) > 0.5, "a figure's black labels need a light ground"
        assert shades.min() < 0.3
    for kind in ("table", "mjx-math", "pre"):
        for output in page.locator(f".cell_output {kind}:visible").all()[:1]:
            assert np.ptp(brightness(output)) > 0.5, kind


# Loading a page is the slow part, so each test makes several checks.
@each(PAGES)
def test_page_on_a_desktop_in_the_dark_theme(visit, source):
    page = typeset(visit(built(source).as_uri(), width=DESKTOP, theme="dark"))
    if source is CHAPTERS[0]:
        check_folded_code_takes_no_room_and_opens(page)
    if source in CHAPTERS:
        check_outputs_are_legible_in_the_dark(page, source)
        check_a_solution_and_a_hint_are_folded_and_open(page)
    check_layout(page, source)
    if source.suffix == ".ipynb":
        check_sliders_move_by_keyboard_and_mouse(page, source)


@each(PAGES)
def test_page_on_a_phone(visit, source):
    page = typeset(visit(built(source).as_uri(), width=PHONE))
    if source.suffix == ".ipynb" and '"hide-input"' in source.read_text(encoding="utf-8"):
        check_folded_code_takes_no_room_and_opens(page)
    check_layout(page, source)


def test_the_checks_see_faults(visit, faults):
    page = typeset(visit(built(PAGES[0]).as_uri(), width=PHONE))
    with page.expect_event("requestfailed"):
        page.locator("article.bd-article").evaluate(
            r"""(article) => article.insertAdjacentHTML("beforeend", `<span class="math">x</span>
            <pre>${"x".repeat(200)}</pre>
            <p style="width: 900px">$x$</p><img src="absent.png" onerror="undefinedName">`)"""
        )
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    kinds = {fault.partition(":")[0] for fault in page.evaluate(LAYOUT_FAULTS) + faults}
    faults.clear()
    assert kinds == {
        *("unrendered maths", "raw markup", "no alt text", "sideways scroll"),
        *("cut with no sign", "missing file", "script error"),
    }


def test_no_link_is_broken():
    broken = []
    for file in [*map(built, PAGES), SITE / "search.html", SITE / "genindex.html"]:
        for tag in parsed(file).select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if link.scheme:
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            # A link that leaves the site's folder would break under a sub-path.
            found = target.is_file() and target.is_relative_to(SITE.resolve())
            if not found or (link.fragment and not parsed(target).find(id=unquote(link.fragment))):
                broken.append(f"{file.name}: {link.geturl()}")
    assert broken == []


@each(CHAPTERS)
def test_chapter_has_the_number_in_its_file_name(source):
    number = parsed(built(source)).select_one("article h1 .section-number")
    assert number.text.strip() == f"{int(source.name[:2])}."


def test_there_are_ten_sliders():
    assert sum(map(sliders_in, PAGES)) >= 10


def test_one_switch_hides_all_code_and_is_remembered(visit):
    page = visit(built(CHAPTERS[8]).as_uri(), width=PHONE)
    code = page.locator(":is(.cell_input, .folded-code summary):not(.solution *):visible")
    outputs = page.locator(".cell_output:not(.needs-code *):visible")
    before = outputs.count()
    page.get_by_role("button", name="Hide code").click()
    assert (code.count(), outputs.count()) == (0, before)
    page.get_by_role("button", name="Show this exercise’s code").click()
    expect(code).to_contain_text("def reported_error")
    page.goto(built(CHAPTERS[1]).as_uri())
    assert code.count() == 0
    page.get_by_role("button", name="Show code").click()
    expect(code.first).to_be_visible()


def test_the_switch_keeps_its_place_and_the_menu_opens_though_storage_is_forbidden(visit, faults):
    page = visit("about:blank", width=PHONE)
    page.add_init_script(FORBID_STORAGE)
    page.goto(built(CHAPTERS[0]).as_uri())
    # Safari does not hold a place by itself, as Chromium tries to.
    typeset(page).add_style_tag(content="* { overflow-anchor: none }")
    heading = page.locator("#summary > h2")
    heading.evaluate("(heading) => heading.scrollIntoView({ behavior: 'instant' })")
    before = heading.bounding_box()["y"]
    for name in ("Hide code", "Show code"):
        page.get_by_role("button", name=name).dispatch_event("click")
        fitted(page)
        assert heading.bounding_box()["y"] == pytest.approx(before, abs=3), name
    page.locator(".primary-toggle:visible").click()
    expect(page.locator("dialog[open] .bd-docs-nav")).to_be_visible()
    # The theme's first line runs before any script of ours.
    faults.remove("script error: Access is denied")


def test_the_contents_drawer_closes_at_the_section_tapped(visit):
    page = typeset(visit(built(CHAPTERS[0]).as_uri(), width=PHONE))
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Summary").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()


def test_the_heaviest_chapter_weighs_under_3_mb(browser):
    def own_files(source):
        images = {built(source).parent / image["src"] for image in parsed(built(source))("img")}
        return [built(source), *(image for image in images if "_images" in image.parts)]

    heaviest = max(CHAPTERS, key=lambda path: sum(x.stat().st_size for x in own_files(path)))
    loaded = set()
    with browser.new_page() as page:
        page.on("request", lambda request: loaded.add(urlsplit(request.url)))
        page.goto(built(heaviest).as_uri())
        typeset(page)
    files = {Path(url2pathname(url.path)) for url in loaded if url.scheme == "file"}
    assert 1e6 < sum(file.stat().st_size for file in files) < 3e6


def test_the_menu_opens_on_a_phone(visit):
    page = visit(built(PAGES[0]).as_uri(), width=PHONE)
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav a[href*='01-squared-error']").click()
    page.wait_for_url("**/01-squared-error.html")


def test_under_a_sub_path_a_chapter_renders_and_its_notebook_downloads_and_runs(
    visit, faults, server, tmp_path
):
    page = visit(server.site)
    page.wait_for_url("**/welcome.html")
    page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
    page.locator(".bd-docs-nav a[href*='01-squared-error']").click()
    page.wait_for_url("**/01-squared-error.html")
    assert typeset(page).evaluate(LAYOUT_FAULTS) == []
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert file.name == CHAPTERS[0].name
    assert any(cell.get("outputs") for cell in execute(file).cells)


@each(CHAPTERS)
def test_the_download_has_the_chapters_code(source):
    def code(path):
        cells = read_notebook(path).cells
        return [cell.source.replace("@title ", "") for cell in cells if cell.cell_type == "code"]

    link = parsed(built(source)).select_one(".btn-download-source-button")["href"]
    install, *downloaded = code(built(source).parent / link)
    assert "pip install" in install
    assert downloaded == code(source)
