"""Exercises whose answer is a choice among options."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from lossbook.teaching.exercises.exercise import CORRECT, Exercise, Feedback, Unusable, wrong
from lossbook.teaching.exercises.notation import NUMBER
from lossbook.teaching.exercises.parsing import split_outside_brackets
from lossbook.teaching.exercises.reading import entries_of

SYNONYMS = {"true": "yes", "false": "no"}
FILLER = r"^(only |just |it is |it['’]s )?(the |lb\.|lossbook\.)?|(['’]s| of them| only)$"
REASON = r",?\s(because|since)\s.*"


def name_and_settings(text: str) -> tuple[str, list[float]]:
    """Spell an option one way: "lb.Huber(delta=1)" is huber, with the settings [1.0]."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    text = re.sub(FILLER, "", text.strip(" `'\"").rstrip("."))
    call = re.fullmatch(r"([^\W\d][\w -]*)\(([^()]*)\)", text)
    name, settings = call.groups() if call else (text, "")
    numbers = re.findall(rf"(?<![\w.])-?{NUMBER}", settings)
    name = re.sub(r"[\s()\[\]_]|(?<=[a-z])-(?=[a-z])", "", name)
    return SYNONYMS.get(name, name), [*map(float, numbers)]


class Choice(Exercise):
    """An exercise answered by picking among named options. Case and order do not matter.

    Parameters
    ----------
    solution : str
        The right option, or several separated by commas.
    options : str
        All the options, separated by commas. One that has settings, such as ``Huber(1.0)``,
        may be picked without them.
    where : dict, optional
        Words that stand for options, such as ``{"both": "MSE, MAE"}``.
    slips : dict, optional
        Hints, each with the wrong choice that earns it.

    Examples
    --------
    >>> Choice("a, c", options="a, b, c").grade(["C", "A"]).verdict
    'correct'
    """

    def __init__(
        self,
        solution: str,
        *,
        options: str,
        where: Mapping[str, str] | None = None,
        slips: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(solution, slips)
        self.options = options
        self.where = dict(where or {})

    def option_called(self, text: str) -> str | None:
        name, settings = name_and_settings(text)
        offered = {*map(str.strip, split_outside_brackets(self.options, ",")), *self.where}
        found = [
            option
            for option in offered
            for its_name, its_settings in [name_and_settings(option)]
            if its_name == name
            and all(a == b for a, b in zip(settings, its_settings, strict=False))
        ]
        return found[0] if len(found) == 1 else None

    def picks(self, answer: Any) -> set[str]:
        """Return the options that an answer names."""
        if isinstance(answer, Iterable) and not isinstance(answer, str | bytes | type):
            parts = entries_of(answer)
        else:
            text = answer.__name__ if isinstance(answer, type) else str(answer).strip()
            # Drop a reason, and the bracket of "a) and c)".
            text = text if self.option_called(text) else re.sub(REASON, "", text)
            text = text if "(" in text else text.replace(")", " ").strip()
            if option := self.option_called(text):
                return self.picks(self.where[option]) if option in self.where else {option}
            parts = self.split(re.sub(r"(?i)^(only|just) ", "", text))
        if not parts:
            raise Unusable(f"Choose from: {self.options}. Put commas between several.")
        return set().union(*map(self.picks, parts))

    @staticmethod
    def split(text: str) -> list[str]:
        """Split text at the loosest kind of separator that it has, or take off its brackets."""
        for separator in ["[,;，、]", r"\band\b|[&+]", r"\s"]:
            if len(parts := split_outside_brackets(text, separator)) > 1:
                return [part for part in parts if part.strip()]
        if re.fullmatch("[a-h]{2,}", text) and list(text) == sorted(set(text)):  # ac for a and c
            return list(text)
        return [text[1:-1]] if re.fullmatch(r"[(\[{].+[)\]}]", text) else []

    def mark(self, answer: Any) -> Feedback:
        try:
            right = self.picks(self.solution)
        except Unusable:
            raise ValueError(f"The declared solution {self.solution} is not an option.") from None
        try:
            given = self.picks(answer)
        except (TypeError, RecursionError):
            given = self.picks([])
        if given == right:
            return CORRECT
        found = [f"Hint: {hint}" for hint, slip in self.slips.items() if self.picks(slip) == given]
        remark = "Some are still missing." if given < right else "Look at the options again."
        return wrong(*found or [remark])
