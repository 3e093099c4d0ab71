"""What the chapters use to show, check and ask. See docs/figures.md and docs/exercises.md."""

from lossbook.teaching.pictures import show
from lossbook.teaching.sliders import slider
from lossbook.teaching.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, setup
from lossbook.teaching.typeset import equation, table

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "equation",
    "setup",
    "show",
    "slider",
    "table",
]
