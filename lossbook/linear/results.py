"""What the solvers return."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lossbook.linear.inputs import column_labels, read_matrix, read_sparse, require_finite
from lossbook.linear.solvers.data import ColumnNames


class ConvergenceWarning(UserWarning):
    """A fit did not reach an optimum. The text says why."""


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted linear model, as `fit` returns it.

    Attributes
    ----------
    coef : ndarray
        One weight a feature: shape (features,), or (features, classes) for `CrossEntropy`.
    intercept : float or ndarray
        One number, or one a class.
    converged : bool
        Whether the optimality conditions hold.
    message : str
        How the fit ended, and what to do if it did not converge.
    columns : tuple or None
        The labels of the features, if X was a DataFrame.
    """

    coef: np.ndarray
    intercept: Any
    converged: bool
    message: str
    columns: ColumnNames | None = field(default=None, repr=False)

    @np.errstate(under="ignore")
    def predict(self, X: ArrayLike) -> np.ndarray:
        """The raw scores ``X @ coef + intercept``: logits or margins for a classifier.

        Parameters
        ----------
        X : array_like
            One row a sample. If the model was fitted to a DataFrame, the columns of a DataFrame
            are matched by label. A sparse X stays sparse.

        Examples
        --------
        >>> import lossbook as lb
        >>> from lossbook.linear import fit
        >>> fit(lb.MSE(), [0, 1, 2], [1, 3, 5]).predict([10, 20]).round(6)
        array([21., 41.])
        """
        features = len(self.coef)
        sparse = hasattr(X, "tocoo") and np.ndim(X) == 2
        matrix: Any = X if sparse else read_matrix(self._in_fitted_order(X))
        if matrix.ndim == 1 and features == 1:
            matrix = matrix[:, None]
        if matrix.ndim != 2 or matrix.shape[1] != features:
            raise ValueError(
                f"X has shape {matrix.shape}, but this model needs shape (samples, {features}). "
                "Pass a single sample x as [x]."
            )
        if sparse:
            matrix = read_sparse(matrix)
        else:
            require_finite("X", matrix)
        return matrix @ self.coef + self.intercept

    def _in_fitted_order(self, X: Any) -> Any:
        given = column_labels(X)
        if self.columns is None or given is None or given == self.columns:
            return X
        if not set(self.columns) <= set(given) or len(set(self.columns)) < len(self.columns):
            raise ValueError(
                f"X has the columns {list(given)}, but the model was fitted to "
                f"{list(self.columns)}. Rename them, or pass X.to_numpy() to match by position."
            )
        return X[list(self.columns)]


@dataclass(frozen=True, eq=False)
class RegularisationPath:
    """One fitted model for each strength of a penalty, as `path` returns them.

    Attributes
    ----------
    alphas : ndarray
        The strengths.
    models : tuple of Model
        The fit at each strength.
    """

    alphas: np.ndarray
    models: tuple[Model, ...] = field(repr=False)

    @property
    def coefs(self) -> np.ndarray:
        """The coefficients, one row a strength. ``plt.plot(alphas, coefs)`` draws the path."""
        return np.array([model.coef for model in self.models])

    @property
    def intercepts(self) -> np.ndarray:
        """The intercept at each strength."""
        return np.array([model.intercept for model in self.models])

    @property
    def converged(self) -> bool:
        """Whether every fit converged."""
        return all(model.converged for model in self.models)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The raw scores of every model, one row a strength."""
        return np.array([model.predict(X) for model in self.models])


@dataclass(frozen=True, eq=False)
class Trace:
    """Every point that a textbook solver visited, its start included.

    Attributes
    ----------
    coefs : ndarray
        The coefficients, one row a step.
    intercepts : ndarray
        The intercept at each step.
    objectives : ndarray
        The mean loss plus the penalty at each step.
    """

    coefs: np.ndarray
    intercepts: np.ndarray
    objectives: np.ndarray

    @classmethod
    def from_history(cls, history: list[tuple[np.ndarray, Any, Any]]) -> "Trace":
        """Gather a list of (coef, intercept, objective) into three arrays."""
        return cls(*(np.array(column) for column in zip(*history, strict=True)))

    @property
    def coef(self) -> np.ndarray:
        """The coefficients after the last step."""
        return self.coefs[-1]

    @property
    def intercept(self) -> Any:
        """The intercept after the last step."""
        return self.intercepts[-1]
