"""Find which of the package's functions, classes and methods each section's code uses."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import Any

from lossbook.publishing.homework.code import without_magics


def parse(source: str) -> ast.Module:
    """Parse a cell, taking one that is not Python for an empty one."""
    try:
        return ast.parse(without_magics(source))
    except SyntaxError:
        return ast.parse("")


def imported(tree: ast.AST) -> dict[str, Any]:
    """Return what some code imports from the package, by the names that it gives them."""
    names = {}
    for node in ast.walk(tree):
        # A page's stored outputs may be older than the package, or need an absent library.
        with suppress(ImportError, AttributeError):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    if _is_ours(module := alias.name if alias.asname else alias.name.split(".")[0]):
                        names[alias.asname or module] = import_module(module)
            elif isinstance(node, ast.ImportFrom) and _is_ours(module := node.module or ""):
                for alias in node.names:
                    owner = __import__(module, fromlist=[alias.name])
                    names[alias.asname or alias.name] = getattr(owner, alias.name)
    return names


def look_up(dotted: str, names: dict[str, Any]) -> Any:
    """Return what a name such as "lb.MSE" stands for, or None."""
    first, *rest = dotted.split(".")
    return reduce(lambda owner, name: getattr(owner, name, None), rest, names.get(first))


def identity(thing: Any) -> str | None:
    """Name a function or class by where it is defined, since many modules may offer it."""
    return f"{thing.__module__}.{thing.__qualname__}" if hasattr(thing, "__qualname__") else None


def used(trees: list[ast.Module], names: dict[str, Any]) -> Iterator[str]:
    """Yield the identity of what these cells name, what that returns, and the methods they call."""
    parts = [node for tree in trees for node in ast.walk(tree)]
    attributes = {node.attr for node in parts if isinstance(node, ast.Attribute)}
    for dotted in {ast.unparse(x) for x in parts if isinstance(x, ast.Name | ast.Attribute)}:
        thing = look_up(dotted, names)
        result = thing.__annotations__.get("return") if inspect.isfunction(thing) else None
        for found in filter(identity, (thing, result)):
            yield f"{identity(found)}"
            for owner in inspect.getmro(found) if inspect.isclass(found) else ():
                yield from (f"{identity(owner)}.{name}" for name in attributes & {*vars(owner)})


def _is_ours(module: str) -> bool:
    return module.split(".")[0] == "lossbook"
