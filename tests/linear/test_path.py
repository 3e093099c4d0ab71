import numpy as np
import pytest
from linear_problems import BCE, LOSSES, assert_optimal, name, problem
from numpy.testing import assert_allclose, assert_array_equal

import lossbook as lb
from lossbook.linear import ConvergenceWarning, fit, path


def elastic_net(alpha):
    return lb.ElasticNet(alpha / 2, alpha)


@pytest.mark.parametrize("loss", LOSSES, ids=name)
@pytest.mark.parametrize("penalty", [lb.L1, lb.L2, elastic_net])
def test_every_point_is_an_optimum(loss, penalty):
    X, y = problem(loss)
    result = path(loss, X, y, penalty, count=6)
    assert result.converged
    for alpha, model in zip(result.alphas, result.models, strict=True):
        assert_optimal(model, loss, X, y, penalty(alpha))


@pytest.mark.parametrize("loss", LOSSES, ids=name)
@pytest.mark.parametrize("penalty", [lb.L1, elastic_net])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_grid_starts_at_the_smallest_strength_that_zeroes_everything(loss, penalty, intercept):
    X, y = problem(loss, 90, 25)
    y = np.round(y)  # ties put many samples on a kink
    result = path(loss, X, y, penalty, count=1, intercept=intercept)
    assert not result.coefs.any()
    assert not fit(loss, X, y, penalty(1.001 * result.alphas[0]), intercept=intercept).coef.any()
    assert fit(loss, X, y, penalty(0.999 * result.alphas[0]), intercept=intercept).coef.any()


def test_the_l2_grid_runs_from_nearly_zero_to_nearly_unpenalised():
    X, y = problem(lb.MSE())
    lengths = np.linalg.norm(path(lb.MSE(), 1e3 * X, y, lb.L2).coefs, axis=1)
    lengths /= np.linalg.norm(fit(lb.MSE(), 1e3 * X, y).coef)
    assert lengths[0] < 0.02
    assert lengths[-1] > 0.99


def test_results_come_in_the_order_given():
    X, y = problem(BCE)
    alphas = [0.01, 5, 0, 0.1, 0.01]
    result = path(BCE, X, y, alphas=alphas)
    singly = [fit(BCE, X, y, lb.L1(alpha)) for alpha in alphas]
    assert_array_equal(result.alphas, alphas)
    assert_allclose(result.intercepts, [model.intercept for model in singly], atol=1e-8)
    assert_allclose(result.predict(X), [model.predict(X) for model in singly], atol=1e-8)


def test_one_warning_names_the_strength_that_failed():
    with pytest.warns(ConvergenceWarning, match="alpha=0: .*separable") as caught:
        result = path(BCE, [1, 2, 3, 4], [0, 0, 1, 1], alphas=[0.1, 0])
    assert len(caught) == 1
    assert [model.converged for model in result.models] == [True, False]
    assert not result.converged


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"penalty": lb.L1(0.1)}, "no brackets"),
        ({"penalty": lb.ElasticNet}, "lambda alpha"),
        ({"penalty": lambda alpha: lb.ElasticNet(0.1, alpha)}, "Pass alphas"),
        ({"alphas": 20}, "use count"),
        ({"alphas": [1, -1]}, r"alphas\[1\]"),
        ({"count": 0}, "count"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        path(lb.MSE(), *problem(lb.MSE()), **arguments)
