"""Each public function on a small and a large input, beside what a user would write instead."""

import timeit
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.special
import scipy.stats
import torch
import torch.nn.functional as F

import itlessons as it

from .measure import Job, medians, print_table

Case = tuple[str, Job, Job | None]  # its name, ours, and the plain call
SHORTEST_TIMING = 0.02  # seconds: a quicker job is repeated


def measures(size: int, side: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    p, q = rng.dirichlet(np.ones(size), 2)
    table, entropy = p.reshape(side, -1), scipy.stats.entropy
    yield "surprisal", partial(it.surprisal, p), lambda: -np.log2(p)
    yield "normalize", partial(it.normalize, p), lambda: p / p.sum()
    yield "entropy", partial(it.entropy, p), partial(entropy, p)
    yield "cross_entropy", partial(it.cross_entropy, p, q), lambda: scipy.special.xlogy(p, q).sum()
    yield "kl_divergence", partial(it.kl_divergence, p, q), partial(entropy, p, q)
    columns = pd.Series(p), pd.Series(q)
    yield "kl_divergence, Series", partial(it.kl_divergence, *columns), partial(entropy, *columns)
    yield "joint_entropy", partial(it.joint_entropy, table), partial(entropy, p)

    def conditional() -> float:
        return entropy(p) - entropy(table.sum(0))

    def mutual() -> float:
        return entropy(table.sum(1)) - conditional()

    yield "conditional_entropy", partial(it.conditional_entropy, table), conditional
    yield "mutual_information", partial(it.mutual_information, table), mutual


def samples(size: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    ids, logprobs = pd.Series(rng.integers(50_257, size=size)), -rng.exponential(size=size)
    words, unique = [f"w{i}" for i in ids], partial(np.unique, ids, return_counts=True)
    x, y = rng.integers(min(size // 4, 100), size=(2, size))
    yield "frequencies, Series", partial(it.frequencies, ids), unique
    yield "frequencies, words", partial(it.frequencies, words), partial(Counter, words)
    yield (
        "joint_table",
        partial(it.joint_table, x, y),
        partial(scipy.stats.contingency.crosstab, x, y),
    )
    for name, values in [("list", logprobs.tolist()), ("Series", pd.Series(logprobs))]:
        yield (
            f"score_logprobs, {name}",
            partial(it.score_logprobs, values),
            partial(np.mean, values),
        )
    entries = [{"logprob": value} for value in logprobs.tolist()]
    yield (
        "score_logprobs, an API's entries",
        partial(it.score_logprobs, entries),
        lambda: np.mean([entry["logprob"] for entry in entries]),
    )


def logits(*shape: int) -> Iterator[Case]:
    torch.manual_seed(0)
    z, other, y = torch.randn(shape), torch.randn(shape), torch.randint(shape[-1], shape[:-1])
    yield (
        "score_logits",
        partial(it.score_logits, z, y, shift=False),
        lambda: F.cross_entropy(z.flatten(0, 1), y.flatten()).exp().item(),
    )
    yield (
        "entropy_from_logits",
        partial(it.entropy_from_logits, z),
        lambda: torch.special.entr(z.softmax(-1)).sum(-1),
    )
    yield (
        "kl_from_logits",
        partial(it.kl_from_logits, z, other),
        lambda: F.kl_div(
            other.log_softmax(-1), z.log_softmax(-1), reduction="none", log_target=True
        ).sum(-1),
    )
    yield "diagnose", partial(it.diagnose, z, y, 12.345, shift=True), None


def documents(count: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    tokens = rng.integers(10, 100, count)
    nats = tokens * rng.normal(3, 0.3, (2, count))
    a, b = ([it.Score(*each) for each in zip(row, tokens, strict=True)] for row in nats)

    def bootstrap(totals: Any) -> Job:
        def loss(totals: Any, tokens: Any, axis: int) -> Any:
            return totals.sum(axis) / tokens.sum(axis)

        options = {"paired": True, "n_resamples": 2000, "method": "percentile", "batch": 100}
        return partial(scipy.stats.bootstrap, (totals, tokens), loss, **options)

    yield "sum of Scores", partial(sum, a), None
    yield "interval", partial(it.interval, a), bootstrap(nats[0])
    yield "compare", partial(it.compare, a, b), bootstrap(nats[1] - nats[0])


def _milliseconds(ours: Job, plain: Job | None) -> list[str]:
    ours()
    repeats = int(SHORTEST_TIMING / timeit.timeit(ours, number=1)) + 1
    jobs = {"ours": ours, "plain": plain} if plain else {"ours": ours}
    seconds = medians(
        {k: partial(timeit.timeit, job, number=repeats) for k, job in jobs.items()}, 5
    )
    ratio = f"{seconds['ours'] / seconds['plain']:.2f}" if plain else ""
    return [f"{1000 * seconds['ours'] / repeats:.4g}", ratio]


def run() -> None:
    groups = {
        "12 and a million probabilities": (measures(12, 3), measures(10**6, 1000)),
        "12 and a million samples": (samples(12), samples(10**6)),
        "(2, 5, 10) and (2, 256, 50,257) logits": (logits(2, 5, 10), logits(2, 256, 50_257)),
        "20 and 20,000 documents": (documents(20), documents(20_000)),
    }
    header = ["", "small, ms", "over the plain call", "large, ms", "over the plain call"]
    for title, sizes in groups.items():
        rows = (
            [small[0], *_milliseconds(*small[1:]), *_milliseconds(*large[1:])]
            for small, large in zip(*sizes, strict=True)
        )
        print_table(title, header, rows)
