"""What a reader or a lecturer takes away: chosen chapters, a PDF, a notebook, the package."""

from pathlib import Path

from sphinx.application import Sphinx

from lossbook.publishing.contents import pages
from lossbook.publishing.options import BuildOptions
from lossbook.publishing.takeaway import chapters, offers
from lossbook.publishing.takeaway.addresses import Addresses
from lossbook.publishing.takeaway.printed_exercises import DropBlanks, MoveSolutions
from lossbook.publishing.takeaway.solutions import refuse_leftovers, remove_solutions


def choose_pages(staged: Path, options: BuildOptions) -> None:
    """Before anything is run, refuse a bad address and cut `_toc.yml` to the chosen chapters."""
    Addresses.parse(options.repository, options.site_url)
    if options.chapters:
        chapters.keep_chapters(staged, options.chapters)


def prepare(staged: Path, options: BuildOptions) -> None:
    """Take the solutions out of the staged pages, if asked, so that Sphinx never sees them."""
    if not options.solutions:
        for page in pages(staged):
            remove_solutions(page)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension with Sphinx."""
    app.setup_extension(BuildOptions.__module__)
    # After Sphinx has numbered the sections.
    app.connect("env-get-updated", chapters.keep_numbers, priority=800)
    app.connect("doctree-read", chapters.announce_edition)
    app.connect("doctree-read", refuse_leftovers)
    for transform in (chapters.UnlinkAbsentPages, MoveSolutions, DropBlanks):
        app.add_post_transform(transform)
    app.connect("builder-inited", offers.add_assets)
    # After the theme has made its buttons.
    app.connect("html-page-context", offers.add_to_page, priority=600)
    app.connect("html-page-context", offers.write_download, priority=900)
    app.connect("build-finished", offers.add_wheel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
