"""Loss functions and penalties in NumPy, with their derivatives."""

from lossbook.closed_form import l1_closed_form, l2_closed_form
from lossbook.losses import (
    MAE,
    MSE,
    RMSE,
    BinaryCrossEntropy,
    CrossEntropy,
    Focal,
    Hinge,
    Huber,
    JSDivergence,
    KLDivergence,
    LogCosh,
    Loss,
    MulticlassHinge,
    Quantile,
    SquaredHinge,
    perplexity,
)
from lossbook.numerics import entropy, log_softmax, softmax
from lossbook.penalties import L1, L2, ElasticNet, Penalty

__all__ = [
    "L1",
    "L2",
    "MAE",
    "MSE",
    "RMSE",
    "BinaryCrossEntropy",
    "CrossEntropy",
    "ElasticNet",
    "Focal",
    "Hinge",
    "Huber",
    "JSDivergence",
    "KLDivergence",
    "LogCosh",
    "Loss",
    "MulticlassHinge",
    "Penalty",
    "Quantile",
    "SquaredHinge",
    "entropy",
    "l1_closed_form",
    "l2_closed_form",
    "log_softmax",
    "perplexity",
    "softmax",
]
