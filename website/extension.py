"""The Sphinx extension that `_config.yml` loads, which plugs in each feature."""

from importlib import import_module

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

# Each is a folder whose `extension.py` has a `setup(app)`. Styles and scripts load in this order.
FEATURES = (
    "links",
    "look",
    "editors",
    "drill",
    "playground",
    "install",
    "pencil",
    "review",
    "place",
    "editions",
    "search",
)


def setup(app: Sphinx) -> ExtensionMetadata:
    # `tools.site.build` sets these.
    app.add_config_value("course_edition", "en", "env")
    app.add_config_value("course_editions", [], "env")
    app.add_config_value("course_editors", False, "env")
    app.add_config_value("course_model", 0, "env")  # its size in bytes, if the site has it
    app.add_config_value("course_wheel", "", "env")
    for feature in FEATURES:
        import_module(f"website.{feature}.extension").setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
