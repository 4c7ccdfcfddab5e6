"""Turn each `<div class="pencil" data-chapters="1 2">` into a widget, and write what it loads."""

import json
import re
import shutil
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from itlessons.language import load_words

from ..assets import as_attribute
from . import WORDS
from .pool import CHAPTERS, chapter_pool

PLACEHOLDER = re.compile(r'<div class="pencil" data-chapters="([^"]*)">.*?</div>', re.DOTALL)
logger = logging.getLogger(__name__)


def place_pencils(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """The placeholder's own text is for Jupyter, so the site drops it."""
    language = app.config.course_edition
    wanted: set[int] = set()
    for node in doctree.findall(nodes.raw):
        html = node.astext()
        if '<div class="pencil"' not in html:
            continue
        found = PLACEHOLDER.search(html)
        chapters = re.findall(r"[^\s,]+", found[1]) if found else []
        if not found or not chapters or not set(chapters) <= set(map(str, CHAPTERS)):
            logger.warning(
                'write <div class="pencil" data-chapters="1 2">...</div> with no blank line in it; '
                f"the chapters with pencil problems are {CHAPTERS}",
                location=node,
            )
            continue
        wanted.update(map(int, chapters))
        node[:] = [nodes.Text(html.replace(found[0], _box(chapters, language)))]
    if wanted:
        _write_files(Path(app.outdir) / "_static" / "pencil", wanted, language)
        folder = "../" * docname.count("/") + "_static/pencil"
        tags = (
            f'<link rel="stylesheet" href="{folder}/pencil.css">'
            f'<script type="module" src="{folder}/pencil.js"></script>'
        )
        doctree += nodes.raw("", tags, format="html")


def _box(chapters: list[str], language: str) -> str:
    words = load_words(WORDS, language)["widget"]
    return (
        f'<div class="pencil" data-kept data-chapters="{" ".join(chapters)}" '
        f'data-words="{as_attribute(words)}">'
        f"<p>{escape(words['absent'])}</p></div>"
    )


def _write_files(folder: Path, chapters: set[int], language: str) -> None:
    shutil.copytree(Path(__file__).with_name("static"), folder, dirs_exist_ok=True)
    for chapter in chapters:
        pool = json.dumps(chapter_pool(chapter, language), ensure_ascii=False)
        (folder / f"chapter-{chapter}.json").write_text(pool, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", place_pencils)
