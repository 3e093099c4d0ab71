"""Run notebooks, each in a fresh kernel of the Python that is running this code."""

import importlib
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from lossbook.publishing import BookError
from lossbook.publishing.contents import read_notebook

CELL_TIMEOUT_SECONDS = 600

# The notebooks share the cores between them, and one thread always adds in the same order.
ONE_BLAS_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
INLINE_FIGURES = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class OnlyThisPython(KernelSpecManager):
    """With no folders to search for kernels, "python3" can only mean this interpreter."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def build_font_cache() -> None:
    """Let matplotlib do its first-run work here, so that no notebook prints a notice about it."""
    importlib.import_module("matplotlib.font_manager")


def execute(path: Path) -> NotebookNode:
    """Return the notebook at `path` with fresh outputs. The file is left as it is."""
    notebook = read_notebook(path)
    started: list[NotebookNode] = []
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OnlyThisPython())
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_TIMEOUT_SECONDS,
        startup_timeout=CELL_TIMEOUT_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    try:
        client.execute(
            cwd=str(path.parent),
            env=os.environ | ONE_BLAS_THREAD | INLINE_FIGURES,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cleanup_kc=True,
        )
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise BookError(_describe_failure(path, started, error)) from error
    return notebook


def for_each_notebook(paths: Sequence[Path], job: Callable[[Path], str]) -> None:
    """Do `job` for each notebook, one a core, printing what it returns. Stop at a failure."""
    build_font_cache()

    def timed(path: Path) -> str:
        start = time.perf_counter()
        outcome = job(path)
        return f"{path.name}: {outcome} ({time.perf_counter() - start:.0f} s)"

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        finished = as_completed([pool.submit(timed, path) for path in paths])
        for count, future in enumerate(finished, start=1):
            print(f"[{count:2}/{len(paths)}] {future.result()}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _describe_failure(path: Path, started: list[NotebookNode], error: Exception) -> str:
    cell = started[-1]
    tracebacks = [line for output in cell.outputs for line in output.get("traceback", [])]
    cause = TERMINAL_COLOUR.sub("", "\n".join(tracebacks)) or str(error)
    return f"{path} failed in code cell {len(started)}:\n\n{cell.source}\n\n{cause}"
