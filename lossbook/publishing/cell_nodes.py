"""The nodes that MyST-NB makes of a notebook's cells."""

from docutils import nodes


def is_cell_part(node: nodes.Node, part: str) -> bool:
    """Tell whether a node is this part of a cell, such as "cell_code" or "cell_code_source"."""
    return isinstance(node, nodes.container) and node.get("nb_element") == part
