"""Time fit and path beside scikit-learn, with both held to the same accuracy."""

import warnings
from functools import partial

import numpy as np
from sklearn import exceptions, linear_model, svm
from sklearn.feature_extraction.text import CountVectorizer

import lossbook as lb
from benchmarks.timing import interleaved, markdown
from lossbook import datasets
from lossbook.linear import fit, path

ACCURACY = 1e-8  # how far above the lower of the two objectives a result may be, relatively
TOLERANCES = 10.0 ** -np.arange(2, 11)
BINARY = lb.BinaryCrossEntropy(from_logits=True)
SOFTMAX = lb.CrossEntropy(from_logits=True)


def synthetic(rows, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns)) + 0.5 * rng.normal(size=(rows, 1))
    return X, X[:, :10] @ rng.normal(size=10) + rng.standard_t(3, size=rows)


def rivals(loss, penalty, rows):
    """scikit-learn's estimators for this objective, each a function of its tolerance."""
    l1, l2 = (penalty.l1, penalty.l2) if penalty else (0, 0)
    if isinstance(loss, lb.Quantile):
        quantile = partial(linear_model.QuantileRegressor, quantile=loss.tau, alpha=l1)
        return {"QuantileRegressor": lambda tol: quantile(solver="highs-ipm")}
    if isinstance(loss, lb.Hinge):
        return {"SVC": partial(svm.SVC, kernel="linear", C=1 / (2 * rows * l2))}
    if isinstance(loss, lb.MSE):
        if l1:
            return {"Lasso": partial(linear_model.Lasso, l1 / 2, max_iter=100_000)}
        if l2:
            return {"Ridge": lambda tol: linear_model.Ridge(rows * l2)}
        return {"LinearRegression": lambda tol: linear_model.LinearRegression()}
    settings = {"C": 1 / (rows * (l1 + 2 * l2)), "l1_ratio": float(l1 > 0), "random_state": 0}
    logistic = partial(linear_model.LogisticRegression, max_iter=10_000, **settings)
    if l1 and loss is BINARY:
        # liblinear penalises the intercept, unless its column is made large.
        return {"liblinear": partial(logistic, solver="liblinear", intercept_scaling=1e4)}
    solvers = ["saga"] if l1 else ["lbfgs", "newton-cg"]
    return {solver: partial(logistic, solver=solver) for solver in solvers}


def objective(loss, X, y, penalty, coef, intercept):
    return loss(X @ coef + intercept, y) + (penalty(coef) if penalty else 0)


def loosest(solve, excess):
    """The call with the loosest tolerance that is accurate enough, and the excess that it left."""
    for tolerance in TOLERANCES:
        call = partial(solve, tolerance)
        if (left := excess(call())) <= ACCURACY:
            break
    return call, left


def row(label, X, ours, theirs):
    """Time our call beside each of theirs, and report their fastest that is accurate enough."""
    own, *times = interleaved([ours, *(call for call, _ in theirs.values())])
    results = zip(theirs.items(), times, strict=True)
    short, time, name, left = min(
        (left > ACCURACY, time, name, left) for (name, (_, left)), time in results
    )
    name += f" (stopped {left:.0e} above)" if short else ""
    size = f"{X.shape[0]:,} × {X.shape[1]:,}"
    return [label, size, f"{1e3 * own:,.1f}", f"{1e3 * time:,.1f}", name, f"{time / own:.1f}×"]


def time_fit(label, loss, X, y, penalty):
    ours = partial(fit, loss, X, y, penalty)
    model = ours()
    reached = objective(loss, X, y, penalty, model.coef, model.intercept)

    def excess(estimator):
        coef = estimator.coef_.T.reshape(model.coef.shape)
        theirs = objective(loss, X, y, penalty, coef, estimator.intercept_)
        assert reached <= theirs * (1 + ACCURACY), f"fit missed the optimum: {label}"
        return theirs / reached - 1

    theirs = {
        name: loosest(lambda tol, make=make: make(tol=tol).fit(X, y), excess)
        for name, make in rivals(loss, penalty, len(y)).items()
    }
    return row(label, X, ours, theirs)


def time_path(label, X, y):
    ours = partial(path, lb.MSE(), X, y)
    result = ours()

    def objectives(coefs):
        intercepts = y.mean() - coefs @ X.mean(axis=0)
        points = zip(map(lb.L1, result.alphas), coefs, intercepts, strict=True)
        return np.array([objective(lb.MSE(), X, y, *point) for point in points])

    def solve(tol):
        centred = X - X.mean(axis=0), y - y.mean()
        return linear_model.lasso_path(
            *centred, alphas=result.alphas / 2, tol=tol, max_iter=100_000
        )[1].T

    def excess(coefs):
        ratios = objectives(coefs) / objectives(result.coefs)
        assert ratios.min() >= 1 - ACCURACY, f"path missed the optimum: {label}"
        return ratios.max() - 1

    return row(label, X, ours, {"lasso_path": loosest(solve, excess)})


def run():
    """Give the timings as a Markdown table."""
    diabetes, digits, corpus = datasets.diabetes(), datasets.digits(), datasets.sympy_docstrings()
    counts = CountVectorizer(max_features=1500, binary=True).fit_transform(corpus.paragraphs)
    small, words = (diabetes.X, diabetes.y), (counts.toarray().astype(float), corpus.labels == 0)
    tall, wide, middle = synthetic(50_000, 100), synthetic(100, 1000), synthetic(2000, 20)
    pixels = digits.X / 16, digits.y
    fits = [
        ("Least squares", lb.MSE(), *small, None),
        ("Least squares", lb.MSE(), *tall, None),
        ("Ridge", lb.MSE(), *tall, lb.L2(0.01)),
        ("Lasso", lb.MSE(), *small, lb.L1(0.1)),
        ("Lasso", lb.MSE(), *tall, lb.L1(0.01)),
        ("Lasso", lb.MSE(), *wide, lb.L1(0.1)),
        ("Quantile", lb.Quantile(0.9), *small, None),
        ("Quantile, L1", lb.Quantile(0.9), *middle, lb.L1(0.01)),
        ("Hinge, L2", lb.Hinge(), middle[0], middle[1] > 0, lb.L2(1e-3)),
        ("Logistic, L2", BINARY, tall[0], tall[1] > 0, lb.L2(1e-3)),
        ("Logistic, L1, bag of words", BINARY, *words, lb.L1(1e-3)),
        ("Softmax, L2, digits", SOFTMAX, *pixels, lb.L2(1e-3)),
        ("Softmax, L1, digits", SOFTMAX, *pixels, lb.L1(3e-3)),
    ]
    with warnings.catch_warnings():
        # Where scikit-learn stops short, the table says so.
        warnings.simplefilter("ignore", exceptions.ConvergenceWarning)
        rows = [time_fit(*case) for case in fits]
        rows += [time_path("Lasso path, 100 strengths", *data) for data in (small, tall, wide)]
    headers = ["Problem", "Size", "lossbook, ms", "scikit-learn, ms", "Its solver", "Speed-up"]
    return markdown(headers, rows)


if __name__ == "__main__":
    print(run())
