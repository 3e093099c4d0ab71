"""Bring the ways of writing mathematics (Python, Unicode, LaTeX) to one list of tokens."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

SIGNS = str.maketrans(
    dict.fromkeys("−–‐", "-")
    | dict.fromkeys("·⋅×∗∙", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | {"∆": "Δ", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "=", "∞": " oo ", "√": r"\sqrt ", "、": ","}
    | {"∛": r"\cbrt ", "←": "="}
)
SUPERSCRIPTS = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁱⁿʰʲʳʷʸˡˢˣᴬ-ᵡᶜᶠᶻ"
LATEX = {
    # Without an r before the quotes, Python turns the \f of \frac into a form feed.
    r"\f": r"\\f",
    r"\a": r"\\a",
    r"\x08": r"\\b",
    r"\v": r"\\v",
    r"\t(?=imes|au|ext|heta|frac|anh)": r"\\t",
    r"\r(?=ight|vert|ho)": r"\\r",
    r"(?<!\\)\\[,;:! ]|\\q?quad": " ",
    r"[$`]|(?<!\\)\\[][()]|\\(left|right|[bB]igg?[lr]?|displaystyle|boxed)(?![a-z])": "",
    r"\\(?:text|mathrm|mathbf|operatorname)\s*\{([^{}]*)\}": r"\\\1",
    r"\\var(?=epsilon|phi)": r"\\",
    r"\\hat\s*\{?(\w)\}?": r"\\\1hat",
    r"\\[dt]?frac(?:\s*(\d)|\s+([A-Za-z]))": r"\\frac{\1\2}",
    r"\\[dt]binom": r"\\binom",
    r"\\[dt]frac": r"\\frac",
    r"\\(cdot|times)": "*",
    r"\\[lr]?vert": "|",
    r"\\leq?(?![a-z])": "<=",
    r"\\geq?(?![a-z])": ">=",
    r"\\lt(?![a-z])": "<",
    r"\\gt(?![a-z])": ">",
    r"log_(e\b|\{e\})": "log",
    r"\\(approx|leftarrow|gets)|:=|(?:(?<=[^\W\d])|(?<=[^\W\d]\d)): ": "=",
    r"\{,\}": ",",
    r"(?<=\d) ?x ?(?=10\^)": "*",
    # A row and a column are the same answer.
    r"(?<=[)\]])\^\{?\\top\}?": "",
    r"(?:^|(?<==))(\s*[(\[][^()\[\]]*,[^()\[\]]*[)\]])\^(?:T|\{T\}|\(T\))$": r"\1",
    r"\\([{}%])": r"\1",
}
ENVIRONMENT = re.compile(r"\\begin\{([pb]?matrix|cases)\}(.*?)\\end\{\1\}", re.DOTALL)
NUMBER = r"(?:\d+(?:_\d{3})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
TOKEN = re.compile(
    rf"(?P<gap>[\s\\]*)(?:(?P<number>{NUMBER})"
    r"|(?:(?:sp|np|sympy|numpy|math|lb)\.)?"
    r"(?P<word>[^\W\d_](?:_\{[^{}]*\}|[\w\u0302]|(?<!sqrt)\[\d+\])*)"
    r"|(?P<sign>\*\*|[<>=!]=|_\+|_\{\+\}|[^\s\\]))"
)


class Token(NamedTuple):
    kind: str
    """Either number, word or sign."""
    text: str
    spaced: bool = False
    """Whether a space comes before it, as in 1/2 x but not 1/2x."""


def plain_name(name: str) -> str:
    r"""Spell a name one way: w_0, w[0] and w₀ are w0; α and \alpha are alpha; \hat{y} is yhat."""

    def spell(letter: re.Match[str]) -> str:
        word = unicodedata.name(letter[0]).split()[-1].replace("LAMDA", "LAMBDA")
        return word.title() if letter[0].isupper() else word.lower()

    name = re.sub(r"\\hat\s*\{?(\w)\}?", r"\1hat", name)
    name = re.sub(r"\\(?:text|mathrm|mathbf|operatorname)\b|\\var(?=epsilon|phi)", "", name)
    name = unicodedata.normalize("NFKD", name).replace("\N{COMBINING CIRCUMFLEX ACCENT}", "hat")
    name = re.sub("[α-ωΑ-Ω]", spell, name)
    return re.sub(r"[\\{}\[\]_, ]", "", name).replace("lamda", "lambda")


def environment_as_python(match: re.Match[str]) -> str:
    rows = [row.split("&") for row in match[2].split("\\\\") if row.strip()]
    if match[1] != "cases":
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    pieces = ", ".join(f"({', '.join(x.strip(' ,.') for x in row)})" for row in rows)
    pieces = re.sub(r"\\\s*(if|for)\b", "", pieces)
    return f"Piecewise({re.sub(r'otherwise|else', 'True', pieces)})"


def normalise(text: str) -> str:
    """Replace Unicode's signs and LaTeX's commands by those of Python, where Python has them."""
    text = re.sub(f"[{SUPERSCRIPTS}]+", r"^(\g<0>)", text)
    text = re.sub(r"(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)", text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text).replace("₊", "_+")
    text = unicodedata.normalize("NFKC", text)
    for pattern, replacement in LATEX.items():
        text = re.sub(pattern, replacement, text)
    return ENVIRONMENT.sub(environment_as_python, text).translate(SIGNS).strip().rstrip(".。,;?")


def split_word(word: str, names: Collection[str], functions: Collection[str]) -> list[Token]:
    """Split αH or ln2 into its parts. A word that cannot be split is a name of its own."""

    @cache
    def split(rest: str) -> tuple[Token, ...] | None:
        if not rest:
            return ()
        for end in range(len(rest), 0, -1):
            head, tail = plain_name(rest[:end]), rest[end:]
            if head in functions and tail.isdecimal():
                return Token("word", head), Token("number", tail)
            if (head in names or head in functions) and (others := split(tail)) is not None:
                return Token("word", head), *others
        return None

    return list((len(word) <= 40 and split(word)) or [Token("word", plain_name(word))])


def tokenise(text: str, names: Collection[str], functions: Collection[str]) -> list[Token]:
    tokens = []
    for match in TOKEN.finditer(text):
        kind = str(match.lastgroup)
        if kind == "word" and match[kind] not in ("if", "else", "and", "or"):
            first, *others = split_word(match[kind], names, functions)
        else:
            first, others = Token("sign" if kind == "word" else kind, match[kind]), []
        tokens += [first._replace(spaced=bool(match["gap"].strip("\\"))), *others]
    return tokens
