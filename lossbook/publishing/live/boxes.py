"""Replace the stored output of each answer cell with a box, or with where to check instead."""

import json
import re
from dataclasses import asdict
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from lossbook.publishing.cell_nodes import is_cell_part
from lossbook.publishing.live.cells import NOTEBOOK_ONLY, AnswerCell, answer_cell, imports_by_name

IN_THE_NOTEBOOK = (
    "To check your answer, put it in place of the <code>...</code> in this chapter's notebook, "
    "which <code>lossbook lab</code> opens."
)
NEEDS_MORE = "This exercise needs SciPy or scikit-learn, which this page cannot load."

# answers.js shows the form, where it can work.
FORM = """<form class="answer-box" data-cell="{cell}" hidden>
{given}<label for="{id}">{label}</label>
<textarea id="{id}" rows="1" spellcheck="false" autocapitalize="off" autocorrect="off"
 autocomplete="off"{attributes}>{starter}</textarea>
<div class="answer-actions"><button type="submit">Check</button>
<button type="button" hidden>Stop</button><progress aria-label="Loading Python" hidden></progress>
</div><output for="{id}" aria-live="polite"></output></form>"""


def is_live(app: Sphinx) -> bool:
    """Tell whether the site is built with --live."""
    return bool(app.config.lossbook_options.get("live"))


class AnswerBoxes(SphinxPostTransform):
    """Follow each answer cell with a way to have the answer marked."""

    # Before folded code is moved about.
    default_priority = 190
    formats = ("html",)

    def run(self, **_: Any) -> None:
        cells = [x for x in self.document.findall(nodes.container) if is_cell_part(x, "cell_code")]
        sources = [_source(cell) for cell in cells]
        imports = next((x for x in sources if re.search(r"(?m)^(from|import) lossbook", x)), "")
        for cell, source in zip(cells, sources, strict=True):
            if "tag_solution" in cell["classes"] or not (asked := answer_cell(source)):
                continue
            cell[:] = [part for part in cell.children if not is_cell_part(part, "cell_code_output")]
            note, form = IN_THE_NOTEBOOK, ""
            if is_live(self.app) and asked.number in NOTEBOOK_ONLY:
                note = f"{NEEDS_MORE} {note}"
            elif is_live(self.app):
                form = _form(asked, imports_by_name(imports))
            html = f'<p class="answer-elsewhere">{note}</p>{form}'
            cell["classes"].append("answer-cell")
            cell.parent.insert(cell.parent.index(cell) + 1, nodes.raw("", html, format="html"))


def _form(asked: AnswerCell, imports: dict[str, str]) -> str:
    label = "Your code" if asked.starter else "Your answer"
    prompt = f": <span>{escape(asked.prompt)}</span>" if asked.prompt else ""
    return FORM.format(
        cell=escape(json.dumps(asdict(asked) | {"imports": imports})),
        id=escape(f"answer-{asked.number.replace('.', '-')}"),
        given=f'<div class="answer-given">{escape(asked.given)}</div>' if asked.given else "",
        label=f"{label} to {escape(asked.number)}{prompt}",
        attributes=' wrap="off"' if asked.starter else ' enterkeyhint="go"',
        starter=escape(asked.starter),
    )


def _source(cell: nodes.container) -> str:
    return "".join(
        part.astext() for part in cell.children if is_cell_part(part, "cell_code_source")
    )
