"""An edition of chosen chapters, which keep their numbers."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join

from lossbook.publishing import BookError
from lossbook.publishing.contents import pages
from lossbook.publishing.markdown import chapter_number


def keep_chapters(root: Path, numbers: Collection[int]) -> None:
    """Cut `_toc.yml` to its front page and these chapters."""
    known = _numbers(pages(root))
    if unknown := [number for number in numbers if number not in known]:
        listed = ", ".join(map(str, known)) or "none"
        raise BookError(f"There is no chapter {unknown[0]}. Those in _toc.yml are: {listed}.")
    file = root / "_toc.yml"
    contents = yaml.safe_load(file.read_bytes())
    for part in contents.get("parts", [contents]):
        part["chapters"] = [
            entry
            for entry in part.get("chapters", [])
            if chapter_number(Path(entry.get("file", ""))) in numbers
        ]
    if "parts" in contents:
        contents["parts"] = [part for part in contents["parts"] if part["chapters"]]
    file.write_text(yaml.safe_dump(contents, sort_keys=False), encoding="utf-8")


def keep_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number a chapter as its file is numbered, wherever it stands in `_toc.yml`."""
    for page, sections in env.toc_secnumbers.items():
        if number := chapter_number(Path(page)):
            sections.update({name: (number, *old[1:]) for name, old in sections.items() if old})
            for node in (env.titles[page], *env.tocs[page].findall(nodes.reference)):
                if node.get("secnumber"):
                    node["secnumber"] = [number, *node["secnumber"][1:]]
    return []


def announce_edition(app: Sphinx, doctree: nodes.document) -> None:
    """Say on the front page what was left out, since its text describes the whole book."""
    front = doctree.next_node(nodes.section)
    if app.env.docname != app.config.root_doc or front is None:
        return
    kept = _numbers(map(Path, app.env.found_docs))
    sentences = []
    if kept and kept != _numbers(app.srcdir.rglob("*.ipynb")):
        *others, last = kept
        listed = f"s {', '.join(map(str, others))} and {last}" if others else f" {last}"
        sentences.append(
            f"This edition holds chapter{listed} of a longer book, whose numbers it keeps. "
            "The text still mentions the pages that were left out."
        )
    if not app.config.lossbook_options["solutions"]:
        sentences.append("The exercises come without their solutions.")
    if sentences:
        title, text = nodes.title(text="About this edition"), " ".join(sentences)
        front.insert(1, nodes.admonition("", title, nodes.paragraph(text=text), classes=["note"]))


def _numbers(files: Iterable[Path]) -> list[int]:
    return sorted(set(filter(None, map(chapter_number, files))))


class UnlinkAbsentPages(SphinxPostTransform):
    """Leave the text of a link to a page that `_toc.yml` omits. A link to no file still fails."""

    # Before MyST resolves the links.
    default_priority = 5

    def run(self, **_: Any) -> None:
        for link in list(self.document.findall(addnodes.pending_xref)):
            if link.get("refdomain") == "doc":
                page = link["reftarget"]
            elif link["reftype"] == "doc":
                page = docname_join(link["refdoc"], link["reftarget"])
            else:
                continue
            files = (self.env.srcdir / f"{page}{suffix}" for suffix in (".ipynb", ".md"))
            if page not in self.env.found_docs and any(file.is_file() for file in files):
                link.replace_self(nodes.inline("", "", *link[0].children))
