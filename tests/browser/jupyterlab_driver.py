"""Start JupyterLab as `lossbook lab` does, and go through a notebook's slides."""

import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

from lossbook.publishing.contents import read_notebook

PANEL = ".jp-NotebookPanel:visible"

MEASURE_SLIDE = """() => {
  const cells = [...document.querySelectorAll(".jp-Deck .jp-Cell")];
  const shown = cells.filter((cell) => cell.matches(".jp-deck-mod-onscreen"));
  const screen = document.querySelector(".jp-Deck .jp-WindowedPanel-outer");
  const scrollers = shown.flatMap((cell) => [...cell.querySelectorAll("div, pre, .katex-display")]);
  return [
    cells.indexOf(shown[0]),
    screen.scrollHeight - screen.clientHeight,
    Math.max(0, ...scrollers.filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowX))
      .map((box) => box.scrollWidth - box.clientWidth)),
  ];
}"""
ACTIVE_CELL = """() => [...document.querySelectorAll(".jp-Deck .jp-Cell")]
  .findIndex((cell) => cell.matches(".jp-mod-active"))"""
ALL_RENDERED = """(count) => {
  const cells = [...document.querySelectorAll(".jp-Notebook .jp-Cell")];
  return cells.length === count && cells.every((cell) => cell.querySelector(
    cell.matches(".jp-MarkdownCell") ? ".myst" : ".cm-content, .jp-Placeholder"));
}"""


class Slide(NamedTuple):
    first_cell: int
    too_tall_by: int
    too_wide_by: int

    @property
    def overflows(self):
        # A glyph may overhang its box by a pixel or two.
        return self.too_tall_by > 0 or self.too_wide_by > 3


@contextmanager
def running_lab(command, folder):
    """Run `command` in `folder`, and yield a function from a notebook's path to its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--port-retries=0"]
    environment = os.environ | {"JUPYTER_TOKEN": token}
    with (folder / "lab.log").open("w") as log:
        server = subprocess.Popen(
            [*command, *options], cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        while "is running at" not in (folder / "lab.log").read_text():
            assert server.poll() is None, (folder / "lab.log").read_text()
            time.sleep(0.2)
        home = f"http://127.0.0.1:{port}"
        yield (
            lambda path: (
                f"{home}/lab/tree/{path}?reset&token={token}" if path else f"{home}/?token={token}"
            )
        )
    finally:
        server.terminate()
        server.wait()


def wait_until_rendered(page, path):
    page.wait_for_function(ALL_RENDERED, arg=len(read_notebook(path).cells), polling=200)
    page.wait_for_function(
        """() => [...document.querySelectorAll(".jp-RenderedLatex, .jp-RenderedHTML .math")]
          .every((output) => output.querySelector("mjx-container"))""",
        polling=200,
    )


def present(page, path):
    """Present the open notebook with the space bar, yielding each slide once it is complete."""
    cells = read_notebook(path).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    stops = [index for index, kind in enumerate(kinds) if kind != "skip"]
    wait_until_rendered(page, path)
    page.locator(f"{PANEL} [data-command='deck:toggle']").click()
    page.wait_for_selector(".jp-Deck .jp-deck-mod-onscreen")
    for following in [*stops[1:], None]:
        if following is None or kinds[following] in ("slide", "subslide"):
            page.evaluate("document.fonts.ready")
            yield Slide(*page.evaluate(MEASURE_SLIDE))
        if following is not None:
            page.keyboard.press("Space")
            page.wait_for_function(f"({ACTIVE_CELL})() === {following}")
    page.locator(".jp-deck-mod-stop").click()
