"""Turn the web site's pages into a printed book. `book.sty` defines the commands used here."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging, texescape

logger = logging.getLogger(__name__)

LONG_TABLE = 30  # rows
LONG_BOX = 16  # lines; a box may break after this many
LINE = 100  # characters
HEADING = 4  # lines


class ArrangeChapters(SphinxPostTransform):
    """Give the PDF the parts and chapter numbers of `_toc.yml`."""

    default_priority = 700
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        # Sphinx makes the first heading the book's title, so the welcome page moves down a level.
        book = nodes.section("", nodes.title(text=self.config.html_title))
        groups = [
            group
            for group in self.document.findall(nodes.compound)
            if "toctree-wrapper" in group["classes"]
        ]
        for group in groups:
            group.parent.remove(group)
        book += [latex(r"\unnumberedchapters"), _page_marker(self.config.root_doc)]
        book += self.document.children

        parts = self.config.external_site_map.root.subtrees
        for part, group in zip(parts, groups, strict=True):
            book += latex(r"\numberedchapters" if part.numbered else r"\unnumberedchapters")
            if part.caption:
                book += latex(rf"\part{{{texescape.escape(part.caption)}}}")
            for page in list(group.findall(addnodes.start_of_file)):
                if number := self.env.toc_secnumbers.get(page["docname"], {}).get(""):
                    book += latex(rf"\setcounter{{chapter}}{{{number[0] - 1}}}")
                book += [*page_opening(self.env, page["docname"]), page]
        self.document.children = []
        self.document += book


class FitToPage(SphinxPostTransform):
    """Centre the figures, let a wide formula shrink a little, and report what cannot be printed."""

    default_priority = 701
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for formula in list(self.document.findall(nodes.math_block)):
            if not formula.get("nowrap") and not formula.get("label"):
                formula.replace_self(latex(f"\\fittedformula{{{formula.astext().strip()}\n}}"))
        for image in self.document.findall(nodes.image):
            if not isinstance(image.parent, nodes.TextElement):
                image["align"] = "center"
        for table in self.document.findall(nodes.table):
            _size_columns(table)
        for block in self.document.findall(nodes.literal_block):
            if block.astext().startswith(("<IPython.", "<Figure size")):
                logger.warning("This output has no picture for the PDF.", location=block)


class PrintExercises(SphinxPostTransform):
    """Take hints and solutions' code out of inner boxes, and keep a short box on one page."""

    default_priority = 702
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        # TeX cannot break a page in a frame that is inside another.
        for hint in list(self.document.findall(nodes.hint)):
            if "dropdown" in hint["classes"]:
                hint.replace_self([latex(r"\begin{hint}"), *hint.children, latex(r"\end{hint}")])
        for part in reversed(list(self.document.findall(nodes.container))):
            if "tag_solution" in part["classes"] and isinstance(part.parent, nodes.Admonition):
                box = part.parent
                box.remove(part)
                box.parent.insert(box.parent.index(box) + 1, part)
        for box in list(self.document.findall(nodes.Admonition)):
            _keep_together(box)


def _keep_together(box: nodes.Element) -> None:
    """Ask for room for a box, and for any heading that stands straight above it."""
    # A guess will do: at worst the box breaks, or its page ends a little early.
    lines = 3 + sum(len(text.astext()) // LINE + 1.5 for text in box.findall(nodes.paragraph))
    lines += 3 * sum("fittedformula" in raw.astext() for raw in box.findall(nodes.raw))
    lines = min(lines, LONG_BOX)
    if isinstance(box.parent, nodes.section) and box.parent.index(box) == 1:
        box, lines = box.parent, lines + HEADING
    box.parent.insert(box.parent.index(box), latex(rf"\needlines{{{lines}}}"))


def _size_columns(table: nodes.table) -> None:
    """Give a long table's columns widths: Sphinx lets it span pages, but then wraps no text."""
    rows = list(table.findall(nodes.row))
    if len(rows) > LONG_TABLE:
        table["classes"] = [*set(table["classes"]) - {"colwidths-auto"}, "colwidths-given"]
        for number, column in enumerate(table.findall(nodes.colspec)):
            column["colwidth"] = 16 + sum(
                len(row[number].astext().encode()) for row in rows
            ) // len(rows)


def page_opening(env: BuildEnvironment, name: str) -> list[nodes.raw]:
    """Return what goes before any text of a page: its mark in the log, and its language."""
    chinese = env.metadata[name].get("lang", "en").startswith("zh")
    return [_page_marker(name), latex(r"\chinesetext" if chinese else r"\englishtext")]


def _page_marker(name: str) -> nodes.raw:
    """A line in LaTeX's log, from which a fault can be traced to its page."""
    return latex(rf"\typeout{{lossbook page: {name}}}")


def latex(source: str) -> nodes.raw:
    """Return a node that the PDF's source takes as it stands."""
    return nodes.raw("", source, format="latex")
