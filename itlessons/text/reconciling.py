"""Score one text under every tool's convention, and run the passes that they share once."""

import hashlib
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import product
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
SUMMARY = np.dtype([("key", "S16"), ("inputs", int), ("scored", int)])  # of one pass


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

    The conventions are `"itlessons"`, `"blocks"`, `"gptq"`, `"llama.cpp"`, `"hf-guide"`,
    `"evaluate"` and `"harness"`. The windows are by default the powers of two from 128 to 8192 that
    suit the model and the text, or the largest five of those. `reported` may be a perplexity, a
    loss in nats or bits, or bits per byte. It must agree to its last digit, so give one that ends
    in zero as a string: `"29.90"`.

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
    """A row to be, and where its passes stand among all the job's."""

    convention: str
    window: int
    part: slice
    why_not: str


class Job:
    """Plans every row without running the model, so that the cost is known first.

    It keeps a few numbers for each pass, and makes the passes again when it runs them.
    """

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
        self.plans, parts, done = [], [], 0
        for window, name in product(sizes, names):
            try:
                part = np.fromiter(map(_summary, self._passes(name, window)), SUMMARY)
                why_not = "" if len(part) else say("reconcile", "nothing")
            except ValueError as reason:
                part, why_not = np.empty(0, SUMMARY), str(reason)
            self.plans.append(Plan(name, window, slice(done, done + len(part)), why_not))
            parts.append(part)
            done += len(part)
        passes = np.concatenate(parts)
        self.inputs, self.counts = passes["inputs"], passes["scored"]
        # Of the passes that read the same ids, only the first is run: it leads the others.
        _, firsts, groups = np.unique(passes["key"], return_index=True, return_inverse=True)
        self.leaders, self.leader_of = np.sort(firsts), firsts[groups]
        self.tokens_run, self.tokens_alone = int(self.inputs[firsts].sum()), int(self.inputs.sum())
        self.scorer = Scorer([model], Encoder(tokenizer, bos=False), window=max(sizes))

    def cost(self) -> str:
        run, alone = self.tokens_run, self.tokens_alone
        return say("reconcile", "cost", rows=len(self.plans), run=run, alone=alone)

    def rows(self, advance: Callable[[float], object]) -> Iterator[Row]:
        by_leader = np.argsort(self.leader_of)
        bounds = np.append(self.leader_of[by_leader].searchsorted(self.leaders), len(by_leader))
        results, nats, done = self.scorer.run(self._documents()), np.empty(len(by_leader)), 0
        for plan in self.plans:
            while done < len(self.leaders) and self.leaders[done] < plan.part.stop:
                token_nats = next(results).scores[0].token_nats
                for sharer in by_leader[bounds[done] : bounds[done + 1]]:
                    nats[sharer] = token_nats[-self.counts[sharer] :].sum()
                advance(int(self.inputs[self.leaders[done]]))
                done += 1
            yield self._row(plan, nats[plan.part], self.counts[plan.part])

    def _passes(self, name: str, window: int) -> Iterator[Pass]:
        passes = CONVENTIONS[name].passes(self.source, window)
        return (each for each in passes if each.first < each.stop)

    def _documents(self) -> Iterator[Encoded]:
        """Each leader, scored as far back as any pass that shares it wants."""
        wanted = np.zeros_like(self.counts)
        np.maximum.at(wanted, self.leader_of, self.counts)
        for name, window, part, why_not in self.plans:
            passes = () if why_not else self._passes(name, window)
            for each, count in zip(passes, wanted[part], strict=True):
                if count:
                    ids = each.read()
                    scored = np.arange(len(ids) - count, len(ids))
                    yield Encoded((Reading(ids, scored),), ("",) * len(scored))

    def _row(self, plan: Plan, nats: Array, counts: Array) -> Row:
        name, window, _, why_not = plan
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


def _summary(each: Pass) -> tuple[bytes, int, int]:
    key = hashlib.blake2b(each.read().tobytes(), digest_size=16).digest()
    return key, each.stop - each.begin - 1, each.stop - each.first
