"""Open the book in JupyterLab."""

import json
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from lossbook.publishing.environment import plain_environment
from lossbook.publishing.execution import OnlyThisPython

# extensions/ presents a notebook as slides, and custom.css lays out the slides and the folds.
# overrides.json holds JupyterLab's defaults for the book. page_config.json turns off
# jupyterlab-deck, if it is installed: it would add a second button, and its styles hide errors.
SETTINGS = Path(__file__).with_name("lab_settings")


def serve(command: Sequence[str]) -> int:
    """Run JupyterLab until the reader stops it, and return its exit status."""
    with plain_environment() as environment:
        server = subprocess.Popen(command, env=environment)
        # Ctrl+C reaches JupyterLab too, which needs a moment to stop its kernels.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def lab_command(root: Path) -> list[str]:
    """Write JupyterLab's configuration for the book, and return the command that starts it."""
    state = root / "_build" / "lab"
    state.mkdir(parents=True, exist_ok=True)
    configuration = {
        "ServerApp": {
            "root_dir": str(root),
            "kernel_spec_manager_class": f"{OnlyThisPython.__module__}.{OnlyThisPython.__name__}",
            "tornado_settings": {"static_custom_path": [str(SETTINGS)]},
            "answer_yes": True,  # Otherwise the first Ctrl+C only asks whether to stop.
            "allow_root": True,  # Root is the usual user in a container.
        },
        # Looking for language servers runs npm, which can hold up Ctrl+C on Windows.
        "LanguageServerManager": {"autodetect": False},
        "LabApp": {
            "default_url": "/lab/tree/book/welcome.ipynb",
            "app_settings_dir": str(SETTINGS),
            "custom_css": True,
            "extra_labextensions_path": [str(SETTINGS / "extensions")],
            # The reader's own settings would override the book's, so these are kept apart.
            "user_settings_dir": str(state / "settings"),
            "workspaces_dir": str(state / "workspaces"),
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }
    file = state / "configuration.json"
    content = json.dumps(configuration, indent=2).encode()
    if not file.exists() or file.read_bytes() != content:  # Another lab may be reading it.
        file.write_bytes(content)
    return [sys.executable, "-P", "-m", "jupyterlab", f"--config={file}"]
