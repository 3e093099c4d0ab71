"""What the `lossbook` command does: run the notebooks, publish them, open them in JupyterLab."""

import sys

# If it can, jsonschema imports this checker of IRIs, which takes a second. Nothing here has an IRI.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


class BookError(Exception):
    """A failure whose message tells the reader what went wrong and how to mend it."""
