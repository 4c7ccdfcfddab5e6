"""Entropy and KL of the distributions that rows of logits stand for, a few rows at a time."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_array, in_base, is_tensor, require
from .._labels import match_outcomes, pair_rows
from .._types import Tensor
from .kernel import GPU_CHUNK, NUMPY_CHUNK, chunks, describe_broken_row
from .scoring import refuse_probabilities
from .targets import Targets, as_logits


def entropy_from_logits(logits: ArrayLike, *, base: float = 2) -> float | Array:
    """The entropy of `softmax(logits)`, along the last axis (chapter 12).

    One row gives a float, and a batch gives an array. Rows are worked in chunks, in float64, so
    the logits are never copied whole. A logit of -inf means probability 0. Probabilities in
    place of logits are an error.

    >>> entropy_from_logits([[5, 5, 5, 5], [0, 0, -math.inf, -math.inf]]).tolist()
    [2.0, 1.0]
    """
    logits = _as_rows("logits", logits)
    parts = []
    for p, log_p in _softmaxes("logits", _every_row(logits)):
        p *= log_p.clip(min=-1e300)  # so that 0 log 0 is 0
        parts.append(-as_array("entropy", p.sum(-1)))
    return in_base(np.concatenate([[], *parts]).reshape(logits.shape[:-1]), base)


def kl_from_logits(p_logits: ArrayLike, q_logits: ArrayLike, *, base: float = 2) -> float | Array:
    """`KL(p || q)` for the softmax of each argument, along the last axis (chapter 13).

    It is worked like `entropy_from_logits`, and is inf where `q_logits` rules out a token that
    `p_logits` allows. The two must have the same shape. Labels are matched as by
    `cross_entropy`.

    >>> kl_from_logits([0, -math.inf, -math.inf, -math.inf], [7, 7, 7, 7])
    2.0
    """
    names = "p_logits and q_logits"
    if getattr(p_logits, "ndim", 1) == getattr(q_logits, "ndim", 1) == 2:
        q_logits = pair_rows(f"the rows of {names}", p_logits, q_logits)
    arrays = [_as_rows("p_logits", p_logits), _as_rows("q_logits", q_logits)]
    p, q = match_outcomes(names, p_logits, q_logits, arrays, absent=-math.inf)
    if tuple(p.shape) != tuple(q.shape):
        raise ValueError(
            f"p_logits has shape {tuple(p.shape)} and q_logits {tuple(q.shape)}; "
            "pass logits for the same positions and the same vocabulary"
        )
    nats = row_kl(_every_row(p), _every_row(q))
    return in_base(nats.reshape(p.shape[:-1]), base)


def row_kl(p: Targets, q: Targets) -> Array:
    """KL(p || q) in nats, for each pair of scored rows."""
    parts = []
    on_gpu = _is_on_gpu(p.logits) and _is_on_gpu(q.logits) and p.logits.device == q.logits.device
    both = _softmaxes("p_logits", p, on_gpu), _softmaxes("q_logits", q, on_gpu)
    for (terms, log_p), (_, log_q) in zip(*both, strict=True):
        with np.errstate(invalid="ignore"):
            terms *= log_p - log_q  # p (log p - log q)
        terms[log_q == -math.inf] = math.inf
        terms[log_p == -math.inf] = 0
        parts.append(as_array("KL", terms.sum(-1)))
    return np.concatenate([[], *parts])


def _softmaxes(name: str, rows: Targets, may_use_gpu: bool = True) -> Iterator[tuple[Any, Any]]:
    """The rows' softmax and its log in float64, as chunks (n, V) of NumPy arrays or GPU tensors."""
    on_gpu = may_use_gpu and _is_on_gpu(rows.logits)
    count = max(1, (GPU_CHUNK if on_gpu else NUMPY_CHUNK) // rows.logits.shape[-1])
    for part, chunk in chunks(rows, rows.coordinates, count):
        z = chunk.double().clone() if on_gpu else as_array(name, chunk).astype(np.float64)
        library = require("torch") if on_gpu else np
        peaks = library.amax(z, -1)
        if (broken := ~np.isfinite(as_array(name, peaks))).any():
            raise ValueError(describe_broken_row(rows, part.start + int(broken.argmax()), name))
        z -= peaks[:, None]
        p = library.exp(z)
        sums = p.sum(-1)[:, None]
        p /= sums
        z -= library.log(sums)
        yield p, z


def _as_rows(name: str, logits: ArrayLike) -> Any:
    logits = as_logits(logits, name, axes=1)
    refuse_probabilities(_every_row(logits), name)
    return logits


def _every_row(logits: Array | Tensor) -> Targets:
    if logits.ndim == 1:
        return Targets(logits[None], np.arange(1), np.zeros(1), added_axes=1)
    count = math.prod(logits.shape[:-1])
    return Targets(logits, np.arange(count), np.zeros(count))


def _is_on_gpu(logits: Any) -> bool:
    return is_tensor(logits) and logits.is_cuda  # Apple's has no float64
