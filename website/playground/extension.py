"""Turn the playground's notebook into a live page.

`<div id="playground">` becomes the main text field, each cell tagged `experiment` gives way to the
experiment of its id, and the cell `forward` is written out as the file that the browser runs.
"""

import json
import re
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from itlessons.language import load_words

from ..notebooks import read_cells
from .download import FOLDER

HERE = Path(__file__).parent
KIT = HERE.parents[1] / "itlessons/plots/explore/web/kit.css"  # importing it needs matplotlib
PLACEHOLDER = re.compile(r'<div id="playground">.*?</div>', re.DOTALL)


def place_playground(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    holder = next((n for n in doctree.findall(nodes.raw) if PLACEHOLDER.search(n.astext())), None)
    if holder is None:
        return
    words = load_words(HERE / "words.toml", app.config.course_edition)
    if not app.config.course_model:
        missing = words["no_model" if app.config.course_editors else "no_runtime"]
        _fill(holder, f'<div id="playground"><p class="practice-problem">{missing}</p></div>')
        return

    cells = read_cells(Path(app.env.doc2path(docname)))
    for block in list(doctree.findall(nodes.container)):
        if "tag_experiment" in block["classes"]:
            name = cells[block["cell_index"]].node.id
            box = f'<div class="playground" data-experiment="{name}" hidden></div>'
            block.parent.insert(block.parent.index(block) + 1, nodes.raw("", box, format="html"))
    forward = next(cell.source for cell in cells if cell.node.id == "forward")
    _write_files(Path(app.outdir) / "_static" / "playground", forward)

    data = {
        "folder": f"../{FOLDER}/",
        "bytes": app.config.course_model,
        "forward": "_static/playground/pythia.py",
    }
    figure = json.dumps({"data": data, "words": words}, ensure_ascii=False).replace("<", r"\u003c")
    _fill(
        holder,
        '<link rel="stylesheet" href="_static/playground/playground.css">'
        '<div id="playground" class="playground">'
        f'<p class="practice-problem practice-unloaded">{escape(words["no_script"])}</p></div>'
        f'<script type="application/json" id="figure">{figure}</script>'  # as the kit expects
        '<script type="module" src="../runtime/playground.js"></script>',
    )


def _fill(holder: nodes.raw, html: str) -> None:
    holder[:] = [nodes.Text(PLACEHOLDER.sub(lambda _: html, holder.astext()))]


def _write_files(folder: Path, forward: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pythia.py").write_text(f"{forward}\n", encoding="utf-8")
    # The kit styles a whole frame. Nested, it styles only the playground's boxes.
    kit, own = (path.read_text("utf-8") for path in (KIT, HERE / "playground.css"))
    (folder / "playground.css").write_text(f".playground {{\n{kit}}}\n{own}", encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", place_playground)
