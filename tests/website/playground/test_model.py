"""The model and what is read from it, without a browser."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import log_softmax

from tools.book.notebooks import BOOK
from tools.site.build import BuildError, build_site
from website.editors.runtime import Unavailable
from website.notebooks import read_cells
from website.playground import download
from website.playground.own import run_own
from website.playground.spelling import characters_of, readable

from ..scratch import write_book
from .oracle import TEXTS, ids_of, run

CELLS = {cell.node.id: cell for cell in read_cells(BOOK / "en/playground.ipynb")}


@pytest.fixture(scope="module")
def forward():
    namespace = {}
    exec(CELLS["forward"].source, namespace)
    stored = load_file(download.download("model.safetensors"))
    weights = {name: values.astype(np.float64) for name, values in stored.items()}
    return lambda ids: namespace["forward"](weights, ids)


@pytest.mark.slow
@pytest.mark.parametrize("text", TEXTS)
def test_the_forward_pass_gives_the_perplexity_of_transformers(forward, text):
    ids = ids_of(text)
    losses = -log_softmax(forward(ids), axis=-1)[range(len(ids) - 1), ids[1:]]
    assert np.exp(losses.mean()) == pytest.approx(run(text).loss.exp().item(), rel=1e-3)


def test_the_notebook_loads_the_model_that_the_site_ships():
    assert download.MODEL in CELLS["load"].source and download.REVISION in CELLS["load"].source


@pytest.mark.parametrize(
    ("spelt", "shown"),
    [
        ("习".encode(), "习"),
        ("习".encode()[:2], "<E4-B9>"),
        (b" " + "习".encode()[:1], " <E4>"),
        (b"a\n\t", "a↵⇥"),
        ("\u202e".encode(), "<E2-80-AE>"),  # it would turn the line round
        ("\ufffd".encode(), "<EF-BF-BD>"),
    ],
)
def test_a_token_never_shows_a_broken_character(spelt, shown):
    assert readable(spelt) == shown


def test_tokens_that_share_a_character_stand_together():
    spelt = "a学习!".encode()
    pieces = [spelt[:1], spelt[1:3], spelt[3:5], spelt[5:7], spelt[7:]]
    assert characters_of(pieces) == [(1, "a"), (3, "学习"), (1, "!")]


RIGHT = """import numpy as np
def NAME(logits, labels):
    SHIFT
    log_q = logits - np.logaddexp.reduce(logits, -1, keepdims=True)
    return float(np.exp(-np.take_along_axis(log_q, labels[..., None], -1).mean()))
"""


@pytest.mark.parametrize(
    ("name", "shift", "outcome"),
    [
        ("masked_perplexity", "", {"value": "4", "agrees": True}),
        ("causal_perplexity", "", {"value": "2.51984", "agrees": False}),
        ("causal_perplexity", "logits, labels = logits[:, :-1], labels[:, 1:]", {"agrees": True}),
        ("masked_perplexity", "return [1, 2]", {"value": None}),
        ("masked_perplexity", "1 / 0", {"error": "ZeroDivisionError: division by zero"}),
    ],
)
def test_an_answer_stands_beside_the_right_value(name, shift, outcome):
    # Each row gives its next token 1/4. Without the shift, the rows give 1/2, 1/2 and 1/4.
    logits = np.log([[2, 1, 1], [1, 2, 1], [2, 1, 1]])
    code = RIGHT.replace("NAME", name).replace("SHIFT", shift)
    found = json.loads(json.dumps(run_own(name, code, logits, np.array([0, 1, 2]))))
    assert found == found | {"right": "4", **outcome}


@pytest.mark.slow
def test_a_file_with_another_hash_is_refused(monkeypatch):
    monkeypatch.setitem(download.SHA256, "README.md", "0" * 64)
    with pytest.raises(Unavailable, match="wrong hash"):
        download.download("README.md")


@pytest.mark.slow
@pytest.mark.more
def test_without_the_model_the_site_builds_and_says_so(runtime, tmp_path, monkeypatch, capsys):
    def offline(*args, **kwargs):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    playground = ["# Playground", '<div id="playground">In Jupyter.</div>']
    write_book(tmp_path, {"index": ["# Home"], "playground": playground})
    monkeypatch.setenv("CI", "true")
    with pytest.raises(BuildError, match="playground's model.*no route"):
        build_site(tmp_path, tmp_path / "site")

    monkeypatch.delenv("CI")
    build_site(tmp_path, tmp_path / "site")
    assert "without the playground's model" in capsys.readouterr().out
    page = (tmp_path / "site/en/playground.html").read_text(encoding="utf-8")
    assert "built without the model" in page and "playground.js" not in page
