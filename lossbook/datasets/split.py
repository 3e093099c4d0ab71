"""A seeded split into training and test samples."""

from typing import Any

import numpy as np


def train_test_split(*arrays: Any, test_fraction: float = 0.25, seed: int = 0) -> list[Any]:
    """Shuffle the samples and split every array at the same places.

    Parameters
    ----------
    *arrays : array_like
        One entry or row for each sample. A list or tuple gives lists, so its entries may
        differ in length; anything else gives NumPy arrays.
    test_fraction : float
        The share of the samples to hold out, rounded to a whole number of samples.
    seed : int
        The same seed gives the same split.

    Returns
    -------
    list
        The training part and then the test part of each array in turn.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.ones((8, 3)), np.arange(8)
    >>> X_train, X_test, y_train, y_test = train_test_split(X, y)
    >>> X_train.shape, y_test.shape
    ((6, 3), (2,))
    """
    lengths = [len(array) for array in arrays]
    if len(set(lengths)) != 1:
        raise ValueError(f"Pass one or more arrays of the same length; found lengths {lengths}.")
    count = lengths[0]
    if not (0 < test_fraction < 1 and 0 < round(test_fraction * count) < count):
        raise ValueError(
            f"test_fraction={test_fraction} of {count} samples leaves one part empty. "
            "Choose a fraction between 0 and 1 that gives each part a sample."
        )
    # NumPy keeps RandomState's stream the same in every release, so stored results stay true.
    order = np.random.RandomState(seed).permutation(count)
    test, train = np.split(order, [round(test_fraction * count)])
    return [_take(array, part) for array in arrays for part in (train, test)]


def _take(array: Any, indices: np.ndarray) -> Any:
    if isinstance(array, list | tuple):
        return [array[index] for index in indices]
    return np.asarray(array)[indices]
