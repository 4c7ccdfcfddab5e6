"""The one path through a model: cut documents into windows, and batch the windows by length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from .._inputs import Array, as_array, as_integer, require
from .._types import Model
from ..language import say
from ..logits.kernel import unchecked_token_nats
from ..logits.measures import row_kl
from ..logits.targets import IGNORE, Targets, find_targets
from .contexts import Contexts
from .encoding import Encoded, Encoder
from .models import (
    adapter_name,
    causal_model,
    device_of,
    dtype_label,
    evaluating,
    last_logits,
    vocabulary_size,
)
from .results import TextScore
from .windows import LARGEST_DEFAULT_WINDOW, choose_window, plan_windows

BATCH_TOKENS = {"cpu": 512, "other": 4096}  # padding included
POOL_BATCHES, POOL_DOCUMENTS = 32, 1024  # the most that is read ahead, to sort by length
MOST_LOGITS = 2**30  # from one pass: 4 GB in float32. A longer window is read again for the rest.

Item = TypeVar("Item")


class Measured(NamedTuple):
    """A document's score under each model. Two models add sums over its tokens."""

    scores: tuple[TextScore, ...]
    kl_nats: float = 0.0
    same_top: int = 0


@dataclass(slots=True)
class _Pass:
    """Feed `ids[begin:stop]`, and score the ids at `scored`: a document's tokens from `at` on."""

    document: int
    at: int
    ids: Array
    begin: int
    stop: int
    scored: Array

    @property
    def length(self) -> int:
        return self.stop - self.begin


