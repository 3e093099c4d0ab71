"""What the chapters use to show, check and ask. See docs/figures.md and docs/exercises.md."""

from lossbook.teaching.exercises import check
from lossbook.teaching.identities import assert_equal
from lossbook.teaching.pictures import show
from lossbook.teaching.sliders import slider
from lossbook.teaching.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, setup
from lossbook.teaching.typeset import equation, table
from lossbook.teaching.verify import verify, verify_function, verify_penalty

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "assert_equal",
    "check",
    "equation",
    "setup",
    "show",
    "slider",
    "table",
    "verify",
    "verify_function",
    "verify_penalty",
]
