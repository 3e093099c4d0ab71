"""Each loss as a user of PyTorch or Optax would write it, with the library's own where it has one.

The functions take and give that library's arrays, and give the mean loss.
"""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import torch
from torch.nn import functional as F

jax.config.update("jax_enable_x64", True)


def in_pytorch(loss):
    """Give the PyTorch form of `loss`."""
    logits = getattr(loss, "from_logits", True)
    binary = F.binary_cross_entropy_with_logits if logits else F.binary_cross_entropy

    def log_p(pred):
        return pred.log_softmax(-1) if logits else pred.log()

    def log_cosh(pred, y):
        r = pred - y
        return (r + F.softplus(-2 * r) - np.log(2)).mean()

    def quantile(pred, y):
        r = y - pred
        return torch.maximum(loss.tau * r, (loss.tau - 1) * r).mean()

    def focal(pred, y):
        p = pred.sigmoid() if logits else pred
        values = binary(pred, y, reduction="none") * torch.lerp(p, 1 - p, y) ** loss.gamma
        if loss.alpha is not None:
            values = values * (loss.alpha * y + (1 - loss.alpha) * (1 - y))
        return values.mean()

    def cross_entropy(pred, y):
        if not logits:
            return F.nll_loss(pred.log(), y) if y.ndim == 1 else -(y * pred.log()).sum(-1).mean()
        weight = loss.class_weight and torch.tensor(loss.class_weight, dtype=pred.dtype)
        return F.cross_entropy(pred, y, weight, label_smoothing=loss.label_smoothing)

    def jensen_shannon(pred, y):
        p = pred.softmax(-1) if logits else pred
        middle = ((p + y) / 2).log()
        return sum(F.kl_div(middle, side, reduction="batchmean") for side in (p, y)) / 2

    def multiclass_hinge(pred, y):
        rival = pred.scatter(1, y[:, None], -torch.inf).max(1).values
        return F.relu(1 + rival - pred.gather(1, y[:, None])[:, 0]).mean()

    return {
        "MSE": F.mse_loss,
        "RMSE": lambda pred, y: F.mse_loss(pred, y).sqrt(),
        "MAE": F.l1_loss,
        "Huber": lambda pred, y: F.huber_loss(pred, y, delta=loss.delta),
        "LogCosh": log_cosh,
        "Quantile": quantile,
        "BinaryCrossEntropy": binary,
        "Focal": focal,
        "CrossEntropy": cross_entropy,
        "KLDivergence": lambda pred, y: F.kl_div(log_p(pred), y, reduction="batchmean"),
        "JSDivergence": jensen_shannon,
        "Hinge": lambda pred, y: F.relu(1 - y * pred).mean(),
        "SquaredHinge": lambda pred, y: F.relu(1 - y * pred).square().mean(),
        "MulticlassHinge": multiclass_hinge,
    }[type(loss).__name__]


def in_optax(loss):
    """Give the Optax form of `loss`."""
    logits, losses = getattr(loss, "from_logits", True), optax.losses

    def log_p(pred):
        return jax.nn.log_softmax(pred) if logits else jnp.log(pred)

    def logit(pred):
        return pred if logits else jax.scipy.special.logit(pred)

    def binary(pred, y):
        if logits:
            return losses.sigmoid_binary_cross_entropy(pred, y)
        return -y * jnp.log(pred) - (1 - y) * jnp.log1p(-pred)

    def cross_entropy(pred, y):
        if y.ndim == 1 and not logits:
            return -jnp.log(jnp.take_along_axis(pred, y[:, None], 1))
        if y.ndim == 1 and not loss.label_smoothing:
            return losses.softmax_cross_entropy_with_integer_labels(pred, y)
        if y.ndim == 1:
            y = jax.nn.one_hot(y, pred.shape[1], dtype=pred.dtype)
        return losses.softmax_cross_entropy(pred, optax.smooth_labels(y, loss.label_smoothing))

    def jensen_shannon(pred, y):
        p = jax.nn.softmax(pred) if logits else pred
        middle = jnp.log((p + y) / 2)
        return (losses.kl_divergence(middle, p) + losses.kl_divergence(middle, y)) / 2

    each_sample = {
        "MSE": losses.squared_error,
        "RMSE": lambda pred, y: jnp.sqrt(losses.squared_error(pred, y).mean()),
        "MAE": lambda pred, y: jnp.abs(pred - y),
        "Huber": lambda pred, y: losses.huber_loss(pred, y, delta=loss.delta),
        "LogCosh": losses.log_cosh,
        "Quantile": lambda pred, y: jnp.maximum(loss.tau * (y - pred), (loss.tau - 1) * (y - pred)),
        "BinaryCrossEntropy": binary,
        "Focal": lambda pred, y: losses.sigmoid_focal_loss(
            logit(pred), y, alpha=loss.alpha, gamma=loss.gamma
        ),
        "CrossEntropy": cross_entropy,
        "KLDivergence": lambda pred, y: losses.kl_divergence(log_p(pred), y),
        "JSDivergence": jensen_shannon,
        "Hinge": losses.hinge_loss,
        "SquaredHinge": lambda pred, y: losses.hinge_loss(pred, y) ** 2,
        "MulticlassHinge": losses.multiclass_hinge_loss,
    }[type(loss).__name__]
    return lambda pred, y: each_sample(pred, y).mean()


def pytorch_call(loss, pred, target):
    """Give a call that runs PyTorch forward and backward. Conversion is left out of it."""
    function = in_pytorch(loss)
    pred, target = torch.from_numpy(pred).requires_grad_(), torch.from_numpy(target)

    def call():
        value = function(pred, target)
        return value.detach(), torch.autograd.grad(value, pred)[0]

    return call


def optax_call(loss, pred, target):
    """Give a call that runs compiled Optax to completion. Conversion is left out of it."""
    function = jax.jit(jax.value_and_grad(in_optax(loss)))
    pred, target = jnp.asarray(pred), jnp.asarray(target)

    def call():
        value, gradient = function(pred, target)
        return value, gradient.block_until_ready()

    return call
