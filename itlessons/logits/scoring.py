"""From logits or log-probabilities to a `Score`."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._distributions import SUM_TOLERANCE_16_BIT, lost_to_rounding
from .._inputs import as_array, as_list, is_missing, is_series, is_tensor, reject
from .._labels import is_pandas
from ..score import Score
from .kernel import small_as_numpy, token_nats
from .targets import IGNORE, Targets, find_targets

ROUNDING = 1e-4  # APIs report a near-certain token's log-probability a little above 0
PLACEHOLDER = -9999  # and an unlikely token's as this, when they have not computed it
ROWS_SAMPLED = 16


def score_logits(
    logits: ArrayLike,
    labels: ArrayLike,
    *,
    shift: bool,
    attention_mask: ArrayLike | None = None,
    ignore_index: int = IGNORE,
) -> Score:
    """Score `labels` of shape (..., T) under `logits` of shape (..., T, V).

    It is chapter 6's recipe, with checks and in little memory. `logits/plain.py` has it to run:

        logits, labels = logits[:, :-1], labels[:, 1:]  # 1. shift, if asked
        keep = labels != -100                           # 2. mask: N positions are left
        log_q = log_softmax(logits[keep])               # 3. log-softmax: (N, V)
        nats = -log_q[range(N), labels[keep]]           # 4. pick: (N,)
        Score(nats.sum(), N)                            # 5. sum and count

    - `shift=True` if the labels are the model's inputs, so that `logits[t]` predicts
      `labels[t + 1]`; `shift=False` if it predicts `labels[t]`. There is no default, because a
      wrong guess still gives a number.
    - A label equal to `ignore_index` is not scored. Mask a prompt this way.
    - `attention_mask` is 1 for a token and 0 for padding. Under a shift, both the predicting and
      the predicted position must be tokens, so padding may be on either side.

    Lists, NumPy arrays and torch tensors on any device will do. Rows are worked in chunks, in at
    least float32, and added in float64; the logits are never changed, or copied whole.
    NaN or +inf in a scored row is an error, and so are probabilities in place of logits.
    A logit of -inf means probability 0.

    >>> score = score_logits([[0, 0, 0, 0], [9, 9, 9, 9], [5, 1, 2, 7]], [3, 0, -100], shift=False)
    >>> score.tokens, round(score.perplexity, 6)
    (2, 4.0)
    """
    # Steps 1 and 2, shift and mask: which N rows are scored, and against which tokens.
    targets = find_targets(
        logits, labels, shift=shift, attention_mask=attention_mask, ignore_index=ignore_index
    )
    targets = small_as_numpy(targets)
    refuse_probabilities(targets)
    # Steps 3 and 4, log-softmax and pick, a few rows at a time.
    nats = token_nats(targets)  # (N,)
    # Step 5, sum and count. Its .perplexity is exp(sum / count).
    return Score(float(nats.sum()), len(nats))


def refuse_probabilities(targets: Targets, name: str = "logits") -> None:
    if look_like_probabilities(targets):
        raise ValueError(
            f"{name} look like probabilities: the rows are non-negative and sum to 1, rounding "
            "aside, so softmax would be applied twice. Pass the raw logits, or the probabilities' "
            "logarithm. If they really are logits, subtract 1 from them all, which changes nothing"
        )


def look_like_probabilities(targets: Targets) -> bool:
    """Judged on a few of the scored rows, evenly spread."""
    count, size, rows = len(targets.tokens), targets.logits.shape[-1], []
    for i in range(0, count, count // ROWS_SAMPLED + 1):
        row = targets.row(i)
        if not (0 <= row.min() <= row.max() <= 1 and row.sum() <= 2):  # rounding at most doubles
            return False
        rows.append(row[row > 0])
    entries = np.concatenate([[], *rows])
    # Whole numbers, such as [0, 1, 0], are toy logits. Level rows mean the same read either way.
    if (entries == 1).all() or np.count_nonzero(entries == entries[0]) == len(rows) * size:
        return False
    # Any entry may have been rounded down, but a 0 cannot have been rounded up.
    lost, slack = lost_to_rounding(entries), SUM_TOLERANCE_16_BIT
    return all(-slack - lost * size <= row.sum() - 1 <= slack + lost * len(row) for row in rows)


def score_logprobs(logprobs: Iterable[object]) -> Score:
    """Score one sequence from the natural log of each token's probability (chapter 5).

    Each item is a number, or an API's entry with a `logprob` key or attribute.
    A leading None is skipped: APIs send it for the first token, which nothing predicts.
    A later None, NaN, a value above 0.0001 and the placeholder -9999 are errors.

    >>> from math import log
    >>> score = score_logprobs([None, log(1 / 2), log(1 / 8)])
    >>> score.tokens, round(score.perplexity, 6)
    (2, 4.0)
    """
    skipped = False
    if is_series(logprobs) and getattr(logprobs, "ndim", 1) == 1 and not _are_numbers(logprobs):
        stores_none_as_nan = hasattr(logprobs, "isna")  # a data frame's column
        logprobs, skipped = _from_entries(as_list("logprobs", logprobs), stores_none_as_nan)
    values = as_array("logprobs", logprobs).astype(np.float64, copy=False)
    if values.ndim != 1:
        raise ValueError(f"logprobs has shape {values.shape}; pass a flat list, one per token")
    if len(values) and not PLACEHOLDER < values.min() <= values.max() <= 0:
        for bad, remedy in [
            (np.isnan(values), "mend what produced it, as dropping it would flatter the model"),
            (values > ROUNDING, "ln p is at most 0: take the log of probabilities, negate losses"),
            (
                values == PLACEHOLDER,
                "that is an API's placeholder: ask for this token's real value",
            ),
        ]:
            reject("logprobs", values, bad, remedy)
        values = np.minimum(values, 0)
    return Score(-float(values.sum()), len(values) - skipped)


def _are_numbers(logprobs: Any) -> bool:
    """Whether its type alone says that it holds no None, and no API's entries."""
    if is_pandas(logprobs):
        return logprobs.dtype.kind == "f" and not logprobs.hasnans
    return is_tensor(logprobs) or (isinstance(logprobs, np.ndarray) and logprobs.dtype != object)


