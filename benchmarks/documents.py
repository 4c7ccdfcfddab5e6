"""`score_texts` against lm-evaluation-harness and a plain loop: speed, values and growth."""

import os
import re
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
import torch.nn.functional as F
from transformers.pytorch_utils import Conv1D

from itlessons import score_texts, story
from itlessons._inputs import require
from itlessons.text import products

from .measure import Job, medians, print_table, seconds_and_memory
from .text import MODEL, load

MODELS = (MODEL, "HuggingFaceTB/SmolLM2-135M")
COUNT = 200
HARNESS_BATCHES = (4, 8, 16, 32)


def sentences() -> list[str]:
    """From the file that SENTENCES names, such as WikiText-2, or else from the course's story."""
    path = os.environ.get("SENTENCES")
    text = Path(path).read_text(encoding="utf-8") if path else story()
    found = (part.strip() for part in re.split(r"(?<=\.) |\n", text))
    return [part for part in found if part.endswith(".")]


def harness(model: Any, tokenizer: Any, method: str, arguments: list[Any], **options: Any) -> Job:
    """A job that gives each request's total nats."""
    wrap, request = require("lm_eval.models.huggingface").HFLM, require("lm_eval.api.instance")
    ask = getattr(wrap(pretrained=model, tokenizer=tokenizer, **options), method)
    requests = [request.Instance(method, {}, each, i) for i, each in enumerate(arguments)]
    return lambda: [-np.ravel(result)[0] for result in ask(requests, disable_tqdm=True)]


@torch.no_grad()
def plain_loop(model: Any, tokenizer: Any, texts: list[str], size: int = 16) -> None:
    rows = [torch.tensor([tokenizer.bos_token_id, *ids]) for ids in tokenizer(texts).input_ids]
    rows.sort(key=len)
    for at in range(0, len(rows), size):
        ids = torch.nn.utils.rnn.pad_sequence(rows[at : at + size], True, -100)
        logits = model(ids[:, :-1].clamp(min=0), use_cache=False).logits
        F.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="sum")


def ours(model: Any, tokenizer: Any, texts: Any, **settings: Any) -> list[float]:
    return [score.total_nats for score in score_texts(model, tokenizer, texts, **settings)]


def run_speed() -> None:
    for name in MODELS:
        _time_model(name)


def _time_model(name: str) -> None:
    model, tokenizer = load(name)
    texts = sentences()[:COUNT]
    score = partial(ours, model, tokenizer, texts)
    jobs: dict[str, Job] = {
        "score_texts": score,
        "score_texts, with torch's own products": patch.object(products, "TESTED_TORCH", "no")(
            score
        ),
        "a plain loop, 16 of like length": partial(plain_loop, model, tokenizer, texts),
    }
    asked = [("", text) for text in texts]
    for size in HARNESS_BATCHES:
        job = harness(model, tokenizer, "loglikelihood", asked, batch_size=size)
        jobs[f"the harness's loglikelihood, {size}"] = job
    ours(model, tokenizer, ["Read the weights in first."])
    seconds = medians(jobs, rounds=3, warm_up=False)
    tokens, rate = sum(map(len, tokenizer(texts).input_ids)), best_rate()
    floor = tokens * operations_per_token(model) / rate
    seconds[f"the linear layers alone, if at the best rate, {rate / 1e9:.0f} GFLOP/s"] = floor
    rows = [[k, f"{v:.1f}", f"{v / seconds['score_texts']:.2f}"] for k, v in seconds.items()]
    print_table(f"{COUNT} sentences ({tokens:,} tokens), {name}", ["", "seconds", "relative"], rows)


def operations_per_token(model: Any) -> int:
    """One multiplication and one addition for each weight of a linear layer."""
    layers = (each for each in model.modules() if isinstance(each, torch.nn.Linear | Conv1D))
    return 2 * sum(layer.weight.numel() for layer in layers)


def best_rate(side: int = 2048) -> float:
    """Float32 operations a second in a large square product, by the faster of MKL and oneDNN."""
    x = torch.randn(side, side)
    jobs = {"MKL": partial(F.linear, x, x), "oneDNN": partial(F.linear, x.to_mkldnn(), x)}
    return 2 * side**3 / min(medians(jobs).values())


def run_values() -> None:
    model, tokenizer = load()
    texts, long = sentences()[:40], [story()[:3000], story("zh")[:300]]
    cuts = [(text, text.find(" ", len(text) // 2)) for text in texts]
    pairs = [(text[:at], text[at:]) for text, at in cuts if at > 0]
    moved = [(prompt + " ", text[1:]) for prompt, text in pairs]
    ask, score = partial(harness, model, tokenizer), partial(ours, model, tokenizer)

    def prompted(given: list[tuple[str, str]]) -> list[float]:
        return score([text for _, text in given], prompts=[it for it, _ in given], bos=False)

    cases = {
        "rolling, sentences": (ask("loglikelihood_rolling", [(it,) for it in texts]), score(texts)),
        "rolling, window 64": (
            ask("loglikelihood_rolling", [(it,) for it in long], max_length=64),
            score(long, window=64, stride=64),
        ),
        "no context": (ask("loglikelihood", [("", it) for it in texts]), score(texts)),
        "a context": (ask("loglikelihood", pairs), prompted(pairs)),
        "a context that ends in a space": (ask("loglikelihood", moved), prompted(moved)),
    }
    rows = [
        [name, len(mine), f"{np.abs(np.divide(theirs(), mine) - 1).max():.0e}"]
        for name, (theirs, mine) in cases.items()
    ]
    print_table("Against the harness", ["", "requests", "largest relative gap"], rows)


def _job(count: int) -> Job:
    model, tokenizer = load()
    texts = sentences()[:COUNT]
    ours(model, tokenizer, ["Read the weights in first."])
    return lambda: sum(score_texts(model, tokenizer, islice(cycle(texts), count)))


def run_growth() -> None:
    runs = {count: seconds_and_memory(_job, count) for count in (COUNT, 10 * COUNT)}
    rows = [[n, f"{seconds / runs[COUNT][0]:.1f}", peak] for n, (seconds, peak) in runs.items()]
    print_table("More documents", ["sentences", "relative time", "extra memory"], rows)
