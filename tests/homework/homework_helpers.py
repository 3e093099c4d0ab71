"""Write a lecturer's notebook, and set a sheet as the command does."""

import argparse

import nbformat
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose

from lossbook.publishing.homework import arguments, command

IMPORTS = code(
    "import numpy as np\n"
    "from lossbook.teaching.exercises import Choice, Formula, Function, Number, check"
)

# All four kinds, and a question in words. No two sets of them are worth the same marks.
OWN_CELLS = [
    prose("# Week 3: robust losses\n\nDue on Friday."),
    IMPORTS,
    prose("## A mean error (2 marks)\n\nFind the MAE of the residuals."),
    code(
        "residuals = np.array([3, -40, 8])\nanswer = ...\n"
        "check(Number(np.abs(residuals).mean()), answer)"
    ),
    prose("## The worst error (4 marks)\n\nWrite a function that gives $\\max_i |p_i - y_i|$."),
    code(
        "def my_worst(p, y):\n    return ...\n\n"
        "def reference(p, y):\n    return np.abs(p - y).max()\n\n"
        "check(Function(reference, lambda rng: tuple(rng.normal(size=(2, 5)))), my_worst)"
    ),
    prose("## A slope (8 marks)\n\nDifferentiate $\\log\\cosh r$ in $r$."),
    code('answer = ...\ncheck(Formula("tanh(r)", real="r"), answer)'),
    prose("## An outlier (16 marks)\n\nWhich moves less: (a) the mean or (b) the median?"),
    code('answer = ...\ncheck(Choice("b", options="a, b"), answer)'),
    prose("## Why? (32 marks)\n\nExplain.\n\n### Solution\n\nEach sample pulls equally hard."),
]


def save_notebook(path, *cells):
    cells = [nbformat.from_dict(cell | {"id": f"cell{i}"}) for i, cell in enumerate(cells)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def set_homework(*words):
    parser = argparse.ArgumentParser()
    arguments.add_arguments(parser)
    command.run(parser.parse_args(list(map(str, words))))


# A chapter 9 in the book's format, with a drawn exercise, a fixed one and one for reasoning.
CHAPTER_9 = [
    prose("# L1 selects"),
    code(
        "import numpy as np\nimport sympy as sp\nimport absent_framework\n\nimport lossbook as lb\n"
        "from lossbook.teaching import setup, table\n"
        "from lossbook.teaching.exercises import check, given\n\nsetup()"
    ),
    prose(
        ":::{exercise} Three weights ★☆☆\n:label: exercise-9-1\n:enumerator: 9.1\n\n"
        "Take $w_0 = (3, -0.5, -0.5)$, curvatures $H = (2, 1, 4)$ and $\\alpha = 1$. Find the L1 "
        "solution, and compare [ridge](08-l2-shrinks.ipynb#a-part) and "
        "[chapter 7](../regularisation/07-taylor-expansion.ipynb). Name $a[i](x)$ as in the "
        "[list of terms](../appendices/glossary.ipynb).\n\n"
        "```{hint}\n:class: dropdown\n\nStart with the thresholds.\n```\n:::"
    ),
    code('w0, H, alpha = given("9.1")\nanswer = ...  # three weights\ncheck("9.1", answer)'),
    prose(
        ":::{solution} exercise-9-1\n:class: dropdown\n\nEach weight moves towards zero.\n\n"
        "With these numbers the first becomes 2.5.\n:::"
    ),
    code(
        '# Solution 9.1\nw0, H, alpha = given("9.1")\ncheck("9.1", lb.l1_closed_form(w0, H, alpha))'
    ),
    prose(
        ":::{exercise} The last to go\n:label: exercise-9-2\n:enumerator: 9.2\n\n"
        "Take $w_0 = (4, -1, 0.5)$ and $H = (0.5, 6, 2)$. Which $\\alpha$ first zeroes all?\n:::"
    ),
    code('answer = ...\ncheck("9.2", answer)'),
    prose(":::{solution} exercise-9-2\n:class: dropdown\n\nThe second holds out longest.\n:::"),
    code('# Solution 9.2\ncheck("9.2", max(4 * 0.5, 1 * 6, 0.5 * 2))'),
    prose(":::{exercise} In words\n:label: exercise-9-90\n:enumerator: 9.90\n\nWhy zeros?\n:::"),
    prose(":::{solution} exercise-9-90\n:class: dropdown\n\nThe penalty has a kink.\n:::"),
    code("# Solution 9.90\nabsent_framework.demonstrate()"),
]