class Scorer:
    """One model, or two that read the same tokens, with the settings to score under.

    `others` are models that these will be compared with, whose contexts the window must fit too.
    """

    def __init__(
        self,
        models: Sequence[Model],
        encoder: Encoder,
        *,
        others: Sequence[Model] = (),
        window: int | None = None,
        stride: int | None = None,
        batch_tokens: int | None = None,
    ) -> None:
        self.models = [causal_model(model) for model in models]
        self.encoder = encoder
        sizes = [vocabulary_size(model) for model in self.models]
        self.vocabulary_size = sizes[0]
        if sizes[0] != sizes[-1]:  # the rows past the tokenizer's last id only pad a vocabulary
            self.vocabulary_size = max(encoder.tokenizer.get_vocab().values()) + 1
            if min(sizes) < self.vocabulary_size:
                raise ValueError(say("scoring", "two-vocabularies", p=sizes[0], q=sizes[1]))
        self.contexts = Contexts.of([*self.models, *others])
        self.repeated = self.encoder.start.repeated
        self.asked = window, stride
        self._windows(Encoded())  # so that a bad setting is refused at once
        if batch_tokens is None:
            batch_tokens = BATCH_TOKENS.get(device_of(self.models[0]).type, BATCH_TOKENS["other"])
        self.batch_tokens = as_integer("batch_tokens", batch_tokens, least=1)

    def run(
        self, documents: Iterable[Encoded], report: Callable[[int, float], object] = lambda *_: None
    ) -> Iterator[Measured]:
        """Each document's result, in order. `report(i, share)` says that some of one is done."""
        done, most = 0, POOL_BATCHES * self.batch_tokens
        for pool in pools(map(self._known, documents), _longest_reading, most):
            yield from self._run_pool(pool, lambda i, share, done=done: report(done + i, share))
            done += len(pool)

    def _known(self, document: Encoded) -> Encoded:
        largest = max((reading.ids.max() for reading in document.readings), default=0)
        if largest >= self.vocabulary_size:
            raise ValueError(say("scoring", "unknown-id", id=largest, size=self.vocabulary_size))
        return document

    def _windows(self, document: Encoded) -> tuple[int, int]:
        """The window and the stride. An answer may depend on any part of its prompt."""
        window, stride = self.asked
        if window is None:
            window = min(self.contexts.usual or LARGEST_DEFAULT_WINDOW, LARGEST_DEFAULT_WINDOW)
            if document.prompt_tokens:
                window = self.contexts.most or max(window, _longest_reading(document))
        return choose_window(window, stride, self.contexts.most, len(self.repeated))

    def _run_pool(self, pool: list[Encoded], report: Callable[..., object]) -> Iterator[Measured]:
        dtypes = [dtype_label(model) for model in self.models]
        # Dynamic int8 picks its scale from the whole batch, so neighbours would move a score.
        budget = 1 if "qint8" in dtypes else self.batch_tokens
        passes = (each for i, document in enumerate(pool) for each in self._passes(i, document))
        batches = iter(_batches(passes, budget, self.contexts.batched))
        rows = 1 if len(self.models) == 1 else 4
        values = [np.empty((rows, len(document.pieces))) for document in pool]
        waiting = [len(document.pieces) for document in pool]
        for i, document in enumerate(pool):
            while waiting[i]:
                batch = next(batches)
                for each, part in zip(batch, self._run_batch(batch), strict=True):
                    count = len(each.scored)
                    values[each.document][:, each.at : each.at + count] = part
                    waiting[each.document] -= count
                    report(each.document, count / len(pool[each.document].pieces))
                    if each.document == i:
                        _check_finite(part, each.at, dtypes)  # now, and not at a long text's end
            _check_finite(values[i], 0, dtypes)
            if not document.pieces:
                report(i, 1.0)
            yield self._result(document, values[i], dtypes)

    def _passes(self, i: int, document: Encoded) -> Iterator[_Pass]:
        done, most_outputs = 0, max(MOST_LOGITS // self.vocabulary_size, 1)
        for ids, scored in document.readings:
            # The output at position t predicts ids[t + 1], and the last id is never fed.
            for begin, first, stop in plan_windows(len(ids) - 1, *self._windows(document)):
                for low in range(first, stop, most_outputs):
                    high = min(low + most_outputs, stop)
                    part = scored[slice(*np.searchsorted(scored, [low + 1, high + 1]))]
                    if len(part):
                        yield _Pass(i, done, ids, begin, high, part)
                        done += len(part)

    def _run_batch(self, batch: list[_Pass]) -> list[Array]:
        """For each pass, a row of surprisals for each model; for two, also KL and agreement."""
        # Padding goes on the right, where no causal model can see it, so it needs no mask.
        inputs = np.zeros((len(batch), max(each.length for each in batch)), np.int64)  # (B, T)
        labels = np.full_like(inputs, IGNORE)
        for row, each in enumerate(batch):
            inputs[row, : each.length] = each.ids[each.begin : each.stop]
            labels[row, each.scored - 1 - each.begin] = each.ids[each.scored]
            if each.begin and tuple(each.ids[: len(self.repeated)]) == self.repeated:
                inputs[row, : len(self.repeated)] = self.repeated
        labels = labels[:, min(each.scored[0] - 1 - each.begin for each in batch) :]
        targets = [_predict(model, inputs, labels) for model in self.models]
        values = [unchecked_token_nats(each) for each in targets]
        if len(targets) == 2:
            values += self._differences(targets, whole=~np.isnan(values[0] + values[1]))
        return np.split(np.array(values), np.cumsum([len(each.scored) for each in batch[:-1]]), 1)

    def _differences(self, targets: list[Targets], whole: Array) -> list[Array]:
        """Each token's KL, and whether the favourites agree. A broken row is reported later."""
        p, q = (each.logits[..., : self.vocabulary_size] for each in targets)
        positions, tokens = targets[0].positions, targets[0].tokens
        kl = np.zeros(len(whole))
        kl[whole] = row_kl(*(Targets(z, positions[whole], tokens[whole]) for z in (p, q)))
        p_top, q_top = (as_array("top", z.argmax(-1)).ravel() for z in (p, q))
        return [kl, (p_top == q_top)[positions]]

    def _result(self, document: Encoded, values: Array, dtypes: list[str]) -> Measured:
        values.flags.writeable = False
        window, stride = self._windows(document)
        scores = tuple(
            TextScore(
                float(nats.sum()),
                len(nats),
                document.bytes,
                pieces=document.pieces,
                token_nats=nats,
                window=window,
                stride=stride,
                slid=_longest_reading(document) > window,
                bos=document.start_token is not None,
                dtype=dtype,
                adapter=adapter_name(model),
                start_token=document.start_token,
                prompt_tokens=document.prompt_tokens,
                chat_digest=document.chat_digest,
            )
            for model, nats, dtype in zip(self.models, values, dtypes, strict=False)
        )
        if len(scores) == 1:
            return Measured(scores)
        return Measured(scores, max(float(values[2].sum()), 0.0), int(values[3].sum()))


def pools(
    items: Iterable[Item], size: Callable[[Item], int], most: int, count: int = POOL_DOCUMENTS
) -> Iterator[list[Item]]:
    """Lists of at most `count` items, each ending once its sizes reach `most`.

    If reading an item fails, the items before it still come out, and then the error.
    """
    pool: list[Item] = []
    held = 0
    try:
        for item in items:
            pool.append(item)
            held += size(item)
            if held >= most or len(pool) == count:
                yield pool
                pool, held = [], 0
    except Exception:
        if pool:
            yield pool
        raise
    if pool:
        yield pool


def _longest_reading(document: Encoded) -> int:
    """In inputs: the last id is only predicted."""
    return max((len(reading.ids) - 1 for reading in document.readings), default=0)


def _batches(passes: Iterable[_Pass], budget: int, longest: int | None) -> list[list[_Pass]]:
    """Passes of like length share a batch, up to the `longest` that may.

    The batches that the first documents wait for come first.
    """
    batches: list[list[_Pass]] = []
    room = 0
    for each in sorted(passes, key=lambda each: (-each.length, each.scored[0] - each.stop)):
        if room <= 0:  # the first of a batch is its longest
            batches.append([])
            room = 1 if longest and each.length > longest else budget // each.length
        batches[-1].append(each)
        room -= 1
    return sorted(batches, key=lambda batch: min((each.document, each.at) for each in batch))


def _predict(model: Model, inputs: Array, labels: Array) -> Targets:
    from .products import quick_products  # it imports torch, which `import itlessons` must not

    tensor = require("torch").tensor(inputs, device=device_of(model))
    with evaluating(model), quick_products(model, labels.size):
        logits = last_logits(model, tensor, labels.shape[1])
    return find_targets(logits, labels, shift=False)


def _check_finite(values: Array, offset: int, dtypes: list[str]) -> None:
    for nats, dtype in zip(values, dtypes, strict=False):
        if len(broken := offset + np.flatnonzero(np.isnan(nats))):
            raise ValueError(
                say("scoring", "not-finite", first=broken[0], last=broken[-1], dtype=dtype)
            )
