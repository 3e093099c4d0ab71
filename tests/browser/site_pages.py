"""The pages of the built site, and how to wait for one and look at it."""

import functools
import io
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image

from lossbook.publishing.contents import pages

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = pages(ROOT)
CHAPTERS = [path for path in PAGES if path.name[0].isdigit()]
CHAPTER_9 = "book/regularisation/09-l1-selects.html"
DESKTOP, PHONE = 1280, 360
TWO_FRAMES = """async () => {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}"""


def built(source):
    return SITE / source.relative_to(ROOT).with_suffix(".html")


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def typeset(page):
    page.wait_for_function("window.MathJax?.startup?.promise !== undefined")
    page.evaluate("async () => { await MathJax.startup.promise; await document.fonts.ready; }")
    return fitted(page)


def fitted(page):
    page.evaluate(TWO_FRAMES)
    page.wait_for_selector("article[aria-busy=false]")
    return page


def brightness(element):
    picture = Image.open(io.BytesIO(element.screenshot(animations="disabled")))
    return np.asarray(picture.convert("L")) / 255
