"""Sharing a list of tasks between the calling thread and a few helpers.

A whole call may take only 400 µs, to which `concurrent.futures` would add a quarter.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def limit() -> int:
    """Give the number of threads allowed by the processor and by OMP_NUM_THREADS."""
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Helpers:
    """Threads that sleep until there is a job."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.count = 0

    def hire(self, wanted: int) -> int:
        """Start threads until there are `wanted`, and give how many there are to use."""
        with suppress(RuntimeError):  # no thread can start while Python is exiting
            while self.count < wanted:
                threading.Thread(target=self._serve, name="lossbook", daemon=True).start()
                self.count += 1
        return min(self.count, wanted)

    def _serve(self) -> None:
        while True:
            self.jobs.get()()


@cache
def _helpers(process: int) -> _Helpers:
    """Give this process's helpers. A forked child has none of its parent's, so it gets its own."""
    return _Helpers()


def share_out(work: Callable[[Task], Result], tasks: list[Task], threads: int) -> list[Result]:
    """Call `work` on every task, and give the results in order, or raise the first error."""
    results: list[Any] = [None] * len(tasks)
    errors: dict[int, BaseException] = {}
    waiting, turn = iter(range(len(tasks))), threading.Lock()

    def take_tasks() -> None:
        while not errors:
            with turn:
                number = next(waiting, None)
            if number is None:
                return
            try:
                results[number] = work(tasks[number])
            except BaseException as error:
                errors[number] = error

    def assist(busy: threading.Lock) -> None:
        if busy.acquire(blocking=False):
            take_tasks()
            busy.release()

    helpers = _helpers(os.getpid())
    locks = [threading.Lock() for _ in range(helpers.hire(min(threads, len(tasks)) - 1))]
    for busy in locks:
        # The context carries NumPy's settings for overflow and the like.
        helpers.jobs.put(partial(copy_context().run, assist, busy))
    take_tasks()
    for busy in locks:
        busy.acquire()  # waits for a helper that has begun, and turns away one that has not
    try:
        if errors:
            raise errors[min(errors)]
        return results
    finally:
        errors.clear()  # a traceback would keep its task's arrays alive
