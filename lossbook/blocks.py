"""Cutting arrays into cache-sized blocks of samples, and running the blocks on threads.

The cuts depend on the shape and type alone. So neither the memory layout nor the number of threads can
change a result.
"""

import math
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lossbook.checks import Array

BLOCK_BYTES = 2**18
MAX_THREADS = 4  # more would wait for the interpreter lock, and each holds a block's temporaries
BLOCKS_PER_THREAD = 2  # less work than this does not repay starting a thread
SHORT_ROW = 48

Result = TypeVar("Result")


class Block(NamedTuple):
    """Consecutive samples: their index in the input, and their place among all samples."""

    selection: Any
    start: int
    stop: int


def cut(shape: tuple[int, ...], sample_bytes: int) -> list[Block]:
    """Cut samples arranged in `shape` into blocks. A block holds at least one sample."""
    count = math.prod(shape)
    room = BLOCK_BYTES // sample_bytes or 1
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
    allowed = int(asked) if asked.isdecimal() and int(asked) > 0 else cores
    return min(allowed or 1, MAX_THREADS)


# Formulas pass through log 0 and exp(-1000) on purpose. Only overflow is news: see `widening`.
_quiet = np.errstate(all="ignore", over="raise")


@_quiet
def run(work: Callable[[Block], Result], shape: tuple[int, ...], sample_bytes: int) -> list[Result]:
    """Call `work` on every block, and give the results in order, or raise the first error."""
    blocks = cut(shape, sample_bytes)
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

    # Threads live for one call, so there is no pool to share between callers or lose in a fork.
    room = 2 * MAX_THREADS * BLOCK_BYTES // sample_bytes  # very long rows take more memory
    count = min(thread_limit(), len(blocks) // BLOCKS_PER_THREAD, room)
    threads = [threading.Thread(target=take_blocks) for _ in range(count - 1)]
    for thread in threads:
        thread.start()
    take_blocks()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[min(errors)]
    return results


def widening(compute: Callable[[Any], Result], dtype: Any, *, at_once: bool = False) -> Result:
    """Call `compute(dtype)`; if a step overflows, call it again with a type of wider range."""
    if not at_once:
        try:
            return compute(dtype)
        except FloatingPointError:
            pass
    with np.errstate(over="ignore"):
        return compute(np.float64 if dtype == np.float32 else np.longdouble)
