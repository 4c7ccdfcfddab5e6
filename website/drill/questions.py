"""The follow-up questions, copied from their chapters so that there is one text."""

from collections.abc import Iterator
from html import escape
from pathlib import Path, PurePosixPath

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from ..notebooks import LINES_PER_CELL, Cell, find_exercises, read_cells

INTERVIEW, FURTHER = "11-interview", ("12-sampling", "13-training-losses")


def copy_questions(env: BuildEnvironment, docname: str) -> Iterator[nodes.container]:
    """A container for each cell whose id starts with `q-`."""
    for name in (INTERVIEW, *FURTHER):
        cells, blocks = read_chapter(env, docname, name)
        classes = ["drill-question", "drill-further"] if name in FURTHER else ["drill-question"]
        for cell in cells:
            if cell.node.id.startswith("q-"):
                own = (block.deepcopy() for block in blocks if _cell_of(block) == cell.number)
                yield nodes.container("", *own, classes=classes)


def copy_exercises(env: BuildEnvironment, docname: str) -> Iterator[nodes.container]:
    """A container for each exercise's section, with a box for its editor in place of its cell."""
    for name in FURTHER:
        cells, blocks = read_chapter(env, docname, name)
        for exercise in find_exercises(cells):
            code = next(b for b in blocks if b.get("cell_index") == exercise.cell.number - 1)
            box = f'<div data-name="{exercise.name}" data-stub="{escape(exercise.stub)}"></div>'
            own = (
                nodes.raw("", box, format="html") if block is code else block.deepcopy()
                for block in blocks
                if block.parent is code.parent
                and 0 < _cell_of(block) <= exercise.solutions[-1].cell.number
            )
            yield nodes.container("", *own, classes=["drill-exercise"])


def read_chapter(
    env: BuildEnvironment, docname: str, name: str
) -> tuple[list[Cell], list[nodes.Element]]:
    """A chapter's cells, and its blocks, whose links are still to be resolved from `docname`."""
    chapter = str(PurePosixPath(docname).with_name(name))
    doctree = env.get_doctree(chapter)
    for link in doctree.findall(addnodes.pending_xref):
        link["refdoc"] = docname
    # Sphinx loads MathJax only on the pages that it knows to have a formula.
    env.domaindata["math"]["has_equations"][docname] = True
    blocks = [
        block
        for section in doctree.findall(nodes.section)
        for block in section.children
        if not isinstance(block, nodes.title | nodes.section)
    ]
    return read_cells(Path(env.doc2path(chapter))), blocks


def _cell_of(block: nodes.Element) -> int:
    return (block.line or 0) // LINES_PER_CELL
