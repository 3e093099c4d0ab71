"""Run notebooks, each in a fresh kernel of the Python that is running this code."""

import asyncio
import importlib
import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode

from lossbook.publishing import BookError
from lossbook.publishing.cache import inputs
from lossbook.publishing.contents import read_notebook
from lossbook.publishing.environment import plain_environment

Result = TypeVar("Result")

CELL_TIMEOUT_SECONDS = 600
POLL_SECONDS = 0.1

# The notebooks share the cores between them, and one thread always adds in the same order.
ONE_BLAS_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
UTF8 = {"PYTHONUTF8": "1"}
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# By default Python spends a fifth of a chapter, and a third of Sphinx, looking for garbage, even
# as it exits. This binds no name, which would hide a notebook's missing import.
COLLECT_SELDOM = (
    "__import__('gc').set_threshold(200_000); "
    "__import__('atexit').register(__import__('gc').freeze) and None"
)
RECORD_INPUTS = f"__import__('runpy').run_path({inputs.__file__!a}, run_name='__main__') and None"


class Execute(Protocol):
    """Runs a notebook. Given a `log`, it lists there what the notebook read."""

    def __call__(self, path: Path, log: Path | None = None) -> NotebookNode: ...


class OnlyThisPython(KernelSpecManager):
    """With no folders to search for kernels, "python3" can only mean this interpreter."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def build_font_cache() -> None:
    """Let matplotlib do its first-run work here, so that no notebook prints a notice about it."""
    importlib.import_module("matplotlib.font_manager")


def execute(path: Path) -> NotebookNode:
    """Return the notebook at `path` with fresh outputs. The file is left as it is."""
    with _workers() as (pool, execute_one):
        return next(_results([pool.submit(execute_one, path)]))


def for_each_notebook(paths: Sequence[Path], job: Callable[[Path, Execute], str]) -> None:
    """Do `job` for each notebook, one a core, printing what it returns. Stop at a failure.

    `job` is given the path, and a function that does what `execute` does.
    """
    with _workers() as (pool, execute_one):

        def timed(path: Path) -> str:
            start = time.perf_counter()
            outcome = job(path, execute_one)
            return f"{path.name}: {outcome} ({time.perf_counter() - start:.0f} s)"

        outcomes = _results([pool.submit(timed, path) for path in paths])
        for count, outcome in enumerate(outcomes, start=1):
            print(f"[{count:2}/{len(paths)}] {outcome}", flush=True)


@contextmanager
def _workers() -> Iterator[tuple[ThreadPoolExecutor, Execute]]:
    """Yield threads to run notebooks in. Leaving, as Ctrl+C does, kills every kernel.

    Even one notebook needs a thread: in the main one, nbclient takes over Ctrl+C.
    """
    stop = threading.Event()
    with plain_environment() as environment:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        try:
            yield pool, partial(_execute, environment | ONE_BLAS_THREAD | UTF8, stop)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _results(futures: list[Future[Result]]) -> Iterator[Result]:
    pending = set(futures)
    while pending:
        # On Windows, Ctrl+C cannot end a wait that has no time limit.
        done, pending = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
        yield from (future.result() for future in done)


def _execute(
    environment: dict[str, str], stop: threading.Event, path: Path, log: Path | None = None
) -> NotebookNode:
    arguments = [f"--IPKernelApp.exec_lines={COLLECT_SELDOM}"]
    if log:
        environment = environment | {inputs.LOG_VARIABLE: str(log)}
        arguments.append(f"--IPKernelApp.exec_lines={RECORD_INPUTS}")
    notebook = read_notebook(path)
    started: list[NotebookNode] = []
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OnlyThisPython())
    client = NotebookClient(
        notebook,
        km=manager,
        extra_arguments=arguments,
        timeout=CELL_TIMEOUT_SECONDS,
        startup_timeout=CELL_TIMEOUT_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )

    async def run_until_stopped() -> None:
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        run = asyncio.create_task(
            client.async_execute(cwd=str(path.parent), env=environment, cleanup_kc=True, **quiet)
        )
        while not run.done():
            if stop.is_set() and manager.provisioner:
                await manager.provisioner.kill()
            await asyncio.wait([run], timeout=POLL_SECONDS)
        await run

    # With the default loop of Windows, ZeroMQ prints a warning.
    loop = ensure_event_loop(prefer_selector_loop=True)
    try:
        run_sync(run_until_stopped)()
    except (CellExecutionError, CellTimeoutError, RuntimeError) as error:
        raise BookError(_describe_failure(path, started, error)) from error
    finally:
        loop.close()
    return notebook


def _describe_failure(path: Path, started: list[NotebookNode], error: Exception) -> str:
    if not started:
        return f"Python did not start for {path}: {error}"
    cell = started[-1]
    tracebacks = [line for output in cell.outputs for line in output.get("traceback", [])]
    cause = TERMINAL_COLOUR.sub("", "\n".join(tracebacks)) or str(error)
    return f"{path} failed in code cell {len(started)}:\n\n{cell.source}\n\n{cause}"
