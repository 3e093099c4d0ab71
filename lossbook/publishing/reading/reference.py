"""Link the reference and the chapters, by what each chapter's code uses and its output verifies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from lossbook.publishing.cell_nodes import is_cell_part
from lossbook.publishing.reading import usage
from lossbook.publishing.reading.sections import anchor_of, numbered, section_of

VERIFIED = re.compile(r"^Verified (\w+)[(:]", re.MULTILINE)
NAME_IN_PROSE = re.compile(r"([\w.]+)(?:\(.*\))?")
# More sections than this are listed by their numbers alone.
MOST_TITLES = 3


def collect_uses(app: Sphinx, doctree: nodes.document) -> None:
    """Note the first section that verifies each name, and the first that uses it."""
    verified: dict[str, tuple[str, str]] = {}
    for output, names in _verifications(doctree):
        if section := section_of(output):
            verified = dict.fromkeys(names, _place(section)) | verified

    cells = defaultdict(list)
    imports: dict[str, Any] = {}
    for source in doctree.findall(lambda node: is_cell_part(node, "cell_code_source")):
        tree = usage.parse(source.astext())
        imports |= usage.imported(tree)
        if section := section_of(source):
            cells[_place(section)].append(tree)
    used: dict[str, tuple[str, str]] = {}
    for place, trees in cells.items():
        used = dict.fromkeys(usage.used(trees, imports), place) | used
    app.env.metadata[app.env.docname].update(verified=verified, used=used)

    # The prose may name what the page imports, or anything by its full name.
    package = usage.imported(usage.parse("import lossbook, lossbook as lb"))
    package |= usage.imported(usage.parse("from lossbook import datasets, linear, teaching"))
    for code in doctree.findall(nodes.literal):
        name = NAME_IN_PROSE.fullmatch(code.astext())
        if name and isinstance(code.parent, nodes.paragraph):
            code["names_object"] = usage.identity(usage.look_up(name[1], package | imports)) or ""


def collect_entries(app: Sphinx, doctree: nodes.document) -> None:
    """Note what each entry of a page describes, so that a rebuild need not import it again."""
    found = {}
    for name, entry in app.env.domaindata["py"]["objects"].items():
        is_here = entry.docname == app.env.docname and name.startswith("lossbook.")
        if not is_here or entry.aliased or entry.objtype == "module":
            continue
        owner, _, last = name.rpartition(".")
        if entry.objtype in ("method", "property", "attribute"):
            found[name] = f"{usage.identity(resolve_name(owner))}.{last}"
        elif identity := usage.identity(getattr(resolve_name(owner), last, None)):
            found[name] = identity
    app.env.metadata[app.env.docname]["identities"] = found


def pages_with_entries(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Have the reference written at every build, since its links depend on the other pages."""
    return sorted({entry.docname for entry in env.domaindata["py"]["objects"].values()})


class LinkReference(SphinxPostTransform):
    """Link each entry to the sections that verify or use it, and outputs and prose to entries."""

    default_priority = 400
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for entry in self.document.findall(addnodes.desc):
            for name in entry[0]["ids"][:1]:
                verified = self._places("verified", name)
                used = self._places("used", self._identities.get(name))
                used = [place for place in used if place[0] not in {x[0] for x in verified}]
                lines = {
                    "Verified in ": verified,
                    "Also used in " if verified else "Used in ": used,
                }
                entry[-1][1:1] = [
                    _line_of_links(opening, self._links_to(places))
                    for opening, places in lines.items()
                    if places
                ]
        for output, names in list(_verifications(self.document)):
            links = [self._entry(name, nodes.literal(text=name.split(".")[-1])) for name in names]
            if links := [link for link in links if link]:
                line = _line_of_links("In the reference: ", links)
                output.parent.insert(output.parent.index(output) + 1, line)
        names_of = {identity: name for name, identity in self._identities.items()}
        for code in list(self.document.findall(nodes.literal)):
            if name := names_of.get(code.get("names_object")):
                code.parent.replace(code, self._entry(name, code.deepcopy()))

    @cached_property
    def _identities(self) -> dict[str, str]:
        of_pages = (page.get("identities", {}) for page in self.env.metadata.values())
        return {name: identity for entries in of_pages for name, identity in entries.items()}

    def _entry(self, name: str, words: nodes.Node) -> nodes.reference | None:
        entry = self.env.domaindata["py"]["objects"].get(name)
        return entry and self._link(entry.docname, entry.node_id, words)

    def _places(self, how: str, name: str | None) -> list[tuple[str, str, str]]:
        """List the chapters' sections in order or, if there are none, those of other pages."""
        places = [
            (page, place[0], place[1])
            for page in sorted(self.env.found_docs)
            if (place := self.env.metadata[page].get(how, {}).get(name))
        ]
        numbers = {page: of_page.get("") for page, of_page in self.env.toc_secnumbers.items()}
        in_chapters = [place for place in places if numbers.get(place[0])]
        return sorted(in_chapters, key=lambda place: numbers[place[0]] or ()) or places

    def _links_to(self, places: list[tuple[str, str, str]]) -> list[nodes.reference]:
        links = []
        for page, anchor, title in places:
            words = title = numbered(self.env, page, anchor, title)
            if len(places) > MOST_TITLES:
                words = numbered(self.env, page, anchor, "").rstrip(". ") or title
            links.append(self._link(page, anchor.removeprefix("#"), nodes.Text(words), title))
        return links

    def _link(self, page: str, target: str, words: nodes.Node, title: str = "") -> nodes.reference:
        return make_refnode(self.app.builder, self.env.docname, page, target, words, title)


def _place(section: nodes.Element) -> tuple[str, str]:
    return anchor_of(section), section[0].astext()


def _verifications(doctree: nodes.document) -> Iterator[tuple[nodes.Element, list[str]]]:
    for block in doctree.findall(nodes.literal_block):
        if "output" in block["classes"] and (names := VERIFIED.findall(block.astext())):
            yield block, [f"lossbook.{name}" for name in dict.fromkeys(names)]


def _line_of_links(opening: str, links: list) -> nodes.paragraph:
    line = nodes.paragraph("", opening, links[0], classes=["cross-links"])
    for link in links[1:]:
        line += [nodes.Text(" · "), link]
    return line
