"""Where in a page something stands."""

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx_exercise.nodes import solution_node


def is_section(node: nodes.Node) -> bool:
    """Tell a section with a heading from the body of an exercise, which is a section node too."""
    return isinstance(node, nodes.section) and isinstance(node.next_node(), nodes.title)


def section_of(node: nodes.Node) -> nodes.Element | None:
    """Return the section that holds a node, or its numbered parent. A solution is in none."""
    sections = []
    while node := node.parent:
        if isinstance(node, solution_node):
            return None
        if is_section(node):
            sections.append(node)
    return sections[-2:][0] if sections else None


def anchor_of(section: nodes.Element) -> str:
    """Return a section's address within its page, which is empty for the whole page."""
    return "" if isinstance(section.parent, nodes.document) else f"#{section['ids'][0]}"


def numbered(env: BuildEnvironment, page: str, anchor: str, title: str) -> str:
    """Put a section's number, if it has one, before its title."""
    number = ".".join(map(str, env.toc_secnumbers.get(page, {}).get(anchor) or ()))
    return f"{number}. {title}" if number else title
