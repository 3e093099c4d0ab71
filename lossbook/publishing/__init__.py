"""What the `lossbook` command does: run the notebooks, publish them, open them in JupyterLab."""


class BookError(Exception):
    """A failure whose message tells the reader what went wrong and how to mend it."""
