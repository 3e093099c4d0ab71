"""Lay out what the browser loads: the scripts, Pyodide, NumPy and the Python that marks."""

import json
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import files
from pathlib import Path

import lossbook
from lossbook.publishing.live.downloads import PYODIDE, download

HERE = Path(__file__).parent
PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs", "package.json")
PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
LEFT_OUT = {"tests", "benchmarks", "__pycache__", "publishing", "figures", "_book"}


def install(folder: Path, live: bool) -> None:
    """Fill the site's folder for the boxes. A site that is not live needs only their style."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in (HERE / "static").glob("*" if live else "*.css"):
        shutil.copyfile(file, folder / file.name)
    if not live:
        return

    archive, wheel = download()
    # The version is in the folder's name, so that no browser mixes the files of two.
    pyodide = folder / Path(PYODIDE.name).stem
    pyodide.mkdir(exist_ok=True)
    with tarfile.open(archive) as package:
        for name in (*PYODIDE_SCRIPTS, *PYODIDE_DATA):
            member = package.extractfile(f"package/{name}")
            assert member is not None
            # Many servers, nginx among them, do not serve .mjs as a script.
            (pyodide / name.replace(".mjs", ".js")).write_bytes(member.read())
    shutil.copyfile(wheel, folder / wheel.name)
    write_bundle(folder / "marking.zip")

    fetched = [folder / wheel.name, folder / "marking.zip", *(pyodide / x for x in PYODIDE_DATA)]
    size = sum(file.stat().st_size for file in fetched)
    manifest = {"pyodide": pyodide.name, "numpy": wheel.name, "bytes": size}
    (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")


def write_bundle(target: Path) -> None:
    """Zip this lossbook, its sympy and mpmath with their licences, and the marker."""
    with zipfile.ZipFile(target, "w") as bundle:
        for name, file in sorted(_bundled_files()):
            if LEFT_OUT.isdisjoint(name.parts):
                # A ZipInfo has a fixed date, so the same sources give the same archive.
                entry = zipfile.ZipInfo(name.as_posix())
                bundle.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
        # The package shows tables and equations through IPython. Here they print as plain text.
        bundle.writestr(zipfile.ZipInfo("IPython/display.py"), "display = print\n")


def _bundled_files() -> Iterator[tuple[Path, Path]]:
    yield Path("marker.py"), HERE / "marker.py"
    package = Path(lossbook.__file__).parent
    for file in package.rglob("*"):
        if file.suffix in (".py", ".csv", ".md"):
            yield file.relative_to(package.parent), file
    for library in ("sympy", "mpmath"):
        for listed in files(library) or []:
            if listed.parts[0] == library or listed.name == "LICENSE":
                yield Path(listed), Path(listed.locate())
