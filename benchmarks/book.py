"""Time the import, each notebook alone, and the whole build."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import markdown
from lossbook.publishing.contents import notebooks, required_extra
from lossbook.publishing.execution import execute

ROOT = Path(__file__).parents[1]


def import_milliseconds(module, after):
    code = (
        f"import time, {after}; start = time.perf_counter(); import {module};"
        "print(time.perf_counter() - start)"
    )
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    return f"{1e3 * statistics.median(runs):.0f} ms"


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return f"{time.perf_counter() - start:.1f} s"


def run():
    """Give a table of wall-clock times. A notebook's includes starting its kernel."""
    rows = [
        ["`import numpy`", import_milliseconds("numpy", after="sys")],
        ["`import lossbook`, after NumPy", import_milliseconds("lossbook", after="numpy")],
    ]
    for path in notebooks(ROOT):
        if path.name[0].isdigit() and not required_extra(path):
            rows.append([path.stem, seconds(execute, path)])
    build = [sys.executable, "-m", "lossbook", "build"]
    whole = seconds(subprocess.run, build, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return markdown(["What", "Time"], [*rows, ["`lossbook build`", whole]])
