"""Write the text of every section where `static/search.js` can read it, even from file://."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import is_exercise_node, solution_node

from lossbook.publishing.cell_nodes import is_cell_part
from lossbook.publishing.reading.sections import anchor_of, is_section, numbered

INDEX = "search-sections.js"
# A solution must not show in an excerpt.
LEFT_OUT = (solution_node, nodes.raw, nodes.comment)
MATHS = (nodes.math, nodes.math_block)
# Names in code that are no ordinary words, such as ignore_index, LogisticRegression and float16.
LONG_NAME = re.compile(r"\b[A-Za-z]{2,}(?:_[A-Za-z0-9]{2,}|[A-Z][a-z]|\d\d)\w*")
GLOSSARY_COLUMNS = ["English", "中文", "Meaning", "Chapter"]


def collect_sections(app: Sphinx, doctree: nodes.document) -> None:
    """Note the words of each section and exercise of a page, and each entry of the reference."""
    found = []
    numbers = app.env.metadata[app.env.docname].get("exercise_numbers", {})
    for part in filter(_is_result, doctree.findall(nodes.Element)):
        if is_section(part):
            anchor, title = anchor_of(part), _text([part[0]])
        elif is_exercise_node(part):
            number = ".".join(map(str, numbers.get(part["label"], ())))
            anchor, title = f"#{part['ids'][0]}", f"Exercise {number} {_text(part[0][1:])}"
        else:
            anchor, title = f"#{part[0]['ids'][0]}", part[0]["fullname"]
        body = part.children[1:]
        terms = [x.astext() for x in _nodes(body) if isinstance(x.parent, nodes.strong)]
        code = " ".join(x.astext() for x in _nodes(body) if is_cell_part(x, "cell_code"))
        found.append(
            {
                "anchor": anchor,
                "title": title,
                "terms": " ; ".join(terms),
                "text": _text(body),
                "code": " ".join(dict.fromkeys(LONG_NAME.findall(code))),
            }
        )
    app.env.metadata[app.env.docname].update(sections=found, glossary=list(_glossary(doctree)))


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Write all the pages' sections as a script, since a browser will not fetch a local file."""
    if error or app.builder.format != "html":
        return
    env = app.env
    sections = [
        section
        | {
            "address": app.builder.get_target_uri(page) + section["anchor"],
            "number": numbered(env, page, section["anchor"], ""),
            "page": numbered(env, page, "", _text([env.titles[page]])),
        }
        for page in sorted(env.found_docs)
        for section in env.metadata[page].get("sections", [])
    ]
    glossary = [
        term | {"address": app.builder.get_target_uri(term["page"])}
        for page in sorted(env.found_docs)
        for term in env.metadata[page].get("glossary", [])
        if term["page"] in env.found_docs
    ]
    script = "".join(
        f"const {name} = {json.dumps(value, ensure_ascii=False)};\n"
        for name, value in (("SECTIONS", sections), ("GLOSSARY", glossary))
    )
    (Path(app.outdir) / INDEX).write_text(script, encoding="utf-8")


def _glossary(doctree: nodes.document) -> Iterator[dict[str, str]]:
    for table in doctree.findall(nodes.table):
        heading, *rows = table.findall(nodes.row)
        if [cell.astext() for cell in heading] != GLOSSARY_COLUMNS:
            continue
        for row in rows:
            if link := row[-1].next_node(addnodes.pending_xref):
                words = [cell.astext() for cell in row[:-1]]
                term = dict(zip(("english", "chinese", "meaning"), words, strict=True))
                yield term | {"page": link["reftarget"]}


def _nodes(parts: list[nodes.Node]) -> Iterator[nodes.Node]:
    for part in parts:
        if isinstance(part, LEFT_OUT) or _is_result(part):
            continue
        yield part
        if not (isinstance(part, MATHS) or is_cell_part(part, "cell_code")):
            yield from _nodes(part.children)


def _is_result(node: nodes.Node) -> bool:
    is_entry = isinstance(node, addnodes.desc) and bool(node[0]["ids"])
    return is_entry or is_section(node) or is_exercise_node(node)


def _text(parts: list[nodes.Node]) -> str:
    words = []
    for node in _nodes(parts):
        if isinstance(node, MATHS):
            # An excerpt is plain text: $w$ and $L_1$ can be read as that, and a fraction cannot.
            tex = node.astext()
            words.append(re.sub(r"[\\_]", "", tex) if re.fullmatch(r"\\?[\w .=+-]+", tex) else "…")
        elif isinstance(node, nodes.Text):
            words.append(node.astext())
        elif not isinstance(node, nodes.Inline):
            words.append(" ")
    return " ".join("".join(words).split())
