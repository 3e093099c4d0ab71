"""Find an exercise by its number and mark an answer to it."""

import importlib
import importlib.util
import re
import textwrap
from typing import Any

from lossbook.teaching.exercises.exercise import Exercise, Feedback


def exercises_of(chapter: int) -> dict[str, Exercise]:
    """Load one chapter's checks, keyed by exercise number."""
    name = f"{__package__}.chapter{chapter:02d}"
    return importlib.import_module(name).EXERCISES if importlib.util.find_spec(name) else {}


def grade(number: str, answer: Any) -> Feedback:
    """Return the feedback that `check` prints."""
    match = re.fullmatch(r"(\d+)\.\d+", number) if isinstance(number, str) else None
    if not match:
        raise ValueError(f'Give the exercise number as text, such as "4.2"; found {number!r}.')
    exercises = exercises_of(int(match[1]))
    if number not in exercises:
        known = ", ".join(exercises) or "none"
        raise ValueError(f"Exercise {number} has no check. Those of chapter {match[1]}: {known}.")
    return exercises[number].grade(answer)


def check(number: str, answer: Any) -> None:
    """Print feedback on an answer to an exercise. No answer makes it raise an error.

    Parameters
    ----------
    number : str
        The exercise's number, such as "4.2".
    answer : formula, number, array or function
        What the exercise asks for, or ``...`` if it is not answered yet.
    """
    feedback = grade(number, answer)
    print(f"Exercise {number}: {feedback.verdict}.")
    for remark in feedback.remarks:
        print(textwrap.fill(remark, 80, initial_indent="  ", subsequent_indent="  "))
