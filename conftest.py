"""What pytest collects, and what nbval compares."""

import os

import matplotlib
from nbval.plugin import IPyNbCell, IPyNbFile

from lossbook.publishing.contents import required_extra
from lossbook.publishing.execution import ONE_BLAS_THREAD, build_font_cache

# These need Chromium, the `frameworks` extra and git's history. Name one to run it.
collect_ignore = ["tests/browser", "tests/frameworks", "tests/released"]
# The doctest collector would import every conftest.py under one name.
collect_ignore_glob = ["*/conftest.py"]

# Drawings differ between matplotlib versions, so the chapters print the numbers behind them.
# nbval leaves PNG out by itself; a slider is a drawing inside HTML.
SLIDER = r'(?s)<div class="lossbook-slider.*?<!--/lossbook-slider-->'


def pytest_configure(config):
    os.environ.update(ONE_BLAS_THREAD)
    matplotlib.use("agg")  # On a desktop, each figure would otherwise make a window.
    if config.option.nbval:
        os.environ.pop("MPLBACKEND", None)  # It would keep figures out of the notebooks.
        build_font_cache()


def pytest_ignore_collect(collection_path):
    """Leave out a notebook that needs an extra, unless it is named on the command line."""
    if collection_path.suffix == ".ipynb" and required_extra(collection_path):
        return True
    return None


def pytest_collectstart(collector):
    if isinstance(collector, IPyNbFile):
        collector.sanitize_patterns[SLIDER] = "(slider)"


def pytest_itemcollected(item):
    # nbval compares nothing for a cell that has no execution count.
    if isinstance(item, IPyNbCell) and item.cell.execution_count is None:
        item.cell.execution_count = 0
