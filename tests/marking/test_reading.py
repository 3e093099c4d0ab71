"""An answer means the same in any notation and any container, and text is never run."""

import itertools
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import lossbook as lb
from lossbook.teaching.exercises import Choice, Formula, Function, Number, assert_correct

w, H, alpha = sp.symbols("w0 H alpha", real=True)
a, b = sp.symbols("a b")
SOFT = sp.sign(w) * sp.Max(abs(w) - alpha / H, 0)


def formula(solution):
    return Formula(solution, real="w0", positive="H alpha")


def said(exercise, answer):
    feedback = exercise.grade(answer)
    assert feedback.verdict == "not right yet"
    return " ".join(feedback.remarks)


NOTATIONS = {
    sp.sqrt(2 * alpha / H): [
        *("√(2α/H)", "√2·√α/√H", "(2α/H)^½", "(2 alpha H⁻¹)**0.5", "sqrt(2×α÷H)", "1.414 √(α/H)"),
        *(r"\sqrt{\frac{2\alpha}{H}}", r"$$\sqrt{2\,\alpha / H}$$", r"\(\sqrt[2]{\dfrac{2α}H}\)"),
        *("|w₀| = np.sqrt(2*alpha/H)", "threshold ≈ √（2α／H）.", "(2*alpha/H)**Rational(1, 2)"),
        *(r"\left(\frac{2 \cdot \alpha}{H}\right)^{1/2}", "\\sqrt{\frac{2\alpha}{H}}"),
    ],
    H * w**2 / 2: ["½Hw₀²", "1/2 H w_0^2", r"\frac12 H w_{0}^{2}", "1/2(Hw0^2)", "H/2 w[0]**2"],
    sp.log(1 + sp.exp(-w)): ["ln(1 + e^-w0)", r"\log\left(1+e^{-w_0}\right)", "-log sigmoid(w0)"],
    -(w**2) + 2**-w: ["-w0^2 + 2^-w0", "−w₀² + 1/2**w0"],
    2 ** (H**2): ["2^H^2"],
    H / (1 + sp.exp(-w)): ["Hσ(w0)", r"H\sigma\left(w_0\right)", "H Exp(-logaddexp(0, -w0))"],
    H / 2 + alpha: [r"\frac H2 + \alpha", "0,5H + α", "H/2 + α + O(w0^2)", "w0 ← H/2 + α"],
    sp.log(H) / sp.log(2): ["log2(H)", r"\log_2 H", "log(H, 2)", "ln H / ln2", "log(H)/log2"],
    SOFT: [
        "sgn(w0)(|w0| − α/H)₊",
        r"\operatorname{sign}(w_0) \max\{\lvert w_0 \rvert - \alpha/H, 0\}",
        "w0 - np.clip(w0, -α/H, α/H)",
        "0 if -α/H ≤ w0 ≤ α/H else w0 - sign(w0) α/H",
        "0 if w0 < α/H and w0 > -α/H else w0 - sign(w0) α/H",
        "(|w0| > α/H) * (w0 - w0/|w0| * α/H)",
        "np.where(abs(w0) > α/H, w0 - sign(w0)*α/H, 0)",
        r"\begin{cases} w_0 - \alpha/H, & \text{if } w_0 > \alpha/H \\"
        r" w_0 + \alpha/H & w_0 \le -\alpha/H \\ 0 & \text{otherwise} \end{cases}",
    ],
    abs(abs(w) - 2 * abs(H)): ["||w0| - 2*|H||", "|(|w0| - 2|H|)|"],
    2 * w: ["diff(w0**2, w0)", sp.Eq(2 * w, a), pd.Series([2 * w]), {2 * w}, iter([2 * w])],
}


@pytest.mark.parametrize(
    ("solution", "answer"), [(x, answer) for x, forms in NOTATIONS.items() for answer in forms]
)
def test_notations_of_a_formula(solution, answer):
    assert_correct(formula(solution), answer)


@pytest.mark.parametrize(
    ("value", "answer"),
    [
        *[(0.0455, x) for x in ("4.55%", r"4.55\,\%", "4.55×10⁻²", "91/2000", Decimal("0.0455"))],
        *[(1000, x) for x in ("1,000", "N = 1,000", "1e3", "1_000", r"10^{3}", ["1,000"])],
        (1250, "1,250"),
        (1250, "1{,}250"),
        (1250, "1.25 x 10^3"),
        ([2, -1], r"(2, -1)^\top"),
        (250, "max(1,250)"),
        ([1, 250], "1,250"),
        ([1, 0], "[1, 0]"),
        (1.5, "1½"),
        (1 / 3, "p = 1/3 ≈ 0.333"),
        (np.log(9001), "ln(9,001)"),
        (53 * np.log(2), "53 ln 2"),
        (np.inf, "∞"),
        *[(2.5, x) for x in ("2,5", "2,50", "x = 2,5", "(1,5 + 3,5)/2", "25,0E-1", "exp(ln(2,5))")],
        *[(0.693, x) for x in ("0,693", "69,3 %", "69.3 per cent")],
        (np.log(0.5), "log(0,5)"),
        (5, "max(0,5)"),
        *[([2.4, -3], x) for x in ("2,4; -3", "[2,4, -3]", "2,4 -3", "[ 2.4 -3. ]", "2.4\n-3")],
        ([2.375, 0.175], "2,375; 0,175"),
        ([2, -1], "w = (2,-1)ᵀ"),
        *[(1716, x) for x in ("C(13,6)", "13 choose 6", r"\binom{13}{6}", "math.comb(13, 6)")],
        (0.0455, "2(1 - Φ(2))"),
        (np.log(1 + np.e + np.e**2), "logsumexp([2,1,0])"),
        *[(4, x) for x in ("∛64", "2 x (1 + 1)")],
        ([[3, -2], [0, 1]], r"\begin{pmatrix} 3 & -2 \\ 0 & 1 \end{pmatrix}"),
        ([[3, -2], [0, 1]], pd.DataFrame([[3, -2], [0, 1]])),
    ],
)
def test_notations_of_a_number(value, answer):
    assert_correct(Number(value), answer)


