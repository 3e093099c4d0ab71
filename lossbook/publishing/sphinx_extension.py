"""Adjustments to Sphinx for this book. `_config.yml` loads this module."""

from sphinx.application import Sphinx

from lossbook.publishing.print_layout import ArrangeChapters, FitToPage


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the adjustments."""
    # Sphinx loads MathJax only where it sees maths, and it does not look inside a cell's table.
    app.set_html_assets_policy("always")
    app.add_post_transform(ArrangeChapters)
    app.add_post_transform(FitToPage)
    return {"parallel_read_safe": True}
