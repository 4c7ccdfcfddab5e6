"""How other tools get a perplexity from a text: their passes through the model, and their mean.

docs/scoring.md names the version of each tool that these follow.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._inputs import Array
from .._types import Tokenizer
from ..language import say
from ..score import exp_or_inf
from .encoding import Encoder
from .tokens import added_around, own_ids
from .windows import choose_window, plan_windows


class Pass(NamedTuple):
    """Read `ids[begin:stop]`, with `start` over its first ids, and score `ids[first:stop]`."""

    ids: Array
    begin: int
    first: int
    stop: int
    start: tuple[int, ...] = ()

    def read(self) -> Array:
        return np.array([*self.start, *self.ids[self.begin + len(self.start) : self.stop].tolist()])


class Source:
    """A text, in each form that some tool gives it. Each is worked out once, if it is needed."""

    def __init__(self, tokenizer: Tokenizer, text: str) -> None:
        self.tokenizer, self.text, self.encoder = tokenizer, text, Encoder(tokenizer)
        self.before, after = added_around(tokenizer)
        self.bare = own_ids(tokenizer, text)
        self.ids = _joined(self.before, self.bare, after)
        self.words = sum(1 for _ in re.finditer(r"\s+", text)) + 1  # as re.split counts them
        self.bytes = len(text.encode())

    @cached_property
    def ours(self) -> Array:
        return self.encoder.text(self.text).readings[0].ids

    @cached_property
    def literal(self) -> Array:
        """llama.cpp spells out special tokens, and drops a file's last line break."""
        return _joined(self.before, own_ids(self.tokenizer, self.text.removesuffix("\n"), True))

    @cached_property
    def lines(self) -> list[Array]:
        if (bos := self.tokenizer.bos_token_id) is None:
            raise ValueError(say("reconcile", "no-bos"))
        lines = (line[0] for line in re.finditer(r"[^\r\n]+", self.text) if line[0].strip())
        return [_joined([bos], own_ids(self.tokenizer, line)) for line in lines]

    @cached_property
    def rolling(self) -> Array:
        """The harness puts a start token first, even before one that the tokenizer adds."""
        if (start := self.tokenizer.bos_token or self.tokenizer.eos_token) is None:
            raise ValueError(say("reconcile", "no-bos"))
        ids = self.bare if self.text.startswith(start) else self.ids
        return np.append(self.tokenizer.convert_tokens_to_ids(start), ids)


def _joined(*parts: Array | list[int]) -> Array:
    return np.concatenate([np.asarray(part, np.int64) for part in parts])


def ours(source: Source, window: int) -> Iterator[Pass]:
    ids, start = source.ours, source.encoder.start
    sizes = choose_window(window, None, reserved=len(start.repeated))
    for begin, first, stop in plan_windows(len(ids) - 1, *sizes):
        yield Pass(ids, begin, max(first + 1, len(start.ids)), stop + 1, start.repeated)


def blocks(source: Source, window: int) -> Iterator[Pass]:
    for begin in range(0, len(source.ids), window):
        yield Pass(source.ids, begin, begin + 1, min(begin + window, len(source.ids)))


def whole_blocks(source: Source, window: int) -> Iterator[Pass]:
    _need(source.ids, window)
    return (each for each in blocks(source, window) if each.stop - each.begin == window)


def second_halves(source: Source, window: int) -> Iterator[Pass]:
    ids, bos = source.literal, tuple(source.before[:1])
    _need(ids, 2 * window)
    for begin in range(0, len(ids) - window + 1, window):
        yield Pass(ids, begin, begin + window // 2 + 1, begin + window, bos)


def overlapping(source: Source, window: int) -> Iterator[Pass]:
    begin, first = 0, 1
    while first < len(source.ids):
        stop = min(begin + window, len(source.ids))
        yield Pass(source.ids, begin, first, stop)
        begin, first = begin + window // 2, stop


def lines(source: Source, window: int) -> Iterator[Pass]:
    return (Pass(ids, 0, 1, min(len(ids), window)) for ids in source.lines)


def rolling(source: Source, window: int) -> Iterator[Pass]:
    for begin, first, stop in plan_windows(len(source.rolling) - 1, window, window):
        yield Pass(source.rolling, begin, first + 1, stop + 1)


def _need(ids: Array, least: int) -> None:
    if len(ids) < least:
        raise ValueError(say("reconcile", "too-short", least=least, tokens=len(ids)))


# Each mean takes every pass's total nats and scored tokens, and gives a perplexity and its count.


def per_token(nats: Array, counts: Array, source: Source) -> tuple[float, int]:
    return exp_or_inf(nats.sum() / counts.sum()), int(counts.sum())


def one_short(nats: Array, counts: Array, source: Source) -> tuple[float, int]:
    """The guide takes one off each count for the shift, though only the first window loses one."""
    weights = np.append(counts[0], counts[1:] - 1)
    return per_token(nats / counts * weights, weights, source)


def of_perplexities(nats: Array, counts: Array, source: Source) -> tuple[float, int]:
    return float(np.mean([exp_or_inf(loss) for loss in nats / counts])), int(counts.sum())


def per_word(nats: Array, counts: Array, source: Source) -> tuple[float, int]:
    return exp_or_inf(nats.sum() / source.words), int(counts.sum())


class Convention(NamedTuple):
    passes: Callable[[Source, int], Iterator[Pass]]  # raises ValueError if it cannot apply
    mean: Callable[[Array, Array, Source], tuple[float, int]] = per_token


CONVENTIONS = {
    "itlessons": Convention(ours),
    "blocks": Convention(blocks),
    "gptq": Convention(whole_blocks),
    "llama.cpp": Convention(second_halves),
    "hf-guide": Convention(overlapping, one_short),
    "evaluate": Convention(lines, of_perplexities),
    "harness": Convention(rolling, per_word),
}
