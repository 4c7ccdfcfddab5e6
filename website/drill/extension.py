"""Turn `<div id="drill">` into the mock interview, and write what it loads."""

import json
import re
import shutil
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from itlessons.language import load_words

from ..assets import as_attribute
from . import WORDS
from .questions import copy_exercises, copy_questions
from .tasks import catalogue

HERE = Path(__file__).parent
PLACEHOLDER = re.compile(r'<div id="drill">.*?</div>', re.DOTALL)
QUESTIONS = '<div id="drill-questions"></div>'
EXERCISES = '<div id="drill-coding"></div>'


class PlaceDrill(SphinxPostTransform):
    """Without the editors, the page stays as Jupyter shows it."""

    default_priority = 5  # before links are resolved, since the questions hold some

    def run(self, **kwargs: Any) -> None:
        if not self.config.course_editors:
            return
        for node in list(self.document.findall(nodes.raw)):
            html = node.astext()
            if found := PLACEHOLDER.search(html):
                node[:] = [nodes.Text(html.replace(found[0], self._box()))]
                self._write_files()
                self.env.metadata[self.env.docname]["drill"] = True
            elif html.strip() == QUESTIONS:
                node.replace_self([*copy_questions(self.env, self.env.docname)])
            elif html.strip() == EXERCISES:
                menu = nodes.raw("", '<div id="drill-coding" data-kept></div>', format="html")
                node.replace_self([menu, *copy_exercises(self.env, self.env.docname)])

    def _box(self) -> str:
        words = load_words(WORDS, self.config.course_edition)
        folder = "../" * self.env.docname.count("/") + "_static/drill"
        return (
            f'<link rel="stylesheet" href="{folder}/drill.css">'
            f'<div id="drill" data-kept data-catalogue="{folder}/tasks.json" '
            f'data-drill-words="{as_attribute(words)}">'
            f'<p class="practice-problem practice-unloaded">{escape(words["unloaded"])}</p></div>'
        )

    def _write_files(self) -> None:
        folder = Path(self.app.outdir) / "_static" / "drill"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / "drill.css", folder)
        tasks = json.dumps(catalogue(self.config.course_edition), ensure_ascii=False)
        (folder / "tasks.json").write_text(tasks, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_post_transform(PlaceDrill)
