"""The environment in which notebooks and Sphinx run: the same whatever the reader has set up."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lossbook.publishing.build_folder import scratch_folder

IGNORED_PREFIXES = ("MPL", "MATPLOTLIB", "IPY", "PYTHON", "SYMPY_")
# These say where things are, and not how they behave.
KEPT = {
    "MPLCONFIGDIR",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONHOME",
    "PYTHONNOUSERSITE",
    "PYTHONPATH",
    "PYTHONPLATLIBDIR",
    "PYTHONPYCACHEPREFIX",
    "PYTHONUSERBASE",
    "PYTHONUTF8",
}

# Without its list of fonts, matplotlib would search for them again and print a notice in a cell.
COPY_FONT_LIST = """
import pathlib, shutil, matplotlib.font_manager
for file in pathlib.Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
    shutil.copyfile(file, file.name)
"""


@contextmanager
def plain_environment() -> Iterator[dict[str, str]]:
    """Yield environment variables under which matplotlib and IPython find no reader's settings."""
    variables = {
        name: value
        for name, value in os.environ.items()
        if name in KEPT or not name.startswith(IGNORED_PREFIXES)
    }
    with scratch_folder() as scratch:
        folder = str(scratch)
        (scratch / "matplotlibrc").touch()
        command = [sys.executable, "-c", COPY_FONT_LIST]
        subprocess.run(command, cwd=folder, env=variables, capture_output=True)
        yield variables | {"MPLCONFIGDIR": folder, "IPYTHONDIR": folder, "DOCUTILSCONFIG": ""}
