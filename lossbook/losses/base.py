"""What every loss offers, what it declares, and where its formula goes."""

from collections.abc import Iterator
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from lossbook.checks import Array, require_numbers
from lossbook.losses.engine import Evaluation, Weigher
from lossbook.pairing import require_same_labels

# A formula is a generator. It yields each sample's loss, then its first derivative, then its
# second, so the three share their working and only what was asked for is computed.
Derivatives = Iterator[Any]

ALL_BUT_THE_FIRST = -1  # as `sample_axes`
CLAIMS = ("convex", "smooth", "max_curvature", "kinks", "degree", "bend")


class Loss:
    """A loss, called as ``loss(pred, target, sample_weight=None, reduction="mean")``.

    `grad`, `value_and_grad` and `hessian` take the same four arguments. For a loss of your own,
    subclass this and write `formula`.

    Parameters
    ----------
    pred
        The predictions. Results are float32 if this is float32 or narrower, otherwise float64.
    target
        The truth, shaped like `pred`. Where the last axis of `pred` holds classes, it holds
        distributions, or lacks that axis and holds class indices.
    sample_weight
        One weight a sample, at least 0. An axis of length 1 shares a weight along that axis.
        A sample of weight 0 is never looked at, so it may hold anything.
    reduction
        "mean" is `Σwℓ/Σw`, "sum" is `Σwℓ`, and "none" is `wℓ` for each sample.

    Examples
    --------
    >>> import numpy as np
    >>> class Poisson(Loss):
    ...     convex = True
    ...     def formula(self, pred, target):
    ...         yield np.exp(pred) - target * pred
    ...         yield np.exp(pred) - target
    >>> value, gradient = Poisson().value_and_grad([0.0, 0.0], [3, 1], sample_weight=[3, 1])
    >>> print(value, gradient.tolist())
    1.0 [-1.5, 0.0]
    """

    #: How many trailing axes of `pred` one sample spans. It is 0 for a number, 1 for a row, 2 for
    #: an image, or -1 for all but the first.
    sample_axes: int = 0
    #: Whether a sample's loss ignores the other samples. If not, the formula gets them all.
    independent: bool = True
    #: Whether the loss can be below 0.
    can_be_negative: bool = False
    #: Whether the loss is convex in `pred`; None if it has not said.
    convex: bool | None = None
    #: Whether its slope is continuous.
    smooth: bool = True
    #: A bound on one sample's second derivative, if there is one.
    max_curvature: float | None = None
    #: Where the pieces of the formula join, in the formula's own argument.
    kinks: tuple[float, ...] = ()
    #: The degree of the pieces, if each is a polynomial.
    degree: int | None = None
    #: The size of residual beyond which the loss is nearly straight, if there is one.
    bend: float | None = None
    #: Where `verify` draws valid predictions, as the name of a domain or a pair of bounds.
    pred_domain: str | tuple[float, float] = "logit"
    #: Likewise for targets.
    target_domain: str | tuple[float, float] = "real"
    #: The loss of whose mean this is the square root, if it is no sum over samples.
    root_of: ClassVar["Loss | None"] = None

    _has_labels: ClassVar[bool] = False  # whole-number targets are small, so float32 holds them
    _block_factor: ClassVar[int] = 1  # how many times the usual size its blocks are

    def __init_subclass__(cls) -> None:
        # What a parent says of its formula need not hold for a new one, and `fit` relies on it.
        methods = [name for name in vars(cls) if name == "__call__" or not name.startswith("_")]
        methods = [name for name in methods if name != "inverse_link"]  # no part of the formula
        if any(callable(getattr(super(cls, cls), name, None)) for name in methods):
            for claim in set(CLAIMS) - {*vars(cls), *cls.__annotations__}:
                setattr(cls, claim, getattr(Loss, claim))

    def formula(self, pred: Array, target: Array) -> Derivatives:
        """Yield each sample's loss, then its slope in `pred`, then, if you wish, its curvature.

        The arguments are plain arrays with some of the samples along the first axis. Leave them
        unchanged, and do not mix one sample with another.
        """
        raise NotImplementedError(f"{type(self).__name__} has no formula.")

    def __call__(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Any:
        """Give the loss: one number, or with ``reduction="none"`` one a sample."""
        return self._evaluate(pred, target, sample_weight, reduction, order=0)[0]

    def grad(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Array:
        """Give the gradient in `pred` of what the call returns; at a kink, the one nearest 0."""
        return self.value_and_grad(pred, target, sample_weight, reduction)[1]

    def value_and_grad(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> tuple[Any, Array]:
        """Give the loss and its gradient together, for about the cost of the gradient."""
        return self._evaluate(pred, target, sample_weight, reduction, order=1)

    def hessian(
        self,
        pred: ArrayLike,
        target: ArrayLike,
        sample_weight: ArrayLike | None = None,
        reduction: str = "mean",
    ) -> Array:
        """Give the second derivatives in `pred` of what the call returns.

        Samples do not interact, so this is shaped like `pred`, or with K classes is one K × K
        block a sample. A loss that has none raises `MissingDerivative`.
        Blocks that would take more than 2 GiB in all are refused.
        """
        return self._evaluate(pred, target, sample_weight, reduction, order=2)[1]

    def inverse_link(self, pred: Array) -> Array:
        """Give a regression's `pred` in the units of the target, as `Regressor` predicts it."""
        return pred

    def _evaluate(
        self, pred: Any, target: Any, weight: Any, reduction: str, order: int
    ) -> tuple[Any, Any]:
        """Give the value, and the derivative of the given order."""
        return Evaluation(self, pred, target, weight, reduction, order).results()

    def _check_labels(self, pred: Any, target: Any, weight: Any) -> None:
        """Refuse pandas objects whose labels disagree."""
        require_same_labels(pred=pred, target=target, sample_weight=weight)

    def _batch_axes(self, axes: int) -> int:
        """Give how many of the axes of pred count samples."""
        return 1 if self.sample_axes == ALL_BUT_THE_FIRST else axes - self.sample_axes

    def _check_shapes(self, pred: tuple[int, ...], target: tuple[int, ...]) -> None:
        samples = pred[: self._batch_axes(len(pred))]
        if len(pred) < self.sample_axes:
            raise ValueError(f"pred has shape {pred}, but one sample has {self.sample_axes} axes.")
        if target not in (pred, samples):
            raise ValueError(
                f"pred has shape {pred} and target has shape {target}. "
                + self._shape_advice(pred, target)
            )

    def _shape_advice(self, pred: tuple[int, ...], target: tuple[int, ...]) -> str:
        return "Nothing is broadcast: reshape one to match the other."

    def _needs_float64(self) -> bool:
        """Say whether a setting is beyond what float32 arithmetic can carry."""
        return any(type(value) is float and 0 < value < 1e-20 for value in vars(self).values())

    def _weigher(self, call: Evaluation) -> Weigher | None:
        """Give the weights that the targets carry, unless all count alike."""
        return None

    def _derivatives(self, pred: Array, target: Array, call: Evaluation) -> Derivatives:
        """Check one block of samples, and apply the formula to it."""
        require_numbers(pred, pred, target)
        require_numbers(target, pred, target)
        return self.formula(pred, target)
