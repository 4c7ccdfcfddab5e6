"""`reconcile`: its cost, its chance matches, and its row for the harness beside the harness."""

import math
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np

from itlessons import Reconciliation, reconcile, story

from .documents import harness, sentences
from .measure import Job, print_table, seconds_and_memory
from .text import MODEL, load

DRAWS = 20_000


def named_by_chance(table: Reconciliation, unit: str) -> float:
    """For four digits, drawn log-uniformly from a third to three times our own figure."""
    ours = [row for row in table.rows if row.convention == "itlessons"][-1].figures()[unit]
    drawn = ours * 3 ** np.random.default_rng(0).uniform(-1, 1, DRAWS)
    return float(
        np.mean([bool(replace(table, reported=Decimal(f"{x:.3e}")).matches) for x in drawn])
    )


def _job(times: int) -> Job:
    model, tokenizer = load()
    reconcile(model, tokenizer, "Read the weights in first.")
    text = "".join(f"{n}{story()[:6000]}".replace(" the ", f" the {n} ") for n in range(times))
    return partial(reconcile, model, tokenizer, text, windows=[128], progress=False)


def run() -> None:
    model, tokenizer = load()
    text = "\n".join(sentences())[:12_000]
    table = reconcile(model, tokenizer, text, progress=False)
    units = ("perplexity", "nats", "bits", "bits_per_byte")
    row = [len(table.rows), f"{table.tokens_run:,}", f"{table.tokens_alone:,}"]
    row += [f"{named_by_chance(table, unit):.2%}" for unit in units]
    header = ["rows", "tokens run", "each alone", *(f"named by chance: {unit}" for unit in units)]
    print_table(f"reconcile on {table.rows[0].tokens:,} tokens, {MODEL}", header, [row])

    gaps = []
    for each in (each for each in table.rows if each.convention == "harness"):
        ask = harness(model, tokenizer, "loglikelihood_rolling", [(text,)], max_length=each.window)
        theirs = ask()[0] / math.log(2) / len(text.encode())
        gaps.append([each.window, f"{theirs / each.bits_per_byte - 1:.0e}"])
    print_table("The harness's bits per byte, against ours", ["window", "relative gap"], gaps)
    sizes = [[f"{times} x", seconds_and_memory(_job, times)[1]] for times in (1, 10)]
    print_table("A longer text", ["length", "extra memory"], sizes)
