"""The set-up that the textbook solvers share, so that each of them is little but its loop."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

import lossbook as lb
from lossbook.checks import as_finite_array
from lossbook.linear.inputs import read_data, read_penalty


def prepare(
    loss: lb.Loss, X: ArrayLike, y: ArrayLike, penalty: lb.Penalty | None, start: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, lb.Penalty, np.ndarray, np.ndarray]:
    """The checked X, y and penalty, and the first coefficients and intercept."""
    data = read_data(loss, X, y)
    coef = np.zeros((data.X.shape[1], *data.score_shape))
    if start is not None:
        start = as_finite_array("start", start)
        if start.shape != coef.shape:
            raise ValueError(f"start has shape {start.shape}, but must have shape {coef.shape}.")
        coef[...] = start
    return data.X, data.y, read_penalty(penalty), coef, np.zeros(data.score_shape)


def check_count(name: str, value: int) -> int:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more; got {value!r}.")
    return value
