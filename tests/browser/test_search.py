"""Search, for each kind of thing that people type."""

import json
import re

from playwright.sync_api import expect
from site_pages import SITE, parsed

SEARCH = (SITE / "search.html").as_uri()
# A query, and a pattern for the heading that must be among the first three.
QUERIES = {
    # Terms, other names and American spellings
    "cross entropy": r"^4\. ",
    "soft thresholding": r"^9\.3\.",
    "regularization": r"^7\.2\.",
    "ridge": r"^8\.",
    "sparsity": r"^9\.9\.",
    "log loss": r"^4\.[12 ]",
    # Abbreviations, and words run together or apart
    "BCE": r"^4\.2\.",
    "MSE": r"^1\.[1 ]",
    "GLM": r"^15\.2\.",
    "logsumexp": r"^4\.6\.",
    "over fitting": r"^7\.1\.",
    # Questions and slips
    "why does L1 give zeros": r"^9\.9\.",
    "which loss should I use": "^Choosing a loss",
    "hubber loss": r"^3\.1\.",
    "softmax temprature": r"^12\.3\.",
    # Names in code
    "l1_closed_form": "^l1_closed_form$",
    "lb.Huber()": "^Huber$",
    "fit": "^fit$",
    "ignore_index": "padding",
    # Numbers
    "9.3": r"^Exercise 9\.3 ",
    "section 4.6": r"^4\.6\.",
    "chapter 8": r"^8\. ",
    # Chinese, whole and in part
    "权重衰减": r"^8\.4\.",
    "损失": "损失",
    "正则": "L1|L2|损失",
}
FIRST_THREE = """(queries) => queries.map((query) =>
  search(query).found.slice(0, 3).map(({ number, title }) => number + title))"""


def test_the_right_section_is_among_the_first_three(visit):
    results = visit(SEARCH).evaluate(FIRST_THREE, list(QUERIES))
    missed = {
        query: headings
        for query, headings in zip(QUERIES, results, strict=True)
        if not any(re.search(QUERIES[query], heading) for heading in headings)
    }
    assert missed == {}


def test_the_page_says_when_it_has_mended_a_query_or_found_nothing(visit):
    page = visit(f"{SEARCH}?q=perplexty")
    expect(page.get_by_role("status")).to_contain_text("match “perplexity”")
    for query in ("qqq", "?!", "99.99"):
        page.goto(f"{SEARCH}?q={query}")
        expect(page.get_by_role("status")).to_contain_text(query)


def test_search_finds_a_chapter(visit):
    page = visit((SITE / "index.html").as_uri())
    page.wait_for_url("**/welcome.html")
    page.locator(".search-button__button:visible").first.click()
    field = page.locator("input[name=q]:visible")
    field.fill("Gaussian likelihood")
    field.press("Enter")
    page.wait_for_url("**/search.html*")
    page.locator("#search-results a[href*='01-squared-error']").first.click()
    expect(page.locator("article h1")).to_contain_text(re.compile("squared error", re.IGNORECASE))


def test_every_search_result_has_a_place_to_land():
    script = (SITE / "search-sections.js").read_text(encoding="utf-8")
    for section in json.loads(script[script.index("[") : script.index(";\n")]):
        page, _, anchor = section["address"].partition("#")
        assert parsed(SITE / page).find(id=anchor) if anchor else (SITE / page).is_file(), section


def test_a_query_stays_text(visit):
    page = visit(f"{SEARCH}?q=<b>qqq</b>")
    expect(page.get_by_role("status")).to_contain_text("<b>qqq</b>")
