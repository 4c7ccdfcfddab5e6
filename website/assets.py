"""Hand a feature's scripts, styles, templates and words to Sphinx."""

import json
from html import escape
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config


def add_static(app: Sphinx, folder: Path) -> None:
    """Copy the folder into `_static/`. Every page loads the styles and scripts at its top."""

    def add_folder(app: Sphinx, config: Config) -> None:
        config.html_static_path = [*config.html_static_path, str(folder)]

    app.connect("config-inited", add_folder)
    for style in sorted(folder.glob("*.css")):
        app.add_css_file(style.name, priority=900)  # after the theme's
    for script in sorted(folder.glob("*.js")):
        app.add_js_file(script.name, loading_method="defer")


def as_attribute(words: object) -> str:
    """JSON to stand between an attribute's quotes, for a script to read."""
    return escape(json.dumps(words, ensure_ascii=False))


def add_templates(app: Sphinx, folder: Path) -> None:
    def add_folder(app: Sphinx, config: Config) -> None:
        config.templates_path = [*config.templates_path, str(folder)]

    app.connect("config-inited", add_folder)
