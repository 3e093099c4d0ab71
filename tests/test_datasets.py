import re
import subprocess
import sys
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest

from lossbook import datasets
from lossbook.datasets.text import _prose


@pytest.mark.parametrize(
    ("load", "shape"),
    [
        (datasets.stackloss, (21, 3)),
        (datasets.engel, (235, 1)),
        (datasets.longley, (16, 6)),
        (datasets.diabetes, (442, 10)),
        (datasets.digits, (1797, 64)),
    ],
)
def test_tables_are_named_frozen_and_fresh(load, shape):
    data = load()
    assert data.X.shape == shape == (len(data.y), len(data.feature_names))
    assert data.X.dtype == np.float64
    with pytest.raises(FrozenInstanceError):
        data.X = None
    data.X[:] = np.nan
    assert np.isfinite(load().X).all()


@pytest.mark.parametrize(
    ("load", "published"),
    [
        (
            datasets.longley,
            [-3482258.63, 15.0619, -0.0358192, -2.02023, -1.03323, -0.0511041, 1829.15],
        ),
        (datasets.stackloss, [-39.9197, 0.71564, 1.29529, -0.152123]),
        (datasets.engel, [147.475, 0.485178]),
    ],
)
def test_least_squares_gives_the_known_coefficients(load, published):
    data = load()
    design = np.column_stack([np.ones(len(data.y)), data.X])
    np.testing.assert_allclose(np.linalg.lstsq(design, data.y)[0], published, rtol=1e-5)


def test_diabetes_is_scaled_unless_asked_otherwise():
    np.testing.assert_allclose(np.linalg.norm(datasets.diabetes().X, axis=0), 1)
    assert datasets.diabetes(scaled=False).X[:, 0].min() > 18


def test_the_text_loads_without_importing_sympy_or_scikit_learn():
    code = (
        "import sys; from lossbook import datasets; datasets.sympy_docstrings(['geometry']);"
        "assert not {'sympy', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_corpus_is_labelled_prose_without_repeats():
    corpus = datasets.sympy_docstrings()
    assert len(corpus.paragraphs) == len(corpus.labels) > 1500
    assert np.bincount(corpus.labels, minlength=5).min() > 200
    letters = {re.sub("[^a-z]+", " ", text.lower()).strip() for text in corpus.paragraphs}
    assert len(letters) == len(corpus.paragraphs)
    assert not re.search(r">>>|===|[`\\\n]|[^ -~]", " ".join(corpus.paragraphs))
    for word, name in [("ellipse", "geometry"), ("random variable", "stats"), ("prime", "ntheory")]:
        labels = corpus.labels[[word in text for text in corpus.paragraphs]]
        assert corpus.label_names[np.bincount(labels).argmax()] == name


def test_only_prose_is_taken_from_a_docstring():
    docstring = (
        "Return the ``area`` of a :class:`~.Polygon` in\nsquare units [1]_.\n\n"
        "Parameters\n==========\n\nsides : a list of all the sides that it has\n\n"
        ">>> print('this is not prose, however long it is')\n\n"
        "References\n==========\n\nA Book about the Areas of Many Shapes\n\n"
        "Notes\n=====\n\nThe area of a line is always zero."
    )
    assert list(_prose(docstring)) == [
        "Return the area of a Polygon in square units.",
        "The area of a line is always zero.",
    ]


@pytest.mark.parametrize("names", [[], "geometry", ["geometri"]])
def test_unknown_subpackages_are_refused(names):
    with pytest.raises(ValueError, match="list of names"):
        datasets.sympy_docstrings(names)


def test_split_is_a_partition_that_keeps_samples_together():
    numbers = np.arange(20)
    series = pd.Series(2 * numbers, index=numbers[::-1])
    ragged = [[0] * number for number in numbers]
    parts = datasets.train_test_split(numbers, series, ragged, test_fraction=0.3)
    assert len(parts[1]) == 6
    assert sorted([*parts[0], *parts[1]]) == list(numbers)
    for half in (0, 1):
        np.testing.assert_array_equal(parts[2 + half], 2 * parts[half])
        assert list(map(len, parts[4 + half])) == list(parts[half])


def test_the_seed_decides_the_split():
    first, again, other = (datasets.train_test_split([*range(50)], seed=s) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("fraction", [0, 1, 25, -0.5, 0.01, np.nan])
def test_an_empty_part_is_refused(fraction):
    with pytest.raises(ValueError, match="test_fraction"):
        datasets.train_test_split(np.arange(10), test_fraction=fraction)


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match=r"\[4, 5\]"):
        datasets.train_test_split(np.ones(4), np.ones(5))
