"""Show only the output of a code cell that is tagged "hide-input"."""

from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from lossbook.publishing.cell_nodes import is_cell_part

# book.css draws the summary as a small mark in the margin.
OPEN_FOLD = '<details class="folded-code"><summary title="Show or hide the code">Code</summary>'


class FoldCode(SphinxPostTransform):
    """Put folded code behind a control on the site, and leave it out of the PDF."""

    # Before MyST-NB, which would give each fold a bar of its own.
    default_priority = 198

    def run(self, **_: Any) -> None:
        for cell in list(filter(_is_folded, self.document.findall(nodes.container))):
            code = [part for part in cell.children if is_cell_part(part, "cell_code_source")]
            outputs = [part for part in cell.children if not is_cell_part(part, "cell_code_source")]
            following = cell.next_node(descend=False, siblings=True)
            del cell["hide_mode"]
            cell.clear()
            if self.app.builder.format != "html":
                cell += outputs
            elif not outputs and _is_folded(following):
                # A cell without output has no height, so its control would cover the next one.
                following[:0] = code
            else:
                cell += [_html(OPEN_FOLD), *code, _html("</details>"), *outputs]
            if not cell.children:
                cell.parent.remove(cell)


def _is_folded(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.container) and node.get("hide_mode") == "input"


def _html(source: str) -> nodes.raw:
    return nodes.raw("", source, format="html")
