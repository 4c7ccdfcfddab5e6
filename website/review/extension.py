"""Load the marks' script on every page, and turn `<div id="review">` into the sitting."""

import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from itlessons.language import load_words

from .. import drill, pencil
from ..assets import add_static, as_attribute
from .questions import copy_questions, folds

PAGE = "review"
PLACEHOLDER = re.compile(r'<div id="review">.*?</div>', re.DOTALL)
WORDS = Path(__file__).with_name("words.toml")


def list_questions(app: Sphinx, doctree: nodes.document) -> None:
    ids = [id for id, _ in folds(list(doctree.findall(nodes.raw)))]
    app.env.metadata[app.env.docname]["questions"] = ids


def _ids_by_page(env: BuildEnvironment) -> dict[str, list[str]]:
    pages = env.collect_relations()  # in the order of the contents
    return {page: ids for page in pages if (ids := env.metadata[page].get("questions"))}


class PlaceReview(SphinxPostTransform):
    """Without the bundled scripts, the page stays as Jupyter shows it: a list of questions."""

    default_priority = 5  # before links are resolved, since the answers hold some

    def run(self, **kwargs: Any) -> None:
        if self.env.docname != PAGE or not self.config.course_editors:
            return
        (holder,) = (n for n in self.document.findall(nodes.raw) if PLACEHOLDER.match(n.astext()))
        section = holder.parent
        for _, blocks in list(folds(section.children)):  # listed, they would give answers away
            section.children = [block for block in section.children if block not in blocks]
        questions = copy_questions(self.env, PAGE, list(_ids_by_page(self.env)))
        holder.replace_self([nodes.raw("", self._box(), format="html"), *questions])
        self.env.metadata[PAGE]["drill"] = True  # it may set a task, which needs the editor

    def _box(self) -> str:
        language = self.config.course_edition
        return (
            '<link rel="stylesheet" href="_static/drill/drill.css">'
            '<link rel="stylesheet" href="_static/pencil/pencil.css">'
            '<div id="review" data-kept '
            f'data-drill-words="{as_attribute(load_words(drill.WORDS, language))}" '
            f'data-pencil-words="{as_attribute(load_words(pencil.WORDS, language)["widget"])}">'
            '<p class="practice-problem practice-unloaded">'
            f"{escape(load_words(WORDS, language)['unloaded'])}</p></div>"
        )


def add_script(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Every page gets it, since every sidebar shows the number due."""
    if not app.config.course_editors or PAGE not in app.env.found_docs:
        return
    ids = " ".join(id for ids in _ids_by_page(app.env).values() for id in ids)
    words = as_attribute(load_words(WORDS, app.config.course_edition))
    context["metatags"] = context.get("metatags", "") + (
        f'<script type="module" src="../runtime/review.js" id="review-settings" '
        f'data-ids="{ids}" data-words="{words}"></script>'
    )


def setup(app: Sphinx) -> None:
    add_static(app, Path(__file__).with_name("static"))
    app.connect("doctree-read", list_questions)
    app.add_post_transform(PlaceReview)
    app.connect("html-page-context", add_script)