@pytest.mark.parametrize(
    "answer",
    [
        *([2, 6], (2, 6), np.array([[2], [6]]), sp.Matrix([2, 6]), sp.Array([2, 6]), [[2, 6]]),
        *(pd.Series([2, 6]), pd.Series({"b": 6, "a": 2}), range(2, 7, 4), (x for x in (2, 6))),
        *(sp.solve([a - 2, b - 6], [b, a]), sp.solve([a - 2, b - 6], dict=True), sp.Interval(2, 6)),
        *([sp.Eq(b, 6), sp.Eq(a, 2)], sp.linsolve([a - 2, b - 6], [a, b]), ["4/2", "6"]),
        *("2, 6", "2 and 6", "(2; 6)", "b = 6, a = 2", "(a, b) = (2, 6)", "np.array([2., 6.])"),
        *("2 6", "2 to 6", "between 2 and 6", "b: 6, a: 2", "b = 6\na = 2"),
    ],
)
def test_containers_of_numbers(answer):
    assert_correct(Number([2, 6], names="a b"), answer)


def test_order_counts_unless_it_is_declared_not_to():
    for answer in ([6, 2], {"a": 6, "b": 2}, "b = 2, a = 6"):
        assert "too large" in said(Number([2, 6], names="a b"), answer)
    for answer in ({2, 6}, "{6, 2}", sp.FiniteSet(2, 6)):
        assert "no order" in said(Number([2, 6]), answer)
        assert_correct(Number([6, 2], ordered=False), answer)


@pytest.mark.parametrize(
    "pack",
    [
        list,
        tuple,
        np.array,
        iter,
        pd.Series,
        sp.Matrix,
        lambda x: dict(zip("ab", x, strict=True)),
    ],
)
@pytest.mark.parametrize("declared", [tuple, np.array])
def test_containers_of_a_functions_results(pack, declared):
    exercise = Function(lambda x: declared([x.min(), x.max()]), ([3.0, 1.0, 2.0],))
    assert_correct(exercise, lambda x: pack([min(x), max(x)]))
    assert "should return" in said(exercise, lambda x: pack([max(x), min(x)]))


def test_a_functions_results_keep_their_number_and_shapes():
    exercise = Function(lambda r: (r @ r, 2 * r), ([3.0, 1.0],))
    assert_correct(exercise, lambda r: [[r @ r], (2 * x for x in r)])
    for wrong in (lambda r: r @ r, lambda r: (r @ r, 2 * r, 0), lambda r: (r @ r, 2 * r[:, None])):
        assert "should return a number and an array" in said(exercise, wrong)


def test_choices():
    exercise = Choice("L1(0.5), yes", options="L1(0.5), L1(2), L2(0.5), yes, no")
    for answer in ([lb.L1(0.5), True], "Yes & lb.L1(alpha=.5)", np.array(["yes", "l1(0.5)"])):
        assert_correct(exercise, answer)
    for answer in ("L1, yes", "not L1(0.5), yes", "L1(0.5) or yes", [lb.L1(2), "yes"]):
        said(exercise, answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "message"),
    [
        (Number(1000), (1, 000), "write 1000"),
        (Number(1), "True!", "not a real number"),
        (Number(1), "1+" * 1000 + "1", "longer than"),
        (Number(1), "9^9^9^9", "too large"),
        (Number(1), "((9^999)^999)^999", "too large"),
        (Number(1), "(10^9)!", "too large"),
        (Number(1), itertools.count(), "more than"),
    ],
)
def test_what_is_no_number_or_too_large_is_named(exercise, answer, message):
    assert message in said(exercise, answer)


@pytest.mark.parametrize("text", ["print(5)", "pprint(5)", "[5][0].real", "len('hello')"])
def test_text_is_not_run_as_python(text, capsys):
    assert Number(5).grade(text).verdict != "correct"
    assert not capsys.readouterr().out


PIECES = [*"12.,αH|()[]{}^/*-+=<√²%!$ ", "w0", "ln", "max", r"\frac", " if ", " else "]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8))
def test_no_text_raises(text):
    for exercise in (Number(77.7), formula(77.7 * w), Choice("this", options="this, that")):
        assert exercise.grade(text).verdict != "correct"


def test_marking_loads_without_scipy_or_matplotlib():
    script = (
        "import sys; sys.modules.update(scipy=None, matplotlib=None, sklearn=None)\n"
        # The package `teaching` is entered without running its own imports, which draw figures.
        "from importlib.util import find_spec, module_from_spec\n"
        "sys.modules['lossbook.teaching'] = module_from_spec(find_spec('lossbook.teaching'))\n"
        "from lossbook.teaching.answers import CHAPTERS\n"
        "from lossbook.teaching.exercises import assert_correct, exercises_of\n"
        "assert all(map(exercises_of, CHAPTERS))\n"
        "assert_correct('9.3', 'max(w0 - alpha/H, 0)')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
