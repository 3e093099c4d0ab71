"""Checks accept right answers and explain wrong ones."""

import re
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from lossbook.teaching.answers import CHAPTERS
from lossbook.teaching.exercises import (
    Choice,
    Drawn,
    Formula,
    Function,
    Number,
    assert_correct,
    check,
    checking,
    exercises_of,
    grade,
)
from lossbook.teaching.exercises.exercise import CORRECT, UNANSWERED

p, y, N, z = sp.symbols("p y N z")


def log_sum_exp(z):
    return z.max() + np.log(np.exp(z - z.max()).sum())


def relative_error(pred, target):
    return np.mean((pred - target) ** 2 / target)


SAMPLES = {
    "0.1": Formula("2*(p - y)/N", real="p y", count="N", where={"r": "p - y"}),
    "0.2": Formula("sign(w0)*Max(Abs(w0) - alpha/H, 0)", real="w0", positive="alpha H"),
    "0.3": Formula("y1*log(y1/p1) + y2*log(y2/p2)", distribution="y1 y2, p1 p2"),
    "0.4": Formula("[lambda/3, gamma]", real="lambda gamma", slips={"Order.": "[gamma, lambda/3]"}),
    "0.5": Number(np.log(2), n=5),
    "0.6": Number([1000, 0.12345, 0]),
    "0.7": Function(log_sum_exp, ([1.0, 2.0, 4.0],), ([1000.0, 0.0],)),
    "0.8": Function(relative_error, lambda rng: tuple(rng.uniform(1, 2, (2, 5)))),
    "0.9": Choice("a, c", options="a, b, c", slips={"Not b.": "b"}),
    "0.10": Number(4.248354e-18),
    "0.11": Function(lambda r: (r @ r, 2 * r), ([1.0, 3.0],)),
    "0.12": Number(lambda: 100, rtol=0.05),
    "0.13": Number(np.inf),
}


@pytest.fixture
def samples(monkeypatch):
    monkeypatch.setattr(checking, "exercises_of", lambda chapter: SAMPLES)


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("0.1", (2 * p - 2 * y) / N),
        ("0.1", 2 * (sp.Symbol("p", positive=True) - sp.Symbol("y", real=True)) / N),
        ("0.1", sp.Derivative((p - y) ** 2 / N, p)),
        ("0.1", sp.solve(N * z / 2 - p + y, z)),
        ("0.1", sp.solve(N * z / 2 - p + y, z, dict=True)),
        ("0.1", sp.Eq(z, 2 * (p - y) / N)),
        ("0.1", "2r N^-1"),
        ("0.1", "(p − y) / (5e-1 N)"),
        ("0.2", "np.sign(w_0) * np.maximum(|w_0| - α/H, 0)"),
        ("0.2", "w0 - max(min(w0, alpha/H), -alpha/H)"),
        ("0.2", "Piecewise((0, abs(w0) < alpha/H), (w0 - sign(w0)*alpha/H, True))"),
        ("0.3", "y1*ln(y1/p1) + (1 - y1)*ln((1 - y1)/(1 - p1))"),
        ("0.4", sp.Matrix([[sp.Symbol(r"\lambda") / 3, sp.Symbol("gamma")]])),
        ("0.4", ["0.333*λ", "gamma"]),
        *[("0.5", x) for x in (0.69, 0.693, 0.6931, "log(2)", sp.log(2), np.float32(np.log(2)))],
        ("0.5", Fraction(693, 1000)),
        ("0.6", (1000, 0.123, 1e-16)),
        ("0.6", np.array([[1000], [0.12], [0]])),
        ("0.7", np.logaddexp.reduce),
        ("0.9", "(C) and (A)"),
        ("0.10", 4.25e-18),
        ("0.11", lambda r: (sum(r**2), list(r + r))),
        ("0.12", 104),
        ("0.13", sp.oo),
    ],
)
def test_accepts_any_equivalent_form(samples, number, answer):
    assert grade(number, answer) == CORRECT


def in_place(pred, target):
    pred -= target
    return np.mean(pred**2 / target)


def no_return(pred, target):
    relative_error(pred, target)


