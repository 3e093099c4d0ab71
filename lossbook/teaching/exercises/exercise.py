"""What all kinds of exercise share: the verdicts, and the handling of an unusable answer."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Feedback:
    """A verdict on an answer, with any counterexample and hints."""

    verdict: str
    remarks: tuple[str, ...] = ()


CORRECT = Feedback("correct")
UNANSWERED = Feedback("not answered yet", ("Replace the ... with your answer and run the cell.",))


def wrong(*remarks: str) -> Feedback:
    return Feedback("not right yet", remarks)


def not_marked(*remarks: str) -> Feedback:
    return Feedback("not marked", remarks)


class Unusable(Exception):
    """The answer cannot be compared with the solution. The message tells the reader why."""


class Unclear(Unusable):
    """The answer has no one meaning, so it is called neither right nor wrong."""


class Unanswered(Exception):
    """The answer still holds the ... that the reader was to replace."""


def is_blank(answer: Any) -> bool:
    """Tell whether an answer is ..., or holds one."""
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.tolist()
    if isinstance(answer, list | tuple):
        return any(map(is_blank, answer))
    return answer is ... or (isinstance(answer, str) and answer.strip() in ("", "..."))


def summary(error: BaseException) -> str:
    """Give an exception's kind and the first line of its message."""
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


class Exercise(ABC):
    """An expected answer, and the wrong ones that the author foresaw, keyed by their hints."""

    def __init__(self, solution: Any, slips: Mapping[str, Any] | None) -> None:
        self.solution = solution
        self.slips = dict(slips or {})

    def as_answer(self, declared: Any) -> Any:
        """Return the solution, or a slip, in a form that a reader might hand in."""
        return declared

    def grade(self, answer: Any) -> Feedback:
        """Mark an answer. Only a fault in the exercise itself raises an error."""
        if is_blank(answer):
            return UNANSWERED
        if answer is None:
            return wrong("Your answer is None. Is a return or an assignment missing?")
        try:
            # An overflow in the answer is explained in the feedback, so it needs no warning too.
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return self.mark(answer)
        except Unanswered:
            return UNANSWERED
        except Unclear as problem:
            return not_marked(*problem.args)
        except Unusable as problem:
            return wrong(*problem.args)

    @abstractmethod
    def mark(self, answer: Any) -> Feedback:
        """Compare an answer with the solution."""
