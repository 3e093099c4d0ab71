"""`_build`, which the reader may keep files in too, such as a `CNAME` or a `.git` for the site.

A build works in a scratch folder, and copies in what it made. It lists those files, so that the
next build can remove them and no others.
"""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def one_at_a_time(root: Path, job: str) -> Iterator[None]:
    """Wait until no other process is doing this job for the book at `root`."""
    lock = FileLock(_records(root) / f"{job}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another `lossbook {job}` in {root}", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield an empty folder by its real name, which is how other programs will speak of it."""
    # Windows cannot delete what a dying kernel or a virus scanner still holds open.
    with tempfile.TemporaryDirectory(prefix="lossbook-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def cache_folder(root: Path) -> Path:
    """Return the folder in which one build leaves its work for the next."""
    return root / "_build" / ".cache"


def publish(made: Path, root: Path) -> Path:
    """Bring the folder of the same name in `_build` up to date with `made`, and return it."""
    folder = root / "_build" / made.name
    files = [path.relative_to(made) for path in sorted(made.rglob("*")) if path.is_file()]
    record = _records(root) / f"{made.name}.sha256"
    if not record.exists():
        _write_record(record, folder, _pages_with_sources(folder))
    for line in record.read_text(encoding="utf-8", errors="surrogateescape").splitlines():
        digest, _, name = line.partition("  ")
        if not (made / name).is_file():
            _remove_unless_edited(folder, Path(name), digest)
    _write_record(record, made, files)
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).unlink(missing_ok=True)  # A link must not lead the copy to another file.
        shutil.copyfile(made / file, folder / file)
    return folder


def _write_record(record: Path, folder: Path, files: list[Path]) -> None:
    lines = [f"{_digest(folder / file)}  {file.as_posix()}\n" for file in files]
    record.write_text("".join(lines), encoding="utf-8", errors="surrogateescape")


def _pages_with_sources(site: Path) -> list[Path]:
    """Find the pages of a build that left no list, lest their solutions outlive it."""
    sources = [path.relative_to(site) for path in site.glob("_sources/book/**/*.*")]
    pages = [source.relative_to("_sources").with_suffix(".html") for source in sources]
    return [file for file in sources + pages if (site / file).is_file()]


def _remove_unless_edited(folder: Path, file: Path, digest: str) -> None:
    if (folder / file).is_file() and _digest(folder / file) == digest:
        (folder / file).unlink()
        with suppress(OSError):  # rmdir refuses a folder that still holds something.
            for parent in file.parents[:-1]:
                (folder / parent).rmdir()


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _records(root: Path) -> Path:
    folder = root / "_build" / ".records"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
