"""A comma may mark decimals, thousands or the next entry, which a space may mark too."""

import re
from collections.abc import Iterator

from lossbook.teaching.exercises.exercise import Unclear
from lossbook.teaching.exercises.notation import NUMBER

DIGITS_WITH_COMMAS = re.compile(r"(?<![\w.])\d+(?:,\d+)+")
THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
PLAIN_NUMBER = re.compile(rf"[-+]?{NUMBER}(?:/\d+|%)?")


def unclear_comma(digits: str) -> Unclear:
    return Unclear(
        f"The comma in {digits} is ambiguous. Write decimals with a point, thousands with "
        "no comma, and a space after each comma of a list."
    )


def read_thousands(text: str, single: bool) -> str:
    """Drop the comma of 1,000 if a `single` number is wanted."""

    def join(match: re.Match[str]) -> str:
        before = text[: match.start()]
        bracketed = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        # In max(1,250) and [1,250] the comma separates, but no entry is written 000.
        if ",0" not in match[0] and (bracketed or not single):
            return match[0]
        if not single:
            raise unclear_comma(match[0])
        return match[0].replace(",", "")

    return THOUSANDS.sub(join, text)


def with_decimal_points(text: str) -> str:
    """Write 0,5 as 0.5. One such as 2,375 may be thousands, unless another is plainly not."""
    found = [match[0] for match in DIGITS_WITH_COMMAS.finditer(text)]
    if all(map(THOUSANDS.fullmatch, found)) or any(digits.count(",") > 1 for digits in found):
        return text
    return DIGITS_WITH_COMMAS.sub(lambda match: match[0].replace(",", "."), text)


def readings(text: str, single: bool) -> Iterator[str]:
    """Yield what the text may mean, the likeliest first, with commas between entries."""
    if base := re.search(r"log\(([1-9]\d*,[1-9]\d*)\)", text):
        raise unclear_comma(base[1])
    text = read_thousands(text, single)
    decimal = with_decimal_points(text)
    entries = decimal.strip("()[]").split()
    if not single and len(entries) > 1 and all(map(PLAIN_NUMBER.fullmatch, entries)):
        yield ", ".join(entries)  # as NumPy prints an array
    # Nobody writes an entry as 05, or asks for the logarithm of 0 to base 5.
    if not re.search(r"(?<![\w.])\d+,0\d|log\(0,\d", text):
        yield text
    elif decimal == text:
        raise unclear_comma(DIGITS_WITH_COMMAS.findall(text)[0])
    yield decimal
    if not single:
        yield re.sub(r",?\s*\n|\bto\b", ",", decimal)
