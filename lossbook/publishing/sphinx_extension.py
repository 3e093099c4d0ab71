"""Adjustments to Sphinx for this book. `_config.yml` loads this module."""

import re
from typing import Any

from sphinx.application import Sphinx

from lossbook.publishing.print_layout import ArrangeChapters, FitToPage, PrintExercises


def keep_absolute_values(*event: Any) -> None:
    """Print the |w| of a docstring's prose as it stands: reST would take it for a substitution."""
    lines: list[str] = event[-1]
    in_example = False
    for number, line in enumerate(lines):
        in_example = bool(line.strip()) and (in_example or line.lstrip().startswith(">>>"))
        if not in_example:
            lines[number] = re.sub(r"(`+.*?`+|\\\|)|\|", lambda match: match[1] or r"\|", line)


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the adjustments."""
    # Sphinx loads MathJax only where it sees maths, and it does not look inside a cell's table.
    app.set_html_assets_policy("always")
    app.connect("autodoc-process-docstring", keep_absolute_values)
    app.add_post_transform(ArrangeChapters)
    app.add_post_transform(FitToPage)
    app.add_post_transform(PrintExercises)
    return {"parallel_read_safe": True}
