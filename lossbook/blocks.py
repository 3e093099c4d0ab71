"""Cutting arrays into blocks of samples that stay in cache, and running them on threads.

The cuts depend on the shape and type alone. So neither the memory layout nor the number of
threads can change a result.
"""

import math
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from lossbook.checks import Array

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

BLOCK_BYTES = 2**20  # with smaller blocks, threads mostly wait for the interpreter lock
SCRATCH_BYTES = 28_000_000  # for the temporary arrays of all threads together
BLOCKS_PER_THREAD = 2  # less work than this does not repay waking a thread
SHORT_ROW = 48

# Once glibc has freed an array this large, it reuses the memory of smaller ones. Until then it
# hands each block's temporaries back to the system, and fetching them again costs half as much
# again as the arithmetic. The pages are never touched.
np.empty(2**24, np.uint8)

Result = TypeVar("Result")


class Block(NamedTuple):
    """Consecutive samples: their index in the input, and their place among all samples."""

    selection: Any
    start: int
    stop: int


def cut(shape: tuple[int, ...], room: int) -> list[Block]:
    """Cut samples arranged in `shape` into blocks of at most `room` samples."""
    count = math.prod(shape)
    if count <= room:
        return [Block(..., 0, count)] if count else []
    axis = next(axis for axis in range(len(shape)) if math.prod(shape[axis + 1 :]) <= room)
    length, inner = shape[axis], math.prod(shape[axis + 1 :])
    pieces = math.ceil(length / (room // inner))
    blocks, start = [], 0
    for outer in np.ndindex(shape[:axis]):
        for piece in range(pieces):
            first, last = length * piece // pieces, length * (piece + 1) // pieces
            stop = start + (last - first) * inner
            blocks.append(Block((*outer, slice(first, last)), start, stop))
            start = stop
    return blocks


def read(array: Array, block: Block, sample_axes: int) -> Array:
    """Give a block of `array` with its samples along one axis."""
    part = array[block.selection]
    if sample_axes == 1:
        return part
    return part.reshape(-1, *array.shape[sample_axes:])


def arrange(samples: Array, dtype: Any) -> Array:
    """Convert a block to `dtype`, laid out so that NumPy's inner loops are long."""
    short_rows = samples.ndim == 2 and samples.shape[1] <= SHORT_ROW < len(samples)
    return np.asarray(samples, dtype, "F" if short_rows else "C")


def thread_limit() -> int:
    """Give the number of threads allowed by the processor and by OMP_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return int(asked) if asked.isdecimal() and int(asked) > 0 else cores or 1


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """Give this process's threads. A forked child has none of its parent's, so it gets its own."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

    return ThreadPoolExecutor(thread_name_prefix="lossbook")


# Formulas pass through log 0 and exp(-1000) on purpose. Only overflow is news: see `widening`.
_quiet = np.errstate(all="ignore", over="raise")


@_quiet
def run(
    work: Callable[[Block], Result], shape: tuple[int, ...], sample_bytes: int, temporaries: int
) -> list[Result]:
    """Call `work` on every block, and give the results in order, or raise the first error.

    `work` holds at most `temporaries` arrays of a block's size at once.
    """
    room = min(BLOCK_BYTES, SCRATCH_BYTES // (2 * temporaries)) // sample_bytes or 1
    blocks = cut(shape, room)
    if len(blocks) < 2 * BLOCKS_PER_THREAD:
        return [work(block) for block in blocks]
    results: list[Any] = [None] * len(blocks)
    errors: dict[int, BaseException] = {}
    waiting, lock = enumerate(blocks), threading.Lock()

    @_quiet
    def take_blocks() -> None:
        while not errors:
            with lock:
                number, block = next(waiting, (0, None))
            if block is None:
                return
            try:
                results[number] = work(block)
            except BaseException as error:
                errors[number] = error

    affordable = SCRATCH_BYTES // (room * sample_bytes * temporaries)
    count = min(thread_limit(), len(blocks) // BLOCKS_PER_THREAD, affordable)
    helpers = []
    with suppress(RuntimeError):  # while Python is exiting, the pool takes no more work
        for _ in range(count - 1):
            helpers.append(_pool(os.getpid()).submit(take_blocks))
    take_blocks()
    for helper in helpers:
        if not helper.cancel():  # it may still be queued behind another caller's
            helper.result()
    if errors:
        raise errors[min(errors)]
    return results


def widening(
    compute: Callable[[Any], Result],
    dtype: Any,
    *,
    at_once: bool = False,
    on_underflow: bool = False,
) -> Result:
    """Call `compute(dtype)`; if a step overflows, call it again with a type of wider range."""
    if not at_once:
        try:
            return (np.errstate(under="raise")(compute) if on_underflow else compute)(dtype)
        except FloatingPointError:
            pass
    with np.errstate(over="ignore"):
        return compute(np.float64 if dtype == np.float32 else np.longdouble)
