"""What makes the site read as a book: a Sphinx extension, described in docs/site.md."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from lossbook.publishing.reading import reference, search
from lossbook.publishing.reading.formulas import typeset_formulas
from lossbook.publishing.reading.guides import LeaveOutGuides
from lossbook.publishing.reading.needed_code import mark_needed_code
from lossbook.publishing.reading.punctuation import KeepPunctuation

HERE = Path(__file__).parent
# The icons come from the theme's web font, a tenth the size of its script. Search is our own.
UNUSED_SCRIPTS = re.compile(
    r"<script[^>]*\b(fontawesome|searchtools|language_data|searchindex)\.js[^>]*></script>"
)


def add_folders(app: Sphinx, config: Any) -> None:
    """Take scripts and templates from the package, so that an older copy of the book has them."""
    config.html_static_path = [*config.html_static_path, str(HERE / "static")]
    config.templates_path = [*config.templates_path, str(HERE / "templates")]


def add_template_function(app: Sphinx, page: str, template: str, context: dict, _: Any) -> None:
    """Let `layout.html` drop the scripts that the theme puts on every page."""
    context["without_unused_scripts"] = lambda html: UNUSED_SCRIPTS.sub("", html)


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the parts."""
    app.connect("config-inited", add_folders, priority=900)
    app.connect("html-page-context", add_template_function)
    app.add_css_file("reading.css", priority=900)
    app.add_js_file("controls.js")
    app.add_js_file("fit.js")

    app.connect("doctree-read", mark_needed_code, priority=800)

    app.connect("doctree-read", search.collect_sections, priority=800)
    app.connect("build-finished", search.write_index)

    app.connect("autodoc-process-docstring", typeset_formulas)
    app.connect("doctree-read", reference.collect_uses, priority=800)
    app.connect("doctree-read", reference.collect_entries, priority=800)
    app.connect("env-updated", reference.pages_with_entries)
    app.add_post_transform(reference.LinkReference)
    app.add_post_transform(LeaveOutGuides)
    app.add_post_transform(KeepPunctuation)
    return {"parallel_read_safe": True}