@pytest.mark.parametrize(
    ("number", "answer", "remark"),
    [
        ("0.1", 2 * (y - p) / N, "At p = .* should give .*sign.*swapped p and y"),
        ("0.1", (p - y) / N, "factor of 2"),
        ("0.1", 2 * (p - y), "1/N is missing"),
        ("0.1", 2 * (p - y) / N**2, "extra 1/N"),
        ("0.1", 2.02 * (p - y) / N, "1.01 times"),
        ("0.1", "2*r/N + 1", "by a constant"),
        ("0.1", 2 * abs(p - y) / N, "should give"),
        ("0.1", 2 * z / N, "holds z. Write it in terms of p, y, N, r"),
        ("0.1", "f(p)", "f is not defined"),
        ("0.1", [p, y], "one formula"),
        ("0.2", "sign(w0)*(abs(w0) - alpha/H)", "should give 0"),
        ("0.3", "p1*log(p1/y1) + p2*log(p2/y2)", "swapped y1, y2 and p1, p2"),
        ("0.4", "[gamma, lambda/3]", "Hint: Order."),
        ("0.5", 0.7, "too large.*more digits"),
        ("0.5", 0.694, "too large"),
        ("0.5", -0.693, "too small.*sign"),
        ("0.5", 1.386, "factor of 2"),
        ("0.5", 3.47, "1/N is missing"),
        ("0.5", 1, "bits"),
        ("0.5", np.inf, "overflow"),
        ("0.5", np.nan, "overflow"),
        ("0.5", p, "holds p"),
        ("0.6", [1001, 0.12345, 0], r"Entry \[0\]"),
        ("0.6", [1000, 0, 0], r"Entry \[1\]"),
        ("0.6", 1000, "a list of 3 numbers"),
        ("0.7", lambda z: np.log(np.exp(z).sum()), r"\[1000, 0\].* returns inf.*overflow"),
        ("0.8", lambda a, b: -relative_error(a, b), "sign"),
        ("0.8", lambda a, b: relative_error(a, b) / 2, "factor of 2"),
        ("0.8", lambda a, b: np.sum((a - b) ** 2 / b), "1/N is missing"),
        ("0.8", lambda a, b: relative_error(b, a), "swapped arguments 1 and 2"),
        ("0.8", lambda a, b: (a - b) ** 2 / b, r"shape \(5,\); it should return a number"),
        ("0.8", lambda a, b: a[9], "raised IndexError"),
        ("0.8", lambda a: a, "raised TypeError"),
        ("0.8", in_place, "changed its input"),
        ("0.8", no_return, "returned None"),
        ("0.8", 0.3, "asks for a function"),
        ("0.9", "a", "missing"),
        ("0.9", "b", "Hint: Not b."),
        ("0.9", "d", "Choose from"),
        ("0.10", 0, "too small"),
        ("0.11", lambda r: (r @ r, r), r"should return \(10, \[2, 6\]\)"),
        ("0.12", 106, "too large"),
        ("0.13", 3, "too small"),
    ],
)
def test_explains_a_wrong_answer(samples, number, answer, remark):
    feedback = grade(number, answer)
    assert feedback.verdict == "not right yet"
    assert re.search(remark, " ".join(feedback.remarks)), feedback.remarks


def only_dots(z): ...


def dots_and_docstring(z):
    """Return the log of the sum of the exponentials."""
    ...


def half_done(z):
    largest = ...
    return z - largest


@pytest.mark.parametrize("answer", [..., only_dots, dots_and_docstring, half_done, lambda z: ...])
def test_an_unanswered_cell_says_so(samples, answer, capsys):
    check("0.7", answer)
    assert capsys.readouterr().out.startswith("Exercise 0.7: not answered yet.")


