"""The answer boxes' Python, run from the site's own bundle with no library but NumPy beside it."""

import hashlib
import importlib
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import asdict
from importlib.metadata import files

import pytest
import sympy as sp
from marking.chapters import cells_of, exercises_in, readers_code, solution_code

from lossbook.publishing import BookError
from lossbook.publishing.live.cells import NOTEBOOK_ONLY, answer_cell, imports_by_name
from lossbook.publishing.live.downloads import Pin, fetch
from lossbook.publishing.live.runtime import write_bundle
from lossbook.teaching.answers import CHAPTERS
from lossbook.teaching.exercises import exercises_of, grade

SERVE = """
import importlib.util, sys
sys.path.insert(0, sys.argv[1])
spec = importlib.util.spec_from_file_location("numpy", sys.argv[2])
sys.modules["numpy"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["numpy"])
import marker
for request in sys.stdin:
    print(marker.mark(request), flush=True)
"""


def box(number):
    chapter = int(number.partition(".")[0])
    imports = next(cell.source for cell in cells_of(chapter) if cell.cell_type == "code")
    asked = answer_cell(readers_code(exercises_in(chapter)[number]))
    return asdict(asked) | {"imports": imports_by_name(imports)}


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(folder / "marking.zip")
    with zipfile.ZipFile(folder / "marking.zip") as bundle:
        bundle.extractall(folder)
    numpy = next(x.locate() for x in files("numpy") if x.as_posix() == "numpy/__init__.py")
    # -I and -S leave the installed packages out of reach.
    command = [sys.executable, "-I", "-S", "-c", SERVE, folder, numpy]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:

        def ask(number, text):
            python.stdin.write(json.dumps([box(number), text]).encode() + b"\n")
            python.stdin.flush()
            return json.loads(python.stdout.readline())

        yield ask


def typed(answers):
    """Return those of an exercise's tried answers that can be typed as they print."""
    plain = [x for x in answers if isinstance(x, str | int | float | list | sp.Expr)]
    return [text for text in map(str, plain) if not re.search(r"<class|\{\w+:", text)]


def right_and_wrong(number):
    cell = box(number)
    if cell["starter"]:
        solution = f"from lossbook.teaching.exercises import find\nf = find({number!r}).solution\n"
        return [f"{solution}{cell['name']} = f"], [cell["starter"].replace("...", "-123.0")]
    module = f"marking.test_{CHAPTERS[int(number.partition('.')[0])]}"
    tried = importlib.import_module(module).ANSWERS[number]
    return typed(tried.right), typed(tried.wrong)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_exercise_offered_is_marked_and_no_other_could_be(mark, chapter):
    for number in exercises_of(chapter):
        right, wrong = right_and_wrong(number)
        verdicts = [mark(number, text)["verdict"] for text in (right[0], wrong[0])]
        expected = ["not marked"] * 2 if number in NOTEBOOK_ONLY else ["correct", "not right yet"]
        assert verdicts == expected, number


@pytest.mark.parametrize(
    ("number", "text"),
    [
        ("9.1", "5/2, 0, -1/4"),
        ("9.1", "np.array([2.5, 0, -0.25])"),
        ("9.1", "lb.l1_closed_form(*given('9.1'))"),
        ("9.2", "answer = 6  # twice 3"),
        ("9.2", "α = 6"),
        ("9.2", "alpha = 6"),
        ("9.2", "2^3 - 2"),
        ("9.2", "path = 3\n2 * path"),
        ("9.2", "  x = 3\n  answer = 2 * x\n  check('9.2', answer)"),
        ("9.3", "sp.Max(w0 - alpha / H, 0)"),
        ("9.3", "max(w0 - alpha / H, 0)"),
        ("9.5", "np.sqrt(2 * alpha / H)"),
        ("9.5", "(2α/H)^(1/2)"),
        ("9.6", "4.55%"),
        ("9.6", "“4.55%”"),
        ("9.6", "0,0455"),
        ("9.6", "4,55e-2"),
        ("9.2", "x = 3; 2 * x"),
        ("9.2", "sum([1,2,3])"),
        ("9.2", "largest = np.ptp([1, 7])"),
        ("9.2", "x = 3\nprint(2 * x)"),
        ("9.2", "x = 3\ncheck('9.2', 2 * x)"),
        ("9.1", "2,5; 0; −0,25"),
        ("9.1", "2.5, 0 and -0.25"),
        ("9.1", "w3 = -0.25\nw1 = 2.5\nw2 = 0"),
        ("7.4", '"a" and "c"'),
    ],
)
def test_a_value_is_python_or_mathematics(mark, number, text):
    assert mark(number, text)["verdict"] == "correct"


