"""Feedback on a reader's answers. The expected ones are in chapter01.py, chapter02.py, ..."""

from lossbook.teaching.exercises.checking import check, grade
from lossbook.teaching.exercises.exercise import Exercise, Feedback
from lossbook.teaching.exercises.formulas import Formula
from lossbook.teaching.exercises.functions import Function
from lossbook.teaching.exercises.values import Choice, Number

__all__ = ["Choice", "Exercise", "Feedback", "Formula", "Function", "Number", "check", "grade"]
