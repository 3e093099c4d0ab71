"""Answer on the page: a box under each checked exercise, marked by Python in the browser."""

from pathlib import Path

from sphinx.application import Sphinx

from lossbook.publishing.live import runtime
from lossbook.publishing.live.boxes import AnswerBoxes, is_live
from lossbook.publishing.live.downloads import download

__all__ = ["download", "setup"]


def add_files(app: Sphinx) -> None:
    """Give every page the boxes' style and, in a live site, their script and all that it loads."""
    if app.builder.format != "html":
        return
    # Before any page is written, so that its links carry the files' checksums.
    runtime.install(Path(app.outdir) / "_static" / "live", live=is_live(app))
    app.add_css_file("live/answers.css")
    if is_live(app):
        app.add_js_file("live/answers.js", loading_method="defer")


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the answer boxes."""
    app.setup_extension("lossbook.publishing.options")
    app.add_post_transform(AnswerBoxes)
    app.connect("builder-inited", add_files)
    return {"parallel_read_safe": True}
