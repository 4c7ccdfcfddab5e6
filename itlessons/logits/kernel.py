"""Each scored token's surprisal, from a few rows of logits at a time.

These are steps 3 and 4 of `plain.py`, tuned. `softmax_parts` is right for any row, and
`inverse_probabilities` is the quick way for tensors. Both reuse one buffer that fits the
processor's cache.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._inputs import Array, as_array, is_tensor, require, subscript
from .._types import Tensor
from .targets import Targets

NUMPY_CHUNK = 2**18  # logits in the buffer
TORCH_CHUNK = 2**21  # larger, so that waking the threads is worth it
GPU_CHUNK = 2**24  # larger again, so that launching a kernel is worth it
SMALL_TENSOR = 2**16  # logits: up to here, the calls cost more than the sums, and NumPy's cost less
FARTHEST_LOGIT = 256  # beyond it, float32 may round away too much of logit * log2(e)
THREADS = 2  # they share a chunk by rows, so its rows are a multiple of this
# A view of neighbouring rows is cheaper than copying a full chunk, unless it is very short.
SHORTEST_VIEW_ROWS = 4
SHORTEST_VIEW_SHARE = 1 / 8  # of a chunk


def small_as_numpy(targets: Targets) -> Targets:
    logits = targets.logits
    if is_tensor(logits) and logits.is_cpu and logits.numel() <= SMALL_TENSOR:
        return Targets(as_array("logits", logits), targets.positions, targets.tokens)
    return targets


def token_nats(targets: Targets) -> Array:
    """-ln softmax(row)[token] for each target, in float64."""
    nats = unchecked_token_nats(targets)
    if np.isnan(nats).any():
        raise ValueError(describe_broken_row(targets, int(np.argmax(np.isnan(nats)))))
    return nats


def unchecked_token_nats(targets: Targets) -> Array:
    """As `token_nats`, with NaN for a row that holds NaN or +inf, or nothing but -inf."""
    nats = np.full(len(targets.tokens), np.nan)
    with np.errstate(all="ignore"):
        if is_tensor(targets.logits) and len(nats):
            on_host = inverse_probabilities(targets).cpu()  # the one wait for the device
            nats = np.log(on_host.numpy(), dtype=np.float64)
        if (left := ~np.isfinite(nats)).any():
            rest = Targets(targets.logits, targets.positions[left], targets.tokens[left])
            picked, peaks, sums = softmax_parts(rest)
            nats[left] = (peaks - picked) + np.log(sums)
    return nats


def softmax_parts(targets: Targets) -> Array:
    """Shape (3, tokens): the target's logit, the row's maximum, and sum(exp(row - maximum))."""
    logits, count, size = targets.logits, len(targets.tokens), targets.logits.shape[-1]
    index = targets.coordinates
    picked = as_array("logits", logits[(*index, targets.tokens)])
    dtype = np.promote_types(picked.dtype, np.float32)
    buffer = np.empty((min(count, max(1, NUMPY_CHUNK // size)), size), dtype)
    peaks, sums = np.empty((2, count), dtype)
    for part, chunk in chunks(targets, index, len(buffer)):
        work = buffer[: len(chunk)]
        work[:] = as_array("logits", chunk)
        work -= work.max(axis=1, out=peaks[part])[:, None]
        np.exp(work, out=work).sum(axis=1, out=sums[part])
    return np.array([picked, peaks, sums], dtype=np.float64)


def inverse_probabilities(targets: Targets) -> Tensor:
    """1 / q for each target, on the tensor's device; not finite where this way cannot be trusted.

    Lowering a row by the target's logit, not the maximum, saves a pass over the row. The sum is
    still at least 1, and overflows only for a loss above 88. torch's fused log_softmax is no
    substitute: it adds from left to right, and so loses the long tail of a confident row.
    """
    torch = require("torch")
    logits, count, size = targets.logits, len(targets.tokens), targets.logits.shape[-1]
    where = np.stack([*targets.coordinates, targets.tokens])
    *index, tokens = torch.from_numpy(where).to(logits.device)
    dtype = torch.promote_types(logits.dtype, torch.float32)
    rows = (TORCH_CHUNK if logits.is_cpu else GPU_CHUNK) // size
    rows = max(1, rows - rows % THREADS)
    buffer = logits.new_empty((min(count, rows), size), dtype=dtype)
    picked = logits[(*index, tokens)].to(dtype)[:, None]
    scale = math.log2(math.e)  # exp2 is torch's quicker exponential
    lowering, own, sums = -scale * picked, torch.empty_like(picked), torch.empty_like(picked)
    for part, chunk in chunks(targets, index, rows):
        work = buffer[: len(chunk)]
        if chunk.dtype != dtype:
            chunk = work.copy_(chunk)
        torch.add(lowering[part], chunk, alpha=scale, out=work).exp2_()
        torch.sum(work, 1, keepdim=True, out=sums[part])
        # The target's own term would be 1 but for rounding, which dividing by it cancels.
        torch.gather(work, 1, tokens[part, None], out=own[part])
    return (sums / own).masked_fill_(picked.abs() > FARTHEST_LOGIT, math.nan)[:, 0]


def chunks(targets: Targets, index: Any, rows: int) -> Iterator[tuple[slice, Any]]:
    """The scored rows in order, at most `rows` at once: as a view wherever they are neighbours.

    `index` is `targets.coordinates`, or a copy of it on the logits' device.
    """
    logits, start = targets.logits, 0
    while len(ahead := targets.positions[start : start + rows]):
        *sequence, first = targets.index(start)
        neighbours = np.count_nonzero(ahead - ahead[0] == np.arange(len(ahead)))
        run = min(int(neighbours), logits.shape[-2] - first)
        if run >= max(SHORTEST_VIEW_SHARE * len(ahead), min(SHORTEST_VIEW_ROWS, len(ahead))):
            part = slice(start, start + run)
            yield part, logits[(*sequence, slice(first, first + run))]
        else:
            part = slice(start, start + len(ahead))
            yield part, logits[tuple(axis[part] for axis in index)]
        start = part.stop


def describe_broken_row(targets: Targets, i: int, name: str = "logits") -> str:
    kind, where = targets.fault(i)
    found, remedy = {
        "nan-logits": ("nan, in a scored row", "look for an overflow or diverged weights"),
        "inf-logits": ("inf, in a scored row", "look for an overflow or diverged weights"),
        "dead-row": ("-inf for every token, so it has no softmax", "leave one token unmasked"),
    }[kind]
    return (
        f"{subscript(name, where[targets.added_axes :])} is {found}; {remedy} in the model, "
        "or ignore this position if it is padding"
    )
