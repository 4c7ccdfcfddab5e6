"""Score one text under every tool's convention, and run the passes that they share once."""

import hashlib
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from .._inputs import Array, as_integer, as_list, require
from .._types import Model, Tokenizer
from ..language import say
from .batches import Scorer
from .contexts import Contexts
from .conventions import CONVENTIONS, Pass, Source, of_perplexities, per_token
from .encoding import Encoded, Encoder, Reading
from .models import language_model
from .reconciliation import Reconciliation, Row, as_reported
from .scoring import progress_bar
from .tokens import check_text
from .windows import choose_window

USUAL_WINDOWS = (128, 256, 512, 1024, 2048, 4096, 8192)
SMALLEST_WINDOW = 4  # whose second half still has a token to score
QUIET_TOKENS = 20_000


def reconcile(
    model: Model,
    tokenizer: Tokenizer,
    text: str,
    reported: float | str | None = None,
    *,
    windows: Iterable[int] | None = None,
    conventions: Iterable[str] | None = None,
    progress: bool | None = None,
) -> Reconciliation:
    """Get the perplexity of `text` as other tools would, and name the one that gives `reported`.

    The conventions are "itlessons", "blocks", "gptq", "llama.cpp", "hf-guide", "evaluate" and
    "harness". The windows are by default the powers of two from 128 to 8192 that suit the model
    and the text, or the largest five of those. `reported` may be a perplexity, a loss in nats or
    bits, or bits per byte. It must agree to its last digit, so give one that ends in zero as a
    string: "29.90".

    `progress` prints the cost first, and each row once it is done. By default, a job of over
    20,000 tokens does.

    >>> from transformers import AutoModelForCausalLM, AutoTokenizer
    >>> name = "distilbert/distilgpt2"
    >>> model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    >>> text = "It rained all day, and the goat ate the log of it."
    >>> result = reconcile(model, AutoTokenizer.from_pretrained(name), text, 413.3, windows=[5])
    >>> [row.convention for row in result.matches]
    ['harness']
    """
    number = None if reported is None else as_reported(reported)
    job = Job(model, tokenizer, text, windows, conventions)
    shown = job.tokens_run > QUIET_TOKENS if progress is None else progress
    if shown:
        print(job.cost(), say("reconcile", "header"), sep="\n", file=sys.stderr)
    rows = []
    with progress_bar(job.tokens_run, "tokens", shown) as advance:
        for row in job.rows(advance):
            rows.append(row)
            if shown:
                require("tqdm").tqdm.write(row.line(number), file=sys.stderr)
    return Reconciliation(tuple(rows), number, job.tokens_run, job.tokens_alone)


def choose_conventions(names: Iterable[str] | None) -> list[str]:
    chosen = _listed("conventions", CONVENTIONS if names is None else names)
    for name in chosen:
        if name not in CONVENTIONS:
            raise ValueError(say("reconcile", "unknown", name=name, known=", ".join(CONVENTIONS)))
    return chosen


def check_windows(windows: Iterable[int], context: int | None = None) -> list[int]:
    sizes = [as_integer("window", w, least=SMALLEST_WINDOW) for w in _listed("windows", windows)]
    choose_window(max(sizes), None, context)
    return sizes


def _listed(name: str, values: object) -> list:
    """One value, or several, each once."""
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    found = [values] if is_one else as_list(name, values)
    if not found:
        raise ValueError(f"{name} is empty; pass at least one, or None for the usual ones")
    return list(dict.fromkeys(found))


def _usual_windows(context: int | None, tokens: int) -> list[int]:
    """The last five, up to the first that holds the whole text. More would match by chance."""
    sizes = sorted({min(size, context or size) for size in USUAL_WINDOWS})
    return sizes[: sum(size <= tokens for size in sizes) + 1][-5:]


class Plan(NamedTuple):
    """A row to be. It is ready once the job has run `ready_after` passes."""

    convention: str
    window: int
    counts: Array  # of the tokens that each of its passes scores
    nats: Array  # filled in as they are run
    ready_after: int
    why_not: str


class Job:
    """Plans every row without running the model, so that the cost is known first."""

    def __init__(
        self,
        model: Model,
        tokenizer: Tokenizer,
        text: str,
        windows: Iterable[int] | None,
        conventions: Iterable[str] | None,
    ) -> None:
        names, contexts = choose_conventions(conventions), Contexts.of([language_model(model)])
        sizes = [] if windows is None else check_windows(windows, contexts.most)
        check_text("text", text)
        self.source = Source(tokenizer, text)
        sizes = sizes or _usual_windows(contexts.usual, len(self.source.ids))
        # Each distinct run of ids, by its hash: who reads it, and where their total goes.
        self.readers: dict[bytes, list[tuple[Pass, Array, int]]] = {}
        self.plans = [self._plan(name, window) for window in sizes for name in names]
        self.tokens_run = sum(_inputs(readers[0][0]) for readers in self.readers.values())
        self.tokens_alone = sum(_inputs(r[0]) for each in self.readers.values() for r in each)
        self.scorer = Scorer([model], Encoder(tokenizer, bos=False), window=max(sizes))

    def cost(self) -> str:
        run, alone = self.tokens_run, self.tokens_alone
        return say("reconcile", "cost", rows=len(self.plans), run=run, alone=alone)

    def _plan(self, name: str, window: int) -> Plan:
        try:
            planned = CONVENTIONS[name].passes(self.source, window)
            passes = [each for each in planned if each.first < each.stop]
            why_not = "" if passes else say("reconcile", "nothing")
        except ValueError as reason:
            passes, why_not = [], str(reason)
        nats = np.empty(len(passes))
        for place, each in enumerate(passes):
            key = hashlib.blake2b(each.read().tobytes(), digest_size=16).digest()
            self.readers.setdefault(key, []).append((each, nats, place))
        counts = np.array([each.stop - each.first for each in passes])
        return Plan(name, window, counts, nats, len(self.readers), why_not)

    def rows(self, advance: Callable[[float], object]) -> Iterator[Row]:
        results = self.scorer.run(_document(readers) for readers in self.readers.values())
        waiting, done = zip(self.readers.values(), results, strict=True), 0
        for plan in self.plans:
            for readers, result in islice(waiting, plan.ready_after - done):
                for each, nats, place in readers:
                    nats[place] = result.scores[0].token_nats[each.first - each.stop :].sum()
                advance(_inputs(readers[0][0]))
            done = plan.ready_after
            yield self._row(plan)

    def _row(self, plan: Plan) -> Row:
        name, window, counts, nats, _, why_not = plan
        if why_not:
            return Row(name, window, None, 0, why_not)
        source, mean = self.source, CONVENTIONS[name].mean
        perplexity, counted = mean(nats, counts, source)
        exact, scored = per_token(nats, counts, source)
        facts = {"exact": exact, "scored": scored, "words": source.words, "lines": len(counts)}
        # A token that is not scored is taken to cost the mean.
        bits = float(nats.sum()) * max(len(source.bare) / scored, 1) / math.log(2)
        per_byte = None if mean is of_perplexities else bits / source.bytes
        return Row(name, window, perplexity, counted, say("conventions", name, **facts), per_byte)


def _inputs(each: Pass) -> int:
    return each.stop - each.begin - 1


def _document(readers: list[tuple[Pass, Array, int]]) -> Encoded:
    """One pass, scored as far back as any of its readers wants."""
    ids = readers[0][0].read()
    count = max(each.stop - each.first for each, _, _ in readers)
    return Encoded((Reading(ids, np.arange(len(ids) - count, len(ids))),), ("",) * count)
