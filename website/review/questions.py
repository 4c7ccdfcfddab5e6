"""Copy every question to the review page, so that the notebooks stay their one source."""

import re
from collections.abc import Iterator
from html import escape

from docutils import nodes
from sphinx.environment import BuildEnvironment

from ..drill.questions import INTERVIEW, read_chapter
from ..notebooks import QUESTION


def folds(blocks: list[nodes.Element]) -> Iterator[tuple[str, list[nodes.Element]]]:
    """Each question's id, and its blocks from `<details>` to `</details>`."""
    for start, block in enumerate(blocks):
        if isinstance(block, nodes.raw) and (found := re.match(QUESTION, block.astext())):
            end = next(n for n in range(start, len(blocks)) if "</details>" in blocks[n].astext())
            yield found["id"], blocks[start : end + 1]


def copy_questions(env: BuildEnvironment, docname: str, pages: list[str]) -> Iterator[nodes.Node]:
    """A `<template>` for each, whose formulas the browser need not typeset until it is shown."""
    for page in pages:
        _, blocks = read_chapter(env, docname, page)
        for id, own in folds(blocks):
            title = env.titles["essentials" if page == docname else page].astext()
            if page == INTERVIEW:  # it has no one subject, so the section gives that
                title += f" · {own[0].parent[0].astext()}"
            start = f'<template data-id="{id}" data-page="{page}" data-title="{escape(title)}">'
            yield nodes.raw("", start, format="html")
            yield from (block.deepcopy() for block in own)
            yield nodes.raw("", "</template>", format="html")
