"""A reader saves a chapter and the package from a site that was opened as a file."""

from zipfile import ZipFile

import nbformat
from site_pages import CHAPTER_9, SITE


def test_the_download_button_and_the_links_at_the_foot_save_files(visit):
    page = visit((SITE / CHAPTER_9).as_uri())

    def save(link):
        with page.expect_download() as download:
            link.click()
        return download.value

    page.get_by_label("Download this page").hover()
    for link in (
        page.locator(".btn-download-source-button"),
        page.get_by_role("link", name="Download this notebook"),
    ):
        notebook = save(link)
        assert notebook.suggested_filename == "09-l1-selects.ipynb"
        assert "%pip install" in nbformat.read(notebook.path(), 4).cells[1].source

    offer = page.locator(".take-away")
    wheel = save(offer.get_by_role("link", name="the package"))
    assert offer.locator("kbd").first.inner_text().endswith(wheel.suggested_filename)
    with ZipFile(wheel.path()) as archive:
        assert "lossbook/cli.py" in archive.namelist()