@pytest.mark.parametrize("text", ["5 and 6", "6 or 4", "4; 6", "~-7", "13 % 7"])
def test_python_does_not_turn_a_wrong_value_into_the_right_one(mark, text):
    assert mark("9.2", text)["verdict"] != "correct"


@pytest.mark.parametrize("number", ["1.2", "4.3", "9.1", "12.4", "18.4"])
def test_a_worked_solution_can_be_pasted(mark, number):
    cells = exercises_in(int(number.partition(".")[0]))[number]
    assert mark(number, solution_code(cells))["verdict"] == "correct"


def test_a_function_may_be_renamed_and_typed_on_a_phone(mark):
    text = "def rise(w, w0, H):\n\td = w − w0\n    return d @ H @ d × 0.5"
    assert mark("7.3", text)["verdict"] == "correct"


def test_feedback_is_the_notebooks(mark):
    expected = grade("9.5", "α/H")
    assert mark("9.5", "alpha / H")["remarks"] == list(expected.remarks)


@pytest.mark.parametrize(
    ("number", "text", "said"),
    [
        ("9.2", "", "press Check"),
        ("9.2", "5^3", "not right yet"),  # Python's ^ would make it the right answer, 6.
        ("9.2", "np.sqr(36)", "Line 1 raised AttributeError"),
        ("9.2", "fit(lb.MSE(), [1, 2], [6, 12]).coef", "cannot load scipy"),
        ("9.4", "def my_lasso(X, y, alpha):\n    return ...", "press Check"),
        ("9.4", "def my_lasso(X, y, alpha)\n    return 0", "cannot read line 1"),
        ("9.4", "def f(): pass\ndef g(): pass", "must define my_lasso"),
        ("9.4", "def my_lasso(X, y, alpha):\n    import scipy", "cannot load scipy"),
        ("9.4", "def my_lasso(X, y, alpha):\n    return fit(X, y)", "cannot load scipy"),
        ("9.4", "def my_lasso(X, y, alpha):\n    return soft(y)", "only the imports"),
        ("9.2", "a = 3\nb = 2 * a", "end it with a line"),
        ("9.4", "import scipy", "cannot load scipy"),
        ("9.4", "print('seen')\nraise SystemExit", "Line 2 raised SystemExit"),
        ("9.4", "print('seen')", "seen"),
    ],
)
def test_what_goes_wrong_is_explained(mark, number, text, said):
    assert said in str(mark(number, text))


def test_an_answer_leaves_no_names_for_the_next(mark):
    assert mark("9.2", "kept = 6\nkept")["verdict"] == "correct"
    assert "holds kept" in mark("9.2", "kept + 0")["remarks"][0]


def pin(written):
    command = (sys.executable, "-c", f"open('file', 'w').write({written!r})")
    return Pin("file", hashlib.sha256(b"sound").hexdigest(), command)


def test_a_download_is_kept_and_a_damaged_one_replaced(tmp_path):
    fetch(pin("sound"), tmp_path)
    kept = fetch(pin("never fetched"), tmp_path)
    assert kept.read_text() == "sound"
    kept.write_text("damaged")
    assert fetch(pin("sound"), tmp_path).read_text() == "sound"


def test_another_file_than_the_pinned_one_is_refused(tmp_path):
    with pytest.raises(BookError, match="not the pinned file"):
        fetch(pin("other"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BookError, match=r"needs npm.*Install Node"):
        fetch(Pin("file", "", ("npm",)), tmp_path)