ODDITIES = [
    *(
        None,
        True,
        object(),
        {},
        [],
        [[1], [2, 3]],
        {1, 2},
        b"1",
        1j,
        -(10**400),
        "?",
        "1/0",
        "p = y",
    ),
    *(np.empty((0, 2)), np.array(["a"]), np.zeros((2, 2, 2)), sp.zoo, sp.nan, p > 0, sp.sin, str),
    *(sp.Piecewise((1, p > 50)), sp.Matrix(0, 0, []), sp.MatrixSymbol("A", 2, 2), "log()", [None]),
    *(lambda *_: "text", lambda *_: (), lambda *_: p, lambda *_: sys.exit(), lambda *_: [[1], 2]),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("number", SAMPLES)
def test_no_answer_raises_or_warns(samples, number, capsys):
    for answer in ODDITIES:
        check(number, answer)
        refusals = (f"Exercise {number}: not right yet.", f"Exercise {number}: not marked.")
        assert capsys.readouterr().out.startswith(refusals), answer


def test_a_wrong_exercise_number_or_declaration_is_an_error():
    with pytest.raises(ValueError, match="no check"):
        check("99.1", 1)
    with pytest.raises(ValueError, match="as text"):
        check(4.2, 1)
    with pytest.raises(ValueError, match="narrow"):
        Formula("log(p)", real="p").grade("p")
    with pytest.raises(ValueError, match="holds y"):
        Formula("p - y", real="p").grade("p")


def wrong_answers(exercise):
    """Yield the solution with its sign changed, doubled, and moved."""
    if isinstance(exercise, Choice):
        options = exercise.options.split(",")
        yield from (x for x in options if exercise.picks(x) != exercise.picks(exercise.solution))
        return
    for scale, shift in [(-1, -1), (2, 1), (-1, 0), (2, 0)]:
        if isinstance(exercise, Function):
            right = np.concatenate([part.ravel() for parts in exercise.right for part in parts])

            def changed(*arguments, scale=scale, shift=shift):
                result = exercise.solution(*arguments)
                parts = result if isinstance(result, tuple) else (result,)
                return tuple(scale * np.array(part, float) + shift for part in parts)

        elif isinstance(exercise, Formula):
            right = exercise.tabulate(exercise.formulas, exercise.points)
            changed = scale * exercise.formulas + shift
        else:
            right = exercise.as_answer(exercise.solution)
            changed = scale * right + shift
        if not np.array_equal(scale * right + shift, right, equal_nan=True):
            yield changed


DECLARED = [
    pytest.param(number, exercise, id=f"chapter{chapter:02d}-{number}")
    for chapter in CHAPTERS
    for number, exercise in exercises_of(chapter).items()
]


@pytest.mark.parametrize(("number", "exercise"), [*DECLARED, *SAMPLES.items()])
def test_declared_check(number, exercise, monkeypatch):
    monkeypatch.setattr(checking, "exercises_of", lambda chapter: {number: exercise})
    exercise = exercise.printed if isinstance(exercise, Drawn) else exercise
    as_answer = exercise.as_answer
    assert grade(number, as_answer(exercise.solution)) == CORRECT
    assert grade(number, ...) == UNANSWERED
    assert {grade(number, x).verdict for x in wrong_answers(exercise)} == {"not right yet"}
    for hint, slip in exercise.slips.items():
        assert f"Hint: {hint}" in grade(number, as_answer(slip)).remarks


def test_a_factor_of_two_inside_a_formula_is_named():
    exercise = Formula("H/(H + 2*alpha)", positive="H alpha")
    assert "a factor of 2 beside" in str(exercise.grade("H/(H + alpha)"))


@pytest.mark.parametrize(
    ("exercise", "right", "wrong"),
    [
        (Number(5), 5, 6),
        (Formula("2*r", real="r"), "r + r", "r"),
        (Function(np.square, ([1.0, 3.0],)), lambda r: r * r, abs),
        (Choice("a", options="a, b"), "A", "b"),
    ],
)
def test_an_exercise_declared_on_the_spot(exercise, right, wrong, capsys):
    check(exercise, right)
    assert capsys.readouterr().out == "Your answer: correct.\n"
    assert_correct(exercise, right)
    with pytest.raises(AssertionError, match="not right yet"):
        assert_correct(exercise, wrong)
    with pytest.raises(AssertionError, match="not answered yet"):
        assert_correct(exercise, ...)


def test_a_float_index_is_an_error_and_not_a_blank(capsys):
    def second(x):
        return x[1]

    check(Function(second, (np.arange(3.0),), reorder=False), lambda x: x[1.0])
    assert "IndexError" in capsys.readouterr().out
