"""Put the alt text given to `show` on the built page's image.

MyST-NB takes an image's size from a cell's output, but not its alt text.
"""

from docutils import nodes
from sphinx.application import Sphinx

from lossbook.publishing.cell_nodes import is_cell_part

# As `show` stores it. To import it from there would load sympy and matplotlib into every build.
ALT_PREFIX = "Figure: "


def copy_alt_text(app: Sphinx, doctree: nodes.document) -> None:
    """Give each output's image the text of its plain-text form."""
    for bundle in doctree.findall(nodes.container):
        if not is_cell_part(bundle, "mime_bundle"):
            continue
        texts = [block.astext() for block in bundle.findall(nodes.literal_block)]
        for image in bundle.findall(nodes.image):
            if texts and texts[0].startswith(ALT_PREFIX):
                image["alt"] = texts[0].removeprefix(ALT_PREFIX)
