"""Cutting arrays into blocks of samples that stay in cache, and running them on threads.

The cuts depend on the formula, the shape and the type alone. So neither the memory layout nor
the number of threads can change a result.
"""

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lossbook import threads
from lossbook.checks import Array

SCRATCH_BYTES = 28_000_000  # for the temporary arrays of all threads together
THREAD_BYTES = SCRATCH_BYTES // 3  # so a formula with more temporaries gets smaller blocks
BLOCK_BYTES = 2**21  # with small blocks, threads mostly wait for the interpreter lock
INPUTS = 2  # arrays that `arrange` may have to copy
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


def sample_bytes(class_axis: tuple[int, ...], dtype: Any) -> int:
    """Give what one sample adds to a temporary array, and to the sums and labels kept beside it."""
    size = np.dtype(dtype).itemsize
    return (class_axis[0] + 2) * size + 8 if class_axis else size


def cut(shape: tuple[int, ...], room: int) -> list[Block]:
    """Cut samples arranged in `shape` into blocks of at most `room` samples."""
    count = math.prod(shape)
    if count <= room:
        return [Block(..., 0, count)] if count else []
    axis = next(axis for axis in range(len(shape)) if math.prod(shape[axis + 1 :]) <= room)
    length, inner = shape[axis], math.prod(shape[axis + 1 :])
    pieces = math.ceil(length / (room // inner))
    pieces = min(pieces + pieces % 2, length)  # an even number keeps two threads busy to the end
    blocks, start = [], 0
    for outer in itertools.product(*map(range, shape[:axis])):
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


def store(samples: Array, factor: Any, output: Array) -> None:
    """Write factor · samples to `output`, whose rows are contiguous."""
    if samples.ndim == 2 and len(samples) > SHORT_ROW and not samples.flags.c_contiguous:
        np.multiply(samples.T, np.transpose(factor), out=output.T, order="C")  # long inner loops
    elif samples is not output or type(factor) is not float or factor != 1:
        np.multiply(samples, factor, out=output)


def affordable(block_bytes: int, temporaries: int) -> int:
    """Give how many such blocks can be worked on at once, within the memory budget."""
    return SCRATCH_BYTES // (block_bytes * (temporaries + INPUTS))


def run(
    work: Callable[[Block], Result], shape: tuple[int, ...], sample_bytes: int, temporaries: int
) -> list[Result]:
    """Call `work` on every block, and give the results in order, or raise the first error.

    `work` holds at most `temporaries` arrays of a block's size at once, beside its inputs.
    """
    room = min(BLOCK_BYTES, THREAD_BYTES // temporaries) // sample_bytes or 1
    blocks = cut(shape, room)
    if len(blocks) == 1:
        return [work(blocks[0])]
    at_once = affordable(room * sample_bytes, temporaries)
    if at_once < 2 or math.prod(shape) * sample_bytes <= BLOCK_BYTES:  # not worth waking a thread
        return [work(block) for block in blocks]
    return threads.share_out(work, blocks, min(threads.limit(), at_once))
