import doctest
import importlib
import pkgutil
import subprocess
import sys

import pytest

import itlessons
from itlessons._inputs import require
from itlessons.text.products import TESTED_TORCH
from tools.book.notebooks import ROOT

MODULES = [
    module.name
    for module in pkgutil.walk_packages(itlessons.__path__, "itlessons.")
    if not module.name.endswith("__main__")
]


def test_importing_loads_numpy_alone():
    code = "import sys, itlessons; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"torch", "matplotlib", "transformers", "scipy", "tqdm", "IPython"} & set(loaded)


def test_a_missing_library_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match=r'needs torch.*pip install "\.\[course\]"'):
        require("torch")


def test_torchs_private_product_is_used_on_the_pinned_torch():
    # Otherwise `text/test_products.py` would be skipped. To move the pin, time the products again.
    assert f"\ntorch=={TESTED_TORCH}" in (ROOT / "requirements.txt").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_examples_in_docstrings_run():
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) >= len(itlessons.__all__)


@pytest.mark.parametrize("name", itlessons.__all__)
def test_every_public_name_has_an_example(name):
    assert ">>>" in getattr(itlessons, name).__doc__


def test_the_story_comes_in_two_languages():
    assert itlessons.story().isascii() and 20_000 < len(itlessons.story()) < 30_000
    assert "的" in itlessons.story("zh")
    with pytest.raises(ValueError, match="lang is 'fr'"):
        itlessons.story("fr")
