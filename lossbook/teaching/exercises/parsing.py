"""Read text as mathematics, by recursive descent. None of it is run as Python."""

import re
from collections.abc import Collection
from typing import Any

import sympy as sp

from lossbook.teaching.exercises.exercise import Unclear, Unusable
from lossbook.teaching.exercises.notation import Token, normalise, tokenise
from lossbook.teaching.exercises.separators import readings
from lossbook.teaching.exercises.vocabulary import CONSTANTS, FUNCTIONS, LETTERS, power, quantity
from lossbook.teaching.exercises.wording import without_words

LONGEST = 1000
BRACKETS = {"(": ")", "[": "]", "{": "}"}
RELATIONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "==": sp.Eq, "=": sp.Eq, "!=": sp.Ne}
END = Token("end", "")


class Parser:
    """One method for each level of precedence, from the loosest to the tightest."""

    def __init__(self, text: str, known: Collection[str]) -> None:
        self.known = known
        self.tokens = [*tokenise(text, {*known, *CONSTANTS}, FUNCTIONS), END]
        self.position = 0
        self.inside_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *signs: str) -> str:
        """Move past the next token if it is one of `signs`, and return it."""
        if self.next.kind != "sign" or self.next.text not in signs:
            return ""
        self.position += 1
        return self.tokens[self.position - 1].text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise SyntaxError

    def factor_follows(self) -> bool:
        opens = self.next.text in BRACKETS or (self.next.text == "|" and not self.inside_bars)
        return opens or self.next.kind in ("number", "word")

    def whole(self) -> Any:
        value = self.conditional()
        if self.next is not END:
            raise SyntaxError
        return value

    def conditional(self) -> Any:
        value = self.condition()
        if not self.take("if"):
            return value
        condition = self.condition()
        self.expect("else")
        return sp.Piecewise((value, condition), (self.conditional(), True))

    def condition(self) -> Any:
        value = self.comparison()
        while self.take("and", "&"):
            value = sp.And(value, self.comparison())
        return sp.Or(value, self.condition()) if self.take("or") else value

    def comparison(self) -> Any:
        left, relations = self.sum(), []
        while sign := self.take(*RELATIONS):
            right = self.sum()
            relations.append(RELATIONS[sign](left, right))
            left = right
        return sp.And(*relations) if relations else left

    def sum(self) -> Any:
        value = self.product()
        while sign := self.take("+", "-"):
            value, term = quantity(value), quantity(self.product())
            value = value + term if sign == "+" else value - term
        return value

    def product(self) -> Any:
        value, sign = self.signed(), ""
        while True:
            previous, sign = sign, self.take("*", "/") or self.take_cross()
            if not sign and not self.factor_follows():
                return value
            if not sign:
                self.refuse_unclear_product(after_division=previous == "/")
            value, factor = quantity(value), quantity(self.signed())
            value = value / factor if sign == "/" else value * factor

    def take_cross(self) -> str:
        """Move past the x of 53 x ln 2, where x is no symbol."""
        if self.next != Token("word", "x", spaced=True) or "x" in self.known:
            return ""
        after = self.tokens[self.position + 1]
        if not after.spaced or (after.kind == "sign" and after.text not in BRACKETS):
            return ""
        self.position += 1
        return "*"

    def refuse_unclear_product(self, after_division: bool) -> None:
        kinds = [token.kind for token in self.tokens[: self.position]]
        if kinds[-1] == self.next.kind == "number":
            raise Unclear("Two numbers stand side by side. Join them, or add a comma or a sign.")
        # Nobody reads 1/2(a + b) or 1/2log(q) with more than the 2 below the line.
        fraction = kinds[-3:] == ["number", "sign", "number"] and self.next.text not in self.known
        if after_division and not self.next.spaced and not fraction:
            raise Unclear("A product after / is ambiguous. For a/2b, write a/(2b) or (a/2)b.")

    def signed(self) -> Any:
        if sign := self.take("+", "-"):
            return quantity(self.signed()) * (-1 if sign == "-" else 1)
        value = self.primary()
        while sign := self.take("%", "!", "_+", "_{+}"):
            name = "factorial" if sign == "!" else "relu"
            value = value / 100 if sign == "%" else FUNCTIONS[name](value)
        return power(value, self.signed()) if self.take("**", "^") else value

    def entries(self, closing: str) -> list[Any]:
        """Read what stands between brackets, with commas between."""
        outer, self.inside_bars = self.inside_bars, False
        entries = [self.conditional()]
        while self.take(",", ";") and self.next.text != closing:
            entries.append(self.conditional())
        self.expect(closing)
        self.inside_bars = outer
        return entries

    def primary(self) -> Any:
        if opening := self.take(*BRACKETS):
            entries = self.entries(BRACKETS[opening])
            if len(entries) == 1:
                return entries[0]
            return sp.FiniteSet(*entries) if opening == "{" else entries
        if self.take("|"):
            outer, self.inside_bars = self.inside_bars, True
            value = self.sum()
            self.expect("|")
            self.inside_bars = outer
            return sp.Abs(value)
        kind, text, _ = self.next
        if kind not in ("number", "word"):
            raise SyntaxError
        self.position += 1
        if kind == "word":
            return self.word(text)
        digits = text.replace("_", "")
        return sp.Integer(int(digits)) if digits.isdecimal() else sp.Float(float(digits))

    def word(self, name: str) -> Any:
        if name in self.known:
            return sp.Symbol(name, real=True)
        if name in CONSTANTS:
            return CONSTANTS[name]
        is_call = self.next.text == "(" if name in LETTERS else self.factor_follows()
        if name in FUNCTIONS and is_call:
            return self.call(name)
        if name in ("log2", "log10"):  # with nothing to act on, so the logarithm of 2 or of 10
            return sp.log(int(name[3:]))
        if self.next.text == "(" and not self.next.spaced:
            raise Unusable(f"The function {name} is not defined. Write it out.")
        return sp.Symbol(name, real=True)

    def call(self, name: str) -> Any:
        function = FUNCTIONS[name]
        if name == "frac" or (name, self.next.text) == ("binom", "{"):
            return function(self.primary(), self.primary())
        if opening := self.take(*BRACKETS):
            arguments = self.entries(BRACKETS[opening])
            if (name, opening, self.next.text) == ("sqrt", "[", "{"):
                return sp.root(self.primary(), *arguments)
            return function(*arguments)
        argument = self.signed()
        if self.factor_follows() and not self.next.spaced and self.next.text not in FUNCTIONS:
            raise Unclear(f"It is ambiguous how far {name} reaches. Put its argument in brackets.")
        return function(argument)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for match in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|{separator}", text):
        depth += bool(match["open"]) - bool(match["close"])
        if not depth and not match.lastgroup:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def parse(text: str, known: Collection[str], size: int | None) -> Any:
    """Return a formula, a list of them, or a dict for text such as "a = 1, b = 2".

    The names in `known` are symbols, even N, gamma or lambda. `size` is the number of entries
    wanted, which tells whether 2,5 is one number or two.
    """
    if len(text) > LONGEST:
        raise Unusable(f"Your answer is longer than {LONGEST} characters.")
    clean = normalise(without_words(text, known))
    if fraction := re.search(r"\^ ?(-?1/\w+)", clean):
        raise Unclear(f"It is ambiguous how far ^ reaches. For all of it, write ^({fraction[1]}).")
    results, problems = [], []
    for reading in dict.fromkeys(readings(clean, size == 1)):
        try:
            results.append(parse_entries(reading, known, size == 1))
        except Unusable as problem:
            problems.append(problem)
        except Exception:
            advice = "Write it like 2*x^2 / (1 + exp(-x))."
            problems.append(Unclear(f"{text!r} could not be read as a formula. {advice}"))
    if not results:
        raise problems[0]
    return next((result for result in results if size_of(result) == size), results[0])


def size_of(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(size_of, value)) if isinstance(value, list | sp.MatrixBase | sp.FiniteSet) else 1


def parse_entries(text: str, known: Collection[str], single: bool) -> Any:
    separator = r"[,;]" if re.search(r"\bif\b", text) else r"[,;](?:\s*and\b)?|\band\b"
    values = []
    named: dict[str, Any] = {}
    for entry in split_outside_brackets(text, separator):
        *names, formula = split_outside_brackets(entry, r"(?<![<>=!])=(?!=)")
        if not single and any("\n" in name.strip() for name in names):
            raise SyntaxError  # The line before has not ended, so this is no name.
        values.append(Parser(formula, known).whole())
        named |= dict.fromkeys(map(str.strip, names), values[-1])
    if not single and len(named) >= len(values):
        return named
    return values if len(values) > 1 else values[0]
