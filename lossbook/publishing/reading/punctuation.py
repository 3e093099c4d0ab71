"""Keep a formula in the prose on the same line as the punctuation that follows it."""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

CLOSING = re.compile(r"[,.;:?!)’”，。；：？！、）]+")


class KeepPunctuation(SphinxPostTransform):
    """A browser may break a line after any formula, and so start the next with a comma."""

    default_priority = 450
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for formula in list(self.document.findall(nodes.math)):
            parent = formula.parent
            place = parent.index(formula)
            following = parent[place + 1] if place + 1 < len(parent) else None
            if isinstance(following, nodes.Text) and (marks := CLOSING.match(following)):
                together = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
                parent[place : place + 2] = [together, nodes.Text(following[marks.end() :])]
