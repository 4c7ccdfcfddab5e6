"""`reconcile`, against each convention worked with the model's own loss, and against real tools."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest
import torch
from tokenizers import processors
from transformers import AutoModelForCausalLM, AutoTokenizer

from itlessons import Reconciliation, reconcile, score_text, story
from itlessons.language import speaking
from itlessons.text.reconciliation import Row, as_reported

from ..tiny_models import BOS, byte_tokenizer, nats_after, one_at_a_time, tiny_model

MODEL, TOKENIZER = tiny_model(), byte_tokenizer()
TEXT = " Rain fell on Nub all day.\n\n  \nOh\r\nThe goat ate 熵 and the log.\n"


def block_nats(block):
    return nats_after(MODEL, block[:1], block[1:])


def by_hand(name, tokenizer, window, text=TEXT):
    """The perplexity, and the tokens counted."""
    ids = tokenizer.encode(text)
    blocks = [ids[at : at + window] for at in range(0, len(ids), window)]
    if name == "itlessons":
        score = score_text(MODEL, tokenizer, text, window=window)
        return score.perplexity, score.tokens
    if name == "evaluate":
        lines = [line for line in text.splitlines() if line.strip()]
        rows = [block_nats([BOS, *TOKENIZER.encode(line)][:window]) for line in lines]
        return np.mean([np.exp(np.mean(row)) for row in rows]), sum(map(len, rows))
    if name == "harness":
        nats = one_at_a_time(MODEL, [BOS, *ids], window, window)
        return np.exp(sum(nats) / len(re.split(r"\s+", text))), len(nats)
    if name == "hf-guide":
        losses, weights, done = [], [], 0
        for at in range(0, len(ids), window // 2):
            inputs = torch.tensor([ids[at : at + window]])
            new = at + inputs.shape[1] - done
            labels = inputs.masked_fill(torch.arange(inputs.shape[1]) + at < done, -100)
            losses.append(MODEL(inputs, labels=labels).loss.item())
            weights.append(new - 1)
            if (done := done + new) == len(ids):
                return np.exp(np.average(losses, weights=weights)), sum(weights)
    if name == "llama.cpp":
        ids = ids[:-1]  # the last line break
        blocks = np.reshape(ids[: len(ids) // window * window], (-1, window))
        if ids[0] == BOS:
            blocks[:, 0] = BOS
        nats = [x for block in blocks.tolist() for x in block_nats(block)[window // 2 :]]
    else:
        least = window if name == "gptq" else 2
        nats = [x for block in blocks if len(block) >= least for x in block_nats(block)]
    return np.exp(np.mean(nats)), len(nats)


@pytest.mark.parametrize("adds_bos", [False, True])
def test_each_row_is_its_convention(adds_bos):
    tokenizer = byte_tokenizer(adds_bos=adds_bos)
    rows = reconcile(MODEL, tokenizer, TEXT, windows=[4, 5, 8, 13, 16]).rows
    assert len(rows) == 35
    for row in rows:
        wanted = by_hand(row.convention, tokenizer, row.window)
        assert (row.perplexity, row.tokens) == pytest.approx(wanted, rel=1e-4), row


def test_shared_passes_are_run_once_and_counted():
    model, fed = tiny_model(), []
    text = "".join(map(chr, range(48, 48 + 32)))  # four blocks of 8, each of 7 inputs
    reconcile(model, TOKENIZER, text)  # a new model is first probed
    model.register_forward_hook(lambda _, __, given, ___: fed.append(given), with_kwargs=True)
    names = ["blocks", "gptq", "llama.cpp", "hf-guide"]  # the last adds three windows between
    result = reconcile(model, TOKENIZER, text, windows=[8], conventions=names)
    assert sum(given["input_ids"].numel() for given in fed) == result.tokens_run == 7 * 7
    assert result.tokens_alone == (3 * 4 + 7) * 7


@pytest.mark.parametrize(
    ("context", "length", "windows"),
    [
        (16, 99, [16]),
        (600, 127, [128]),
        (600, 128, [128, 256]),
        (600, 700, [128, 256, 512, 600]),
        (9000, 2100, [256, 512, 1024, 2048, 4096]),
    ],
)
def test_the_usual_windows_fit_the_model_and_the_text(context, length, windows):
    model = tiny_model(max_position_embeddings=context)
    rows = reconcile(model, TOKENIZER, "a" * length, conventions="blocks").rows
    assert [row.window for row in rows] == windows


def test_a_convention_that_cannot_apply_says_why():
    def reasons(tokenizer, text):
        rows = reconcile(MODEL, tokenizer, text, 2.0, windows=[8]).rows
        return {row.convention: row.note for row in rows if row.perplexity is None}

    assert reasons(byte_tokenizer(bos=None), "Rained.") == {
        "gptq": "needs 8 tokens, and the text has 7",
        "llama.cpp": "needs 16 tokens, and the text has 7",
        "evaluate": "needs a start token, and this tokenizer has none",
    }
    assert reasons(TOKENIZER, "\n").keys() == {
        "blocks",
        "gptq",
        "llama.cpp",
        "hf-guide",
        "evaluate",
    }
    assert {"itlessons", "harness"} < reasons(byte_tokenizer(bos=None, eos=None), "Rain").keys()


def test_bits_per_byte_are_those_of_score_text():
    ours, rolling = reconcile(MODEL, TOKENIZER, TEXT, conventions=["itlessons", "harness"]).rows
    assert ours.bits_per_byte == pytest.approx(score_text(MODEL, TOKENIZER, TEXT).bits_per_byte)
    apart = score_text(MODEL, TOKENIZER, TEXT, stride=16)
    assert rolling.bits_per_byte == pytest.approx(apart.bits_per_byte)


ROWS = (
    Row("blocks", 8, 29.904, 7, ""),
    Row("gptq", 8, 29.941, 7, "", 1.25),
    Row("harness", 8, 5244.91, 7, "", 1.5),
    Row("llama.cpp", 8, None, 0, "<short>"),
)


@pytest.mark.parametrize(
    ("reported", "names", "said"),
    [
        (29.94, ["gptq"], "One row gives 29.94."),
        (np.float32(29.94), ["gptq"], "a perplexity of 29.941"),
        ("29.90", ["blocks"], "One row gives 29.90."),
        (29.9, ["blocks", "gptq"], "2 rows give 29.9, so"),
        (5245, ["harness"], "One row"),
        ("5,244.9", ["harness"], "One row"),
        (3.398, ["blocks"], "a loss of 3.39799 nats"),
        (4.904, ["gptq"], "a loss of 4.90405 bits"),
        (1.25, ["gptq"], "1.25 bits per byte.\nSo few digits"),
        (2.828, ["harness"], "a perplexity of 2.82843 per byte"),
        (29.95, [], "0.0301% away, and is no match. gptq"),
        (29.95, [], "arithmetic"),
        (100, [], "another dtype"),
    ],
)
def test_a_number_is_matched_to_its_own_digits(reported, names, said):
    result = Reconciliation(ROWS, as_reported(reported), 0, 0)
    assert [row.convention for row in result.matches] == names
    assert said in repr(result) and repr(result).count("✓") == len(names)


def test_the_table_is_shown_in_jupyter_and_in_chinese():
    result = Reconciliation(ROWS, Decimal("29.94"), 0, 0)
    assert "<td>✓ gptq</td><td>8</td><td>29.9410</td>" in result._repr_html_()
    assert "&lt;short&gt;" in result._repr_html_()
    with speaking("zh"):
        assert "<th>困惑度</th>" in result._repr_html_() and "有一行能得到 29.94" in repr(result)
    assert Reconciliation(ROWS, None, 0, 0).matches == ()


def test_rows_are_printed_as_they_are_done(capsys):
    model = tiny_model()
    reconcile(model, TOKENIZER, TEXT)
    assert capsys.readouterr() == ("", "")
    said = []

    def interrupt(*_):
        said.append(capsys.readouterr().err)
        if "separate blocks" in said[-1]:
            raise KeyboardInterrupt

    model.register_forward_pre_hook(interrupt)
    with pytest.raises(KeyboardInterrupt):
        reconcile(
            model,
            TOKENIZER,
            story()[:6000],
            conventions=["blocks", "itlessons", "harness"],
            windows=[16, 8],
        )
    assert "6 rows will take" in said[0] and "per word" not in "".join(said)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"conventions": ["gptq", "vllm"]}, "no convention 'vllm'; choose from itlessons, blocks"),
        ({"conventions": []}, "conventions is empty"),
        ({"windows": [8, 17]}, "window is 17, above the model's context"),
        ({"windows": [3]}, "window is 3; pass 4 or more"),
        ({"windows": [8.5]}, "window is 8.5"),
        ({"text": ""}, "text is empty"),
        *[
            ({"reported": value}, "pass a number above 0")
            for value in (
                "about 30",
                "29,94",
                "1.234,5",
                "1,2.5",
                math.nan,
                "1e999",
                0,
                -3,
                True,
                [2],
            )
        ],
    ],
)
def test_bad_input_is_refused_before_the_model_is_run(settings, message):
    model = tiny_model()
    model.register_forward_pre_hook(lambda *_: pytest.fail("the model was run"))
    with pytest.raises((ValueError, TypeError), match=message):
        reconcile(model, TOKENIZER, **{"text": TEXT} | settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("adds_bos", "llama_cpp", "harness"), [(False, 58.9544, 117.3115), (True, 60.9477, 120.7989)]
)
def test_the_figures_are_those_recorded_from_the_tools(adds_bos, llama_cpp, harness):
    """llama-perplexity b9222 with `-c 128 -ctk f32 -ctv f32 -fa off`, and the harness 0.4.13."""
    name, end = "EleutherAI/pythia-14m", "<|endoftext|>"
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    tokenizer = AutoTokenizer.from_pretrained(name)
    if adds_bos:
        with_bos = processors.TemplateProcessing(f"{end} $A", special_tokens=[(end, 0)])
        tokenizer.backend_tokenizer.post_processor = with_bos
    text = f"{story()[:1500]}{end}{story()[1500:3000]}\n"
    rows = reconcile(
        model, tokenizer, text, windows=[128], conventions=["llama.cpp", "harness"]
    ).rows
    assert [row.perplexity for row in rows] == pytest.approx([llama_cpp, harness], rel=1e-3)
