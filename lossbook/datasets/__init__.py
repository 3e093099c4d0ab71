"""The book's real data. Everything here loads without a network."""

from lossbook.datasets.split import train_test_split
from lossbook.datasets.tabular import Dataset, diabetes, digits, engel, longley, stackloss
from lossbook.datasets.text import Corpus, sympy_docstrings

__all__ = [
    "Corpus",
    "Dataset",
    "diabetes",
    "digits",
    "engel",
    "longley",
    "stackloss",
    "sympy_docstrings",
    "train_test_split",
]