def _from_entries(entries: list[Any], nan_means_none: bool) -> tuple[Any, bool]:
    """Each entry's number, and whether the first had none. That one is given as 0."""
    first = _own_logprob(0, entries[0]) if entries else 0.0
    skipped = first is None or (nan_means_none and is_missing(first))
    if skipped:
        entries[0] = 0.0
    if operator.countOf(map(type, entries), float) == len(entries):
        return np.fromiter(entries, np.float64, len(entries)), skipped
    return [
        e if isinstance(e, float) else _own_logprob(i, e) for i, e in enumerate(entries)
    ], skipped


def _own_logprob(i: int, entry: Any) -> Any:
    is_mapping = type(entry) is dict or isinstance(entry, Mapping)  # the first test is quicker
    if is_mapping and "logprob" not in entry:
        raise TypeError(
            f'logprobs[{i}] is a mapping with no "logprob": {entry!r:.60}. If it lists candidate '
            "tokens, as vLLM's do, pick each token's own value: entry[token_id]"
        )
    value = entry["logprob"] if is_mapping else getattr(entry, "logprob", entry)
    if value is None and i > 0:
        raise ValueError(
            f"logprobs[{i}] is None, but only the first token may lack a value; "
            "score each sequence by itself and add the Scores"
        )
    return value


def calculate_ppl_from_logits(logits: ArrayLike, labels: ArrayLike) -> float:
    """The classic interview function: perplexity with no shift, skipping labels of -100.

    >>> import numpy as np
    >>> np.random.seed(42)
    >>> logits = np.random.randn(2, 5, 10).astype(np.float32)
    >>> round(calculate_ppl_from_logits(logits, [[1, 5, 2, 7, -100], [3, 8, 4, 1, 9]]), 4)
    20.2687
    """
    return score_logits(logits, labels, shift=False).perplexity
