"""Adjustments to Sphinx for this book. `_config.yml` loads this module."""

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the adjustments."""
    return {"parallel_read_safe": True}
