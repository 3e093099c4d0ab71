"""The reference page, and its links to and from the chapters."""

import importlib

import numpy as np
import pytest
from playwright.sync_api import expect
from site_pages import CHAPTERS, SITE, brightness, built, parsed

from lossbook.losses import CATALOGUE


def test_a_chapter_and_the_reference_lead_to_each_other(visit):
    page = visit(built(CHAPTERS[0]).as_uri(), theme="dark")
    page.locator(".cross-links").get_by_role("link", name="MSE", exact=True).first.click()
    signature = page.locator("dt:target")
    expect(signature).to_have_id("lossbook.MSE")
    assert np.median(brightness(signature)) < 0.25
    expect(page.locator("dt:target + dd mjx-container").first).to_be_visible()
    page.locator("dt:target + dd > .cross-links a").first.click()
    expect(page.locator("section:target")).to_contain_text("Verified MSE()")


def test_the_reference_says_where_each_loss_is_verified():
    reference = parsed(SITE / "book/appendices/reference.html")
    for name in {type(loss).__name__ for loss in CATALOGUE} | {"L1", "L2"}:
        assert reference.select(f"dt[id='lossbook.{name}'] + dd > .cross-links a"), name


@pytest.mark.parametrize("package", ["", ".linear", ".datasets", ".teaching"])
def test_the_reference_has_every_public_function_and_class(package):
    module = importlib.import_module(f"lossbook{package}")
    reference = parsed(SITE / "book/appendices/reference.html")
    public = [name for name in module.__all__ if callable(getattr(module, name))]
    assert [name for name in public if not reference.find(id=f"{module.__name__}.{name}")] == []


@pytest.mark.parametrize(
    ("name", "in_the_code"),
    [
        ("linear.fit", "fit("),
        ("linear.path", "path("),
        ("datasets.diabetes", "datasets.diabetes("),
        ("teaching.verify", "verify("),
        ("Penalty.prox", ".prox("),
    ],
)
def test_an_entry_leads_to_sections_whose_code_uses_it(name, in_the_code):
    reference = SITE / "book/appendices/reference.html"
    links = parsed(reference).select(f"dt[id='lossbook.{name}'] + dd > .cross-links a")
    assert links
    for link in links:
        page, _, anchor = link["href"].partition("#")
        chapter = parsed((reference.parent / page).resolve())
        assert in_the_code in (chapter.find(id=anchor) if anchor else chapter).text, link
