"""Take the words off an answer: "The loss is about 0.69 nats" says 0.69."""

import re
from collections.abc import Collection, Iterable

from lossbook.teaching.exercises.exercise import Unclear

# Only listed words are dropped, since "not", "thousand" or "squared" would change the answer.
OPENING = re.compile(
    r"^(?:(?:[^\W\d][\w'’-]*\s+)+is\s+|it['’]s\s+|(?:about|around|approx(?:imately|\.)?|roughly|between)\s+|~)",
    re.IGNORECASE,
)
PHRASES = {
    r"\bper ?cent\b": "%",
    r"^(at least|no less than)\b": ">=",
    r"^(at most|up to|no more than)\b": "<=",
    r"^(above|(greater|more) than)\b": ">",
    r"^(below|less than)\b": "<",
    r"^(minus|negative)\b": "-",
    r"(\w+) choose (\w+)": r"binomial(\1, \2)",
    r"^(?=[<>≤≥])": "answer ",
}
COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
WHOLES = {word: n for n, word in enumerate(COUNTING.split())} | {"a": 1}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5}
UNITS = ("nat", "sample", "token")


def without_units(text: str, units: Iterable[str]) -> str:
    """Drop units, as in "3 hours", "3 a year" or "3 nats/token", from the end of each entry."""
    if not (either := "|".join(re.escape(unit.removesuffix("s")) for unit in units)):
        return text
    word = rf"(?:{either})s?\b"
    plain = rf"(?:\s*/\s*|\s+(?:(?:per|an?|each)\s+)?|(?<=\d)){word}"
    unit = rf"{plain}|\s+\({word}\)|\\(?:text|mathrm)\{{\s*{word}\}}"
    return re.sub(rf"(?i)(?:{unit})+(?=\s*(?:[,;)\]]|and\b|[.$]*$))", "", text)


def in_figures(text: str) -> str:
    """Write "six" as 6 and "two thirds" as 2/3, if the text says nothing else."""
    match re.findall(r"[^\s-]+|^-", text.casefold().rstrip(".")):
        case [whole] if whole in WHOLES and whole != "a":
            return str(WHOLES[whole])
        case [part] if part in PARTS:
            return f"1/{PARTS[part]}"
        case [whole, part] if whole in WHOLES and part.removesuffix("s") in PARTS:
            return f"{WHOLES[whole]}/{PARTS[part.removesuffix('s')]}"
    return text


def without_words(text: str, known: Collection[str]) -> str:
    """Return the mathematics in a short sentence. The names in `known` are symbols, not words."""
    text = text.strip()
    while opening := OPENING.match(text):
        text = text[opening.end() :].lstrip()
    text = without_units(text, [unit for unit in UNITS if {unit, f"{unit}s"}.isdisjoint(known)])
    if re.search(r"[\d\s)]bits?\.?$", text) and {"bit", "bits"}.isdisjoint(known):
        raise Unclear("Give your answer in nats, not bits. One bit is ln 2 nats.")
    # In "0.2 at x = 2.5", what follows the last = is not the answer.
    if remark := re.search(
        r"\d[\s,(]+((?:at|when|where|with|for|since|because)\s.*=.*?)\)?$", text
    ):
        raise Unclear(f"Give the answer alone, without “{remark[1]}”.")
    for pattern, replacement in PHRASES.items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text if text in known else in_figures(text)
