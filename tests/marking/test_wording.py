"""Words that leave an answer as it is are dropped, and what is unclear gets no verdict."""

import numpy as np
import pytest

from lossbook.teaching.exercises import Choice, Formula, Function, Number, assert_correct, grade

ABOVE = Formula("1/(1 + k)", positive="k", bound=">")
RATIO = Formula("sqrt(alpha/H)", positive="alpha H")
LETTERS = Choice("a, c", options="a, b, c")


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        *[("18.5", x) for x in ("13 frames", "thirteen", "at least 13 frames", "T ≥ 13")],
        *[("15.1", x) for x in ("1.5 breakdowns a year", "1.5/year", "1,5 per year")],
        *[
            ("17.6", x)
            for x in ("0.69 nats", "The first loss is about 0.69.", "~0.693", "-ln σ(0)")
        ],
        *[("4.4", x) for x in ("one third", "a third", "p > 1/3", "1/3 < p", "above 1/3")],
        *[("17.6", x) for x in (r"$0.69\,\text{ nats}$", "It's 0.69 (nats)", r"\boxed{\log_e 2}")],
        *[("4.4", x) for x in (r"p \gt 1/3", "1/3?", "`1/3`;")],
        ("1.7", "B(1 - ρ²)"),
        ("7.2", "c - c ln c + c/2 (w - ln c)²"),
        ("2.6", "[0.693 hours, 1 hour]"),
        ("14.7", "0.3 nats/token"),
        ("16.7", "log c nats"),
        ("9.5", "|w0| < √(2α/H)"),
        ("13.8", "(1+u)ᵐ − 1"),
        ("15.4", "(1 - y/μ)σ(z)"),
        ("6.5", "No, it is not convex"),
        ("1.5", "many, because the Hessian is singular"),
        ("2.5", "Both of them"),
        *[(LETTERS, x) for x in ("ac", "a) c)", "only a and c")],
        *[(ABOVE, x) for x in ("q > 1/(1+k)", "≥ 1/(k+1)")],
        # A declared symbol is never a word or a function.
        (Formula("2*token", real="token"), "2 token"),
        (Formula("sigma*(1 + r)", real="sigma r"), "σ(1 + r)"),
        (Formula("6*x", real="x"), "2 x (1 + 2)"),
    ],
)
def test_words_around_a_right_answer(exercise, answer):
    assert_correct(exercise, answer)


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        *[("18.5", x) for x in ("12 frames", "twelve", "minus 13", "12,9")],
        *[(LETTERS, x) for x in ("abc", "not a, c", "a or c", "b because of a and c")],
        (ABOVE, "q > k/(1+k)"),
        ("6.5", "it is convex"),
    ],
)
def test_words_around_a_wrong_answer(exercise, answer):
    assert grade(exercise, answer).verdict == "not right yet"


@pytest.mark.parametrize(
    ("exercise", "answer", "cause"),
    [
        *[("18.5", x, "Leave out any words") for x in ("13 thousand", "it is not 13", "13 hours")],
        *[("18.5", x, "the bound alone") for x in ("T > 13", "at most 13")],
        *[(ABOVE, x, "the bound alone") for x in ("q < 1/(1+k)", "k > 1/(1+k)")],
        (Number(0.5), "p > 1/2", "the bound alone"),
        ("18.8", "1/2 < b < 1/√2", "a range"),
        ("17.6", "1 bit", "in nats"),
        ("20.7", "0.2036 at x = 2.51", "without “at x = 2.51”"),
        *[(Number([1, 0]), x, "comma in 1,000") for x in ("1,000", "[1,000]")],
        (Number(3.219), "3,219", "comma in 3,219"),
        (Number(3), "log(8,2)", "comma in 8,2"),
        (Number(1716), "1 716", "side by side"),
        *[(RATIO, x, "ambiguous") for x in ("α/2H", "√2α", "(α/H)^1/2")],
        (RATIO, "√(α/h)", "capital"),
        (RATIO, "√(α/H", "could not be read"),
        *[(Number(1), x, "could not be read") for x in ("1 ± 0.1", "(" * 400 + "1" + ")" * 400)],
    ],
)
def test_what_is_unclear_is_named_and_not_marked(exercise, answer, cause):
    feedback = grade(exercise, answer)
    assert feedback.verdict == "not marked"
    assert cause in " ".join(feedback.remarks)


def test_a_root_without_brackets_is_said_to_stop_at_the_slash():
    assert "√α above the line" in grade(RATIO, "√α/H").remarks[-1]


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("r ^ 2", "written **"),
        ("r if r > 0 else -r", "np.where"),
        ("log(r)", "np.log?"),
        ("softmax(r)", "lb.softmax?"),
        ("math.log(r)", "import math"),
    ],
)
def test_a_functions_usual_errors_get_a_hint(body, hint):
    feedback = grade(Function(np.square, ([1.0, -2.0],)), eval(f"lambda r: {body}", {}))
    assert hint in feedback.remarks[-1]
