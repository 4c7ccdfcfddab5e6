"""Build every edition of the book into one folder."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from hatchling.builders.wheel import WheelBuilder

from itlessons.language import load_words
from website.editions.front_page import front_page
from website.editors import runtime
from website.playground.download import add_model

from ..book.editions import editions, unlisted_faults
from ..book.notebooks import ROOT

SITE = ROOT / "_build" / "site"
JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


class BuildError(Exception):
    """The message is ready to show to an author."""


def build_site(source: Path = ROOT, site: Path = SITE, *, editors: bool = True) -> None:
    """Build `source`/book, by `source`/_toc.yml, into `site`. A failed build leaves no site.

    Nothing is kept from an earlier build: Sphinx does not repeat a warning about a page that it
    has cached, and it leaves deleted pages behind.
    """
    site = site.resolve()
    if site.exists():
        shutil.rmtree(site)
    if faults := unlisted_faults(source / "book"):
        raise BuildError("\n".join(faults))
    languages = editions(source / "book")
    if "en" not in languages:
        raise BuildError(f"There is no notebook in {source / 'book' / 'en'}.")
    site.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=site.parent) as folder, ThreadPoolExecutor() as pool:
        work = Path(folder)
        finished = work / "site"
        finished.mkdir()
        editors = editors and _add_runtime(finished)
        has_playground = editors and (source / "book" / "en" / "playground.ipynb").exists()
        settings = {
            "course_editions": languages,
            "course_editors": editors,
            "course_model": _add_model(finished) if has_playground else 0,
            "course_wheel": _add_wheel(finished),
        }
        builds = {
            language: pool.submit(_build_edition, source, language, settings, work)
            for language in languages
        }
        for language, build in builds.items():
            build.result().rename(finished / language)
        (finished / "index.html").write_text(front_page(languages), encoding="utf-8")
        (finished / ".nojekyll").touch()  # or GitHub Pages may drop _static/
        finished.rename(site)


def _add_wheel(site: Path) -> str:
    """Build the package's wheel into `site`, and return its file name."""
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(site), versions=["standard"])
    return Path(wheel).name


def _add_runtime(site: Path) -> bool:
    try:
        downloads = runtime.download()
    except runtime.Unavailable as reason:
        _do_without("the in-page editors", reason)
        return False
    runtime.assemble(downloads, site / "runtime")
    return True


def _add_model(site: Path) -> int:
    try:
        return add_model(site, runtime.download())
    except runtime.Unavailable as reason:
        _do_without("the playground's model", reason)
        return 0


def _do_without(part: str, reason: Exception) -> None:
    """A reader without npm or a network still gets the book, but CI must not publish it so."""
    if os.environ.get("CI") == "true":
        raise BuildError(f"CI=true needs {part}, but {reason}") from None
    print(f"Building without {part}: {reason}", flush=True)


def _build_edition(source: Path, language: str, settings: dict[str, object], work: Path) -> Path:
    """Run Jupyter Book with the edition's folder as its root, and return the folder of HTML."""
    print(f"Building book/{language} ...", flush=True)
    work = work / language
    work.mkdir()
    toc = (source / "_toc.yml").read_text(encoding="utf-8")
    (work / "_toc.yml").write_text(toc.replace("book/en/", ""), encoding="utf-8")
    config = _config(language, settings)
    (work / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    # A process each, since Sphinx keeps its language in globals.
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", JUPYTER_BOOK]
        + ["build", str(source / "book" / language), "--path-output", str(work)]
        + ["--config", str(work / "_config.yml"), "--toc", str(work / "_toc.yml")]
        + ["--warningiserror", "--keep-going", "--quiet"],
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        # Sphinx's own words come first; Jupyter Book adds a traceback that says nothing more.
        reason = run.stderr.split("Traceback (most recent call last):", 1)[0].strip() or run.stderr
        reason = re.sub(r"\x1b\[[\d;]*m", "", reason)  # colours
        raise BuildError(
            f"{reason}\n\nbook/{language} did not build; a warning counts as an error. "
            "In a notebook, line 120003 means cell 12, line 3."
        )
    return work / "_build" / "html"


def _config(language: str, settings: dict[str, object]) -> dict[str, object]:
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    words = _words_by_feature(language)
    config["title"] = words["editions"]["title"]
    sphinx = config["sphinx"]
    sphinx["local_extensions"] = dict.fromkeys(sphinx["local_extensions"], str(ROOT))
    sphinx["config"].update(
        language=words["editions"]["locale"],
        nb_code_prompt_show=words["look"]["show_code"],
        nb_code_prompt_hide=words["look"]["hide_code"],
        course_edition=language,
        **settings,
    )
    return config


def _words_by_feature(language: str) -> dict[str, dict[str, Any]]:
    words = {}
    for path in sorted(ROOT.glob("website/*/words.toml")):
        try:
            words[path.parent.name] = load_words(path, language)
        except KeyError:
            raise BuildError(f"book/{language} needs its texts in {path}.") from None
    return words
