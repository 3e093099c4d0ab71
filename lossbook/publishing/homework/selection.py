"""Read what the lecturer asked for: exercises, chapters, lectures and notebooks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from lossbook.publishing import BookError
from lossbook.publishing.homework.arguments import EXAMPLES
from lossbook.publishing.homework.from_book import book_question, exercise_numbers, lecture
from lossbook.publishing.homework.from_notebook import own_questions
from lossbook.publishing.homework.sheet import Question

NUMBER = r"\d{1,4}(?:\.\d{1,4})?"
ITEM = re.compile(
    r"(?:(?P<word>lectures?|lec|chapters?|ch|exercises?|ex)[-_:=. ]*)?"
    rf"(?P<first>{NUMBER})(?: *(?:-|–|\.\.|to) *(?P<last>{NUMBER}))?\.?"
    r"(?P<gap>(?:[ ,;、&]|\band\b)+|$)"
)


@dataclass
class Selection:
    """The questions asked for, in order and without repeats, and what came with them."""

    questions: list[Question] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def select(words: Sequence[str], seed: int | None) -> Selection:
    """Gather the questions that the words of a command line name."""
    selection = Selection()
    for is_file, group in groupby(words, _names_file):
        if is_file:
            for word in group:
                title, opening, questions = own_questions(_notebook_path(word))
                selection.titles += [title] if title else []
                selection.notes.append(opening)
                selection.questions += questions
            continue
        for kind, number in _items(" ".join(group)):
            if kind == "lecture":
                homework = lecture(int(number))
                selection.notes.append(homework.reading)
                numbers = homework.exercises
            else:
                numbers = exercise_numbers(int(number)) if kind == "chapter" else [number]
            selection.questions += [book_question(each, seed) for each in numbers]
    if not selection.questions:
        raise BookError(f"That names no exercises. Give {EXAMPLES}.")
    selection.questions = list(dict.fromkeys(selection.questions))
    selection.notes = list(dict.fromkeys(selection.notes))
    return selection


def _names_file(word: str) -> bool:
    return word.rstrip(",").lower().endswith(".ipynb")


def _notebook_path(word: str) -> Path:
    path = Path(word.rstrip(",")).expanduser()
    if not path.is_file():
        raise BookError(f"There is no notebook {path} in {Path.cwd()}.")
    return path


def _items(text: str) -> Iterator[tuple[str, str]]:
    """Yield ("exercise", "4.2"), ("chapter", "4") or ("lecture", "3") for each thing named."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    text = re.sub(r"^(?:[ ,;]|and\b)+", "", text)
    word = ""
    while text:
        item = ITEM.match(text)
        if not item:
            raise BookError(f"“{text}” is not understood. Give {EXAMPLES}.")
        first, last, rest = item["first"], item["last"] or item["first"], text[item.end() :]
        if not item["word"] and word in ("lecture", "lec") and "." not in first:
            raise BookError(f"Is {first} a lecture or a chapter? Put the word before it.")
        word = item["word"] or word
        kind = "exercise" if "." in first else "lecture" if word.startswith("l") else "chapter"
        if kind == "chapter" and not word and (pair := re.match(r"(\d+),(\d+)(?![.\d])", text)):
            raise BookError(
                f"Is {pair[0]} one exercise or two chapters? "
                f"Write {pair[1]}.{pair[2]}, or chapters {pair[0]}."
            )
        if item["word"] and word[0] != kind[0]:
            raise BookError(f"“{item[0].strip()}” is not understood. Give {EXAMPLES}.")
        yield from ((kind, number) for number in _span(first, last))
        text = rest


def _span(first: str, last: str) -> list[str]:
    (*chapter, start), (*other, stop) = (list(map(int, end.split("."))) for end in (first, last))
    if chapter != other or start > stop:
        raise BookError(f"A range runs upwards within one chapter, unlike {first}-{last}.")
    return [".".join(map(str, [*chapter, each])) for each in range(start, stop + 1)]
