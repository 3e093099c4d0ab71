"""A training loop for the small models of chapters 11 and 12. Chapter 10 teaches its update."""

from collections.abc import Callable, Sequence

import numpy as np

from lossbook.checks import Array

Weights = Sequence[Array]
Gradients = Callable[[Weights, Array], Weights]

MEAN_DECAY, SQUARE_DECAY, FLOOR = 0.9, 0.999, 1e-8
RECORD_EVERY = 100


def minibatches(count: int, size: int, steps: int, seed: int = 0) -> Array:
    """Give the indices of one batch for each step, visiting all the samples before any repeats.

    Parameters
    ----------
    count : int
        The number of samples.
    size, steps : int
        The number of samples in a batch, and the number of batches.
    seed : int
        The same seed gives the same batches.

    Examples
    --------
    >>> batches = minibatches(6, size=2, steps=3)
    >>> batches.shape, sorted(batches.ravel().tolist())
    ((3, 2), [0, 1, 2, 3, 4, 5])
    """
    if min(count, size, steps) < 1:
        raise ValueError(f"count, size and steps must be at least 1; found {count, size, steps}.")
    # NumPy keeps RandomState's stream the same in every release, so stored results stay true.
    random = np.random.RandomState(seed)
    passes = [random.permutation(count) for _ in range(0, size * steps, count)]
    return np.concatenate(passes)[: size * steps].reshape(steps, size)


def adam(
    gradients: Gradients,
    start: Weights,
    batches: Array | Sequence[Array],
    *,
    step_size: float,
    history: dict[int, Weights] | None = None,
) -> list[Array]:
    """Take one step of Adam for each batch, and return the trained weights.

    The step size falls in a straight line towards 0, so that the weights come to rest.

    Parameters
    ----------
    gradients : callable
        ``gradients(weights, batch)`` gives one gradient for each array of weights.
    start : sequence of arrays
        The first weights. They are copied, as float64.
    batches : sequence of arrays
        What `gradients` is given at each step, such as the rows of `minibatches`.
    step_size : float
        The first step's size.
    history : dict, optional
        Is filled with the weights after 0, 100, 200, ... steps.

    Examples
    --------
    >>> y = np.array([1.0, 2.0, 6.0])
    >>> def gradients(weights, rows):
    ...     return [np.mean(2 * (weights[0] - y[rows]))]
    >>> (constant,) = adam(gradients, [0.0], minibatches(3, 3, 300), step_size=0.1)
    >>> print(constant.round(3))
    3.0
    """
    if not 0 < step_size < np.inf:
        raise ValueError(f"step_size must be a positive number, but is {step_size}.")
    weights = [np.array(array, dtype=np.float64) for array in start]
    means = [np.zeros_like(array) for array in weights]
    squares = [np.zeros_like(array) for array in weights]
    if history is not None:
        history[0] = [array.copy() for array in weights]
    for step, batch in enumerate(batches, 1):
        slopes = gradients(weights, batch)
        _check_shapes(slopes, weights)
        size = step_size * (1 - (step - 1) / len(batches))
        for array, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            mean += (1 - MEAN_DECAY) * (slope - mean)
            square += (1 - SQUARE_DECAY) * (slope**2 - square)
            spread = np.sqrt(square / (1 - SQUARE_DECAY**step)) + FLOOR
            array -= size / (1 - MEAN_DECAY**step) * mean / spread
        if history is not None and step % RECORD_EVERY == 0:
            history[step] = [array.copy() for array in weights]
    return weights


def _check_shapes(slopes: Weights, weights: Weights) -> None:
    found, needed = [np.shape(slope) for slope in slopes], [array.shape for array in weights]
    if found != needed:
        raise ValueError(
            f"The gradients have shapes {found}, but the weights have shapes {needed}. "
            "Return one gradient for each array of weights, in the same order."
        )
