"""The definitions of the losses, straight from the textbook, in mpmath: the tests' oracle."""

import mpmath as mp
import numpy as np

from lossbook.losses import BinaryLoss, ClassLoss, MarginLoss

# Enough for 1 - exp(-700) to keep its last term, and for differences with a tiny step.
DIGITS = 800


def weighted_log(weight, x):
    return weight * mp.log(x) if weight else mp.mpf(0)


def sigmoid(z):
    return 1 / (1 + mp.exp(-z))


def softmax(z):
    exps = [mp.exp(entry) for entry in z]
    return [entry / sum(exps) for entry in exps]


def kl(y, p):
    return sum(a * mp.log(a / b) for a, b in zip(y, p, strict=True) if a)


def js(y, p):
    middle = [(a + b) / 2 for a, b in zip(y, p, strict=True)]
    return (kl(y, middle) + kl(p, middle)) / 2


def huber(loss, pred, y):
    r, delta = abs(pred - y), mp.mpf(loss.delta)
    return r**2 / 2 if r <= delta else delta * (r - delta / 2)


def focal(loss, p, y):
    positive, negative = (1, 1) if loss.alpha is None else (loss.alpha, 1 - mp.mpf(loss.alpha))
    return -weighted_log(positive * y * (1 - p) ** loss.gamma, p) - weighted_log(
        negative * (1 - y) * p**loss.gamma, 1 - p
    )


def cross_entropy(loss, p, y):
    smoothing, weights = mp.mpf(loss.label_smoothing), loss.class_weight or [1] * len(p)
    return -sum(
        weighted_log(w * ((1 - smoothing) * a + smoothing / len(p)), b)
        for w, a, b in zip(weights, y, p, strict=True)
    )


def multiclass_hinge(loss, z, y):
    label = y.index(1)
    return max(0, 1 + max(z[:label] + z[label + 1 :]) - z[label])


DEFINITIONS = {
    "MSE": lambda loss, pred, y: (pred - y) ** 2,
    "RMSE": lambda loss, pred, y: abs(pred - y),  # of a single sample
    "MAE": lambda loss, pred, y: abs(pred - y),
    "Huber": huber,
    "LogCosh": lambda loss, pred, y: mp.log(mp.cosh(pred - y)),
    "Quantile": lambda loss, pred, y: (y - pred) * (mp.mpf(loss.tau) - int(y < pred)),
    "BinaryCrossEntropy": lambda loss, p, y: -weighted_log(y, p) - weighted_log(1 - y, 1 - p),
    "Focal": focal,
    "CrossEntropy": cross_entropy,
    "KLDivergence": lambda loss, p, y: kl(y, p),
    "JSDivergence": lambda loss, p, y: js(y, p),
    "Hinge": lambda loss, z, y: max(0, 1 - (1 if y > 0 else -1) * z),
    "SquaredHinge": lambda loss, z, y: max(0, 1 - (1 if y > 0 else -1) * z) ** 2,
    "MulticlassHinge": multiclass_hinge,
}


def sample_loss(loss, pred, target):
    """One sample's loss; `pred` and `target` are lists, of length 1 if there are no classes."""
    definition, logits = DEFINITIONS[type(loss).__name__], getattr(loss, "from_logits", False)
    if isinstance(loss, ClassLoss):
        return definition(loss, softmax(pred) if logits else pred, target)
    return definition(loss, sigmoid(pred[0]) if logits else pred[0], target[0])


def exact(values):
    return [mp.mpf(float(value)) for value in np.atleast_1d(values)]


def value_and_grad(loss, pred, target):
    """One sample's loss and its gradient, by central differences far below float precision."""
    with mp.workdps(DIGITS):
        point, target, step = exact(pred), exact(target), mp.mpf(10) ** -400
        gradient = []
        for k in range(len(point)):
            ahead, behind = list(point), list(point)
            ahead[k] += step
            behind[k] -= step
            rise = sample_loss(loss, ahead, target) - sample_loss(loss, behind, target)
            gradient.append(float(mp.re(rise) / (2 * step)))
        return float(sample_loss(loss, point, target)), np.reshape(gradient, np.shape(pred))


def draw(loss, shape=(7,), classes=4, seed=0, dtype=np.float64):
    """Ordinary valid input for `loss`: `shape` samples, with hard labels."""
    rng = np.random.default_rng(seed)
    probabilities = getattr(loss, "from_logits", True) is False
    if isinstance(loss, ClassLoss):
        pred = rng.normal(size=(*shape, classes))
        if probabilities:
            pred = np.exp(pred) / np.exp(pred).sum(axis=-1, keepdims=True)
        return pred.astype(dtype), rng.integers(classes, size=shape)
    pred = rng.uniform(0.05, 0.95, shape) if probabilities else rng.normal(0, 2, shape)
    if isinstance(loss, BinaryLoss | MarginLoss):
        return np.asarray(pred, dtype), rng.integers(2, size=shape)
    return np.asarray(pred, dtype), np.asarray(rng.normal(size=shape), dtype)
