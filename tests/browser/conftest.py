"""Chromium, offline. These tests read `_build/html`, so run `lossbook build --live` first."""

import pytest
from jupyterlab_driver import launch_chromium
from playwright.sync_api import expect, sync_playwright
from web_server import serving

LOCAL = ("file:", "data:", "blob:", "http://127.0.0.1:")
PATIENCE_MILLISECONDS = 120_000


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def server():
    """A web server that publishes the site two folders down, at `server.site`."""
    with serving() as running:
        yield running


@pytest.fixture
def faults():
    """What went wrong in the browser. A test fails if anything is left here at its end."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, faults):
    """Open an address in a new window that records script errors and outside requests."""
    windows = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_window(address, *, width=1280, theme="light"):
        page = browser.new_page(viewport={"width": width, "height": 720}, color_scheme=theme)
        windows.append(page)
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.route(lambda url: not url.startswith(LOCAL), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on(
            "requestfailed",
            lambda request: (
                request.url.startswith("file:")
                and request.failure != "net::ERR_ABORTED"
                and faults.append(f"missing file: {request.url}")
            ),
        )
        page.goto(address)
        return page

    yield open_window
    for page in windows:
        page.close()
