"""Record what a notebook reads. The kernel runs this file before the first cell.

It imports nothing of lossbook, so that each module which the notebook imports is seen being read.
"""

import hashlib
import json
import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

LOG_VARIABLE = "LOSSBOOK_INPUT_LOG"
PACKAGE = Path(__file__).parents[2]
# There is no telling what another program or a server will say next time.
UNTRACEABLE = {"os.fork", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
UNTRACEABLE |= {"_winapi.CreateProcess", "socket.connect", "sqlite3.connect"}
LISTING = {"os.listdir", "os.scandir"}
WATCHED = frozenset({"open"} | LISTING | UNTRACEABLE)


def state(kind: str, name: str) -> str:
    """Describe an input as it is now. The description changes whenever the input does."""
    path = Path(name)
    try:
        if kind == "variable":
            content = os.environ.get(name)
            return "unset" if content is None else hashlib.sha256(os.fsencode(content)).hexdigest()
        if kind == "listing":
            return "/".join(sorted(entry.name for entry in path.iterdir()))
        if kind == "modules":
            stems = sorted(entry.name.removesuffix(".py") for entry in path.iterdir())
            return "/".join(stem for stem in stems if stem.isidentifier() and stem != "__pycache__")
        if not path.is_file():
            return "present" if path.exists() else "absent"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError) as error:
        return type(error).__name__


class Recorder:
    """Write a line to `log` for each input, with its state when the notebook first met it."""

    def __init__(self, log: Path) -> None:
        self.log = log
        self.seen: set[tuple[str, str]] = set()
        self.busy = threading.local()
        # Installed libraries are known by their versions, and the rest holds no reader's data.
        folders = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
        folders += [sysconfig.get_path("stdlib"), os.environ["MPLCONFIGDIR"], "/proc", "/sys"]
        self.ignored = tuple(f"{Path(folder)}{os.sep}" for folder in folders)

    def start(self) -> None:
        """Watch this process from now on."""
        self.note("modules", str(Path.cwd()))

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in WATCHED:
                self.hear(event, arguments, sys._getframe(1))

        sys.addaudithook(audit)
        # Asking whether a file exists, or for a variable, raises no audit event.
        for module, names in ((os, ["stat", "lstat"]), (os.path, ["exists", "isfile", "isdir"])):
            for name in names:
                setattr(module, name, _announced(getattr(module, name), self.note_question))
        environ: Any = type(os.environ)
        environ.__getitem__ = _announced(environ.__getitem__, self.note_variable)

    def hear(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        """Note the input that an audit event speaks of."""
        if event in UNTRACEABLE:
            # On Windows each event loop of the kernel connects a pair of sockets to each other.
            if not caller.f_code.co_name.endswith("socketpair"):
                self.note("untraceable", event)
        elif event in LISTING:
            importing = "importlib" in caller.f_globals.get("__name__", "")
            self.note_path("modules" if importing else "listing", arguments[0] or ".")
        else:
            path, _, flags = arguments
            self.note_path("output" if flags & (os.O_TRUNC | os.O_EXCL) else "file", path)

    def note_path(self, kind: str, path: Any) -> None:
        """Note a file or a folder, unless it belongs to a library."""
        if not isinstance(path, str | bytes | os.PathLike):
            return
        name = str(Path(os.fsdecode(path)).absolute())
        if name.endswith(".pyc"):
            with suppress(ValueError):
                kind, name = "file", source_from_cache(name)
        if "__pycache__" not in name and not self.in_library(name):
            self.note(kind, name)

    def note_question(self, path: Any = None, *_: object, **__: object) -> None:
        """Note a path that the notebook asks about."""
        self.note_path("file", path)

    def note_variable(self, _: object, name: str | bytes) -> None:
        """Note an environment variable, unless it is a library that asks."""
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_globals.get("__name__") in ("os", "collections.abc"):
            frame = frame.f_back
        source = frame.f_code.co_filename if frame else ""
        if not source.startswith("<frozen") and not self.in_library(source):
            self.note("variable", os.fsdecode(name))

    def in_library(self, name: str) -> bool:
        """Tell whether a path is part of Python or of an installed package other than this one."""
        name += os.sep
        return name.startswith(self.ignored) and not name.startswith(f"{PACKAGE}{os.sep}")

    def note(self, kind: str, name: str) -> None:
        """Log an input once. What the notebook wrote before reading it is no input."""
        if getattr(self.busy, "now", False) or {(kind, name), ("output", name)} & self.seen:
            return
        self.seen.add((kind, name))
        self.busy.now = True  # Looking at the input raises events too.
        try:
            before = None if kind in ("output", "untraceable") else state(kind, name)
            with self.log.open("a", encoding="utf-8") as log:
                log.write(json.dumps([kind, name, before]) + "\n")
        finally:
            self.busy.now = False


def _announced(function: Callable[..., Any], listener: Callable[..., None]) -> Any:
    @wraps(function)
    def announce_and_call(*arguments: Any, **options: Any) -> Any:
        listener(*arguments, **options)
        return function(*arguments, **options)

    return announce_and_call


if __name__ == "__main__":
    Recorder(Path(os.environ[LOG_VARIABLE])).start()
