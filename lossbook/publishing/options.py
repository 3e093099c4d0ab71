"""What a build is asked for. A Sphinx extension finds it in `app.config.lossbook_options`."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from sphinx.application import Sphinx

from lossbook.publishing import BookError


@dataclass(frozen=True)
class BuildOptions:
    """The options of `lossbook build`. No `chapters` means the whole book."""

    pdf: bool = False
    live: bool = False
    chapters: tuple[int, ...] = ()
    solutions: bool = True
    repository: str | None = None
    site_url: str | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the options as plain data, which `_config.yml` can hold."""
        return asdict(self) | {"chapters": list(self.chapters)}


def chapter_numbers(words: Iterable[str]) -> tuple[int, ...]:
    """Read chapters as they are typed: `4 9`, `4,9`, `04` or `7-10`."""
    text = re.sub(r"\s*[-–]\s*", "-", " ".join(words))
    numbers: set[int] = set()
    for item in re.split(r"(?:[\s,;，、]|\band\b)+", text.strip(" ,")):
        span = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", item)
        chapters = range(int(span[1]), int(span[2] or span[1]) + 1) if span else ()
        if not chapters:
            raise BookError(
                f"--chapters takes numbers and rising ranges, as in 1 4 7-10, not {item!r}."
            )
        numbers.update(chapters)
    return tuple(sorted(numbers))


def setup(app: Sphinx) -> dict[str, bool]:
    """Declare the setting to Sphinx."""
    app.add_config_value("lossbook_options", BuildOptions().as_dict(), "env")
    return {"parallel_read_safe": True}
