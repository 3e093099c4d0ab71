"""Turn text into arrays of numbers, for the language models of chapter 11."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from lossbook.checks import Array
from lossbook.datasets.text import Corpus

UNKNOWN = "�"
MARKS = ("none", "comma", "stop")
MIN_PARAGRAPHS = 20


def read_corpus(*paths: str | Path) -> Corpus:
    """Read your own text: one UTF-8 file for each class, with blank lines between paragraphs.

    A class is named after its file. Paragraphs with the same words are kept once, so that none
    is in both halves of a split, and those with no words are dropped.

    Examples
    --------
    >>> corpus = read_corpus("letters.txt", "reports.txt")  # doctest: +SKIP
    """
    if len(paths) < 2:
        raise ValueError(
            f"Give at least two files, one for each class; found {len(paths)}. "
            "If you have one text, cut it into an early and a late part."
        )
    found: dict[tuple[str, ...], tuple[str, int]] = {}
    for label, path in enumerate(paths):
        before = len(found)
        for paragraph in _paragraphs(Path(path).expanduser()):
            if key := tuple(words(paragraph)):
                found.setdefault(key, (paragraph, label))
        if len(found) - before < MIN_PARAGRAPHS:
            raise ValueError(
                f"{path} needs at least {MIN_PARAGRAPHS} paragraphs that are not repeats, but has "
                f"{len(found) - before}. Add text, or put blank lines between its paragraphs."
            )
    paragraphs, labels = zip(*found.values(), strict=True)
    return Corpus(paragraphs, np.array(labels), tuple(Path(path).stem for path in paths))


def _paragraphs(path: Path) -> list[str]:
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text. Save it as plain text in UTF-8.") from error
    blocks = re.split(r"\n\s*\n", unicodedata.normalize("NFC", content))
    return [" ".join(block.split()) for block in blocks]


def words(paragraph: str) -> list[str]:
    """Split at spaces, and give each word in lower case without the punctuation around it.

    Examples
    --------
    >>> words("If so (and it's rare), stop.")
    ['if', 'so', 'and', "it's", 'rare', 'stop']
    """
    return [word for word, _ in _words_and_tails(paragraph)]


def marks(paragraph: str) -> list[int]:
    """Say what follows each of `words`: 1 for a comma, 2 for any of ``. ? !``, otherwise 0.

    Examples
    --------
    >>> [MARKS[mark] for mark in marks("If so, stop.")]
    ['none', 'comma', 'stop']
    """
    return [
        1 if "," in tail else 2 if set(tail) & set(".?!") else 0
        for _, tail in _words_and_tails(paragraph)
    ]


def _words_and_tails(paragraph: str) -> list[list[str]]:
    pairs: list[list[str]] = []
    for chunk in paragraph.lower().split():
        # Letters, numbers and the marks that combine with them, in any script.
        inside = [i for i, sign in enumerate(chunk) if unicodedata.category(sign)[0] in "LNM"]
        if inside:
            pairs.append([chunk[inside[0] : inside[-1] + 1], chunk[inside[-1] + 1 :]])
        elif pairs:
            pairs[-1][1] += chunk
    return pairs


class Vocabulary:
    """Numbers for the commonest tokens. Number 0 stands for all the others.

    Parameters
    ----------
    sequences : iterable of sequences of str
        The training text, as lists of words or as strings of characters.
    size : int
        The most tokens to keep, counting number 0. Ties go to the token seen first.

    Examples
    --------
    >>> alphabet = Vocabulary(["banana"], size=3)
    >>> alphabet.encode("nab").tolist(), alphabet.decode([1, 2]), len(alphabet)
    ([2, 1, 0], ['a', 'n'], 3)
    """

    def __init__(self, sequences: Iterable[Sequence[str]], size: int) -> None:
        if size < 2:
            raise ValueError(f"size must be at least 2, but is {size}.")
        counts = Counter(token for tokens in sequences for token in tokens if token != UNKNOWN)
        self.tokens = (UNKNOWN, *(token for token, _ in counts.most_common(size - 1)))
        self._numbers = {token: number for number, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, tokens: Iterable[str]) -> Array:
        """Give each token's number."""
        return np.array([self._numbers.get(token, 0) for token in tokens], dtype=int)

    def decode(self, numbers: Iterable[int]) -> list[str]:
        """Give each number's token."""
        return [self.tokens[number] for number in numbers]


def pad(sequences: Sequence[Sequence[int] | Array], fill: int) -> Array:
    """Stack sequences as rows, with `fill` after the end of each that is short.

    Examples
    --------
    >>> pad([[4, 5, 6], [7]], fill=-100).tolist()
    [[4, 5, 6], [7, -100, -100]]
    """
    rows = np.full((len(sequences), max(map(len, sequences), default=0)), fill)
    for row, sequence in zip(rows, sequences, strict=True):
        row[: len(sequence)] = sequence
    return rows
