"""With no L2 penalty, a kinked loss gives a linear program. SciPy's HiGHS solves it."""

import numpy as np

from lossbook.linear.kinked import Kink
from lossbook.linear.objective import Objective


def solve_linear_program(objective: Objective, kink: Kink) -> tuple[np.ndarray, np.ndarray] | None:
    """The weights and multipliers to HiGHS's tolerance, or None if it gives up.

    The dual program is the smaller: choose each sample's slope within its kink, and keep the pull
    on each weight within that weight's penalty. The weights are the prices of those limits.
    """
    from scipy.optimize import linprog

    columns, l1 = objective.design.columns, objective.l1
    samples, count = columns.shape
    # HiGHS has absolute tolerances, so slopes and targets are brought to about 1.
    bounds = samples * np.block([[kink.left, kink.right], [-l1, l1]])
    result = linprog(
        np.append(objective.target / objective.unit, np.zeros(count)),
        A_eq=np.hstack([columns.T, np.eye(count)]),
        b_eq=np.zeros(count),
        bounds=bounds,
        method="highs-ds",
        options={"presolve": False},
    )
    if not result.success:
        return None
    weights = objective.unit * result.eqlin.marginals[:, None]
    weights[np.abs(result.x[samples:, None]) < (1 - 1e-9) * samples * l1] = 0
    return weights, np.clip(result.x[:samples, None] / samples, kink.left, kink.right)


def least_pull(X: np.ndarray, kink: Kink, residual: np.ndarray, intercept: bool) -> np.ndarray:
    """The subgradient of the loss at `residual` that pulls least on any column of X.

    A sample that sits on its kink may take any slope between the two, and with an intercept the
    slopes must sum to zero.
    """
    from scipy.optimize import linprog

    slopes = np.where(residual > 0, kink.right, kink.left)[:, 0]
    tied = residual[:, 0] == 0
    slopes[tied] = 0
    if tied.any():
        samples, scaled = len(X), X / np.abs(X).max()
        fixed, ones = samples * scaled.T @ slopes, np.ones((X.shape[1], 1))
        result = linprog(
            np.append(np.zeros(tied.sum()), 1),
            A_ub=np.block([[scaled[tied].T, -ones], [-scaled[tied].T, -ones]]),
            b_ub=np.concatenate([-fixed, fixed]),
            A_eq=intercept * np.append(np.ones(tied.sum()), 0)[None],
            b_eq=[-intercept * samples * slopes.sum()],
            bounds=np.vstack([samples * np.hstack([kink.left, kink.right])[tied], [0, np.inf]]),
        )
        slopes[tied] = result.x[:-1] / samples
    return slopes[:, None]
