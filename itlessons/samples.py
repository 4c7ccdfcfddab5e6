"""From samples and counts to probabilities, and to mutual information."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ._codes import encode
from ._distributions import as_weights
from ._inputs import Array, in_base, reject, warn
from ._labels import labelled_like, pair_rows, refuse_margins
from ._types import Weights

HUGE_COUNT = 1e280  # beyond it, a total could overflow
MAX_TABLE_CELLS = 50_000_000
MANY_VALUES = 20
SAMPLES_PER_CELL = 10  # with fewer, chance alone shows as more than about 0.07 bits
SAMPLES_TO_SHUFFLE = 100_000  # in all: the more samples, the less one shuffle differs from another
FEWEST_SHUFFLES, MOST_SHUFFLES = 2, 100


def normalize(counts: Weights, *, axis: int | None = None) -> Any:
    """Divide counts by their total: over the whole array, or along `axis`.

    Labels are kept: a mapping, such as a `Counter`, comes back as a dict, and a pandas Series
    or DataFrame as another. A table with a row or column of totals is refused.

    >>> normalize([3, 1]).tolist()
    [0.75, 0.25]
    >>> normalize([[3, 1], [2, 2]], axis=1).tolist()
    [[0.75, 0.25], [0.5, 0.5]]
    """
    weights = as_weights("counts", counts)
    if axis is not None and axis not in range(-weights.ndim, weights.ndim):
        raise ValueError(
            f"axis is {axis!r}, but counts has shape {weights.shape}; pass one of its axes, or None"
        )
    refuse_margins("counts", counts, weights, axis)
    largest = weights.max(axis=axis, keepdims=True)
    peaks = largest.squeeze(axis)
    reject("the total of counts", peaks, peaks == 0, "drop what was never seen, or smooth it")
    if largest.max() > HUGE_COUNT:
        weights = weights / largest
    return labelled_like(counts, weights / weights.sum(axis=axis, keepdims=True))


def frequencies(samples: Iterable[Hashable]) -> dict[Any, float]:
    """Each distinct value's share of the samples, in order of first appearance.

    A string is a sequence of characters. Missing values, such as None and NaN, are refused,
    and so are measurements that hardly ever repeat: put those into bins first.

    >>> frequencies("abaa")
    {'a': 0.75, 'b': 0.25}
    """
    values, codes = encode("samples", samples)
    seen = _in_order_seen(codes)
    shares = np.bincount(codes)[seen] / len(codes)
    return dict(zip(map(values.__getitem__, seen.tolist()), shares.tolist(), strict=True))


def joint_table(x: Iterable[Hashable], y: Iterable[Hashable]) -> Array:
    """The table `p(x,y)` counted from paired samples, of at most 50 million cells.

    Rows are the values of `x`, and columns those of `y`, in order of first appearance. Samples
    are read as by `frequencies`, and paired by position. Two pandas Series are paired by their
    index, unless one lags the other, as `s[1:]` and `s[:-1]` do. A large table with few samples
    to a cell draws a warning: see `mutual_information_from_samples`.

    >>> joint_table(["sun", "sun", "rain", "sun"], [0, 0, 1, 1]).tolist()
    [[0.5, 0.25], [0.0, 0.25]]
    """
    x_codes, y_codes = (_renumbered(codes) for codes in _encode_pairs(x, y))
    rows, columns, count = int(x_codes.max()) + 1, int(y_codes.max()) + 1, len(x_codes)
    sizes = f"x has {rows:,} distinct values and y has {columns:,}"
    if rows * columns > MAX_TABLE_CELLS:
        raise ValueError(
            f"{sizes}, so their table would pass the limit of {MAX_TABLE_CELLS:,} cells; "
            "use fewer bins, or itlessons.mutual_information_from_samples, which needs no table"
        )
    # The table is right. Only the caller knows whether it is everything, or a sample of more.
    if max(rows, columns) >= MANY_VALUES and count < SAMPLES_PER_CELL * (rows - 1) * (columns - 1):
        warn(
            f"{sizes}, in only {count:,} samples, so chance alone makes them look related. If "
            "these are a sample of more, itlessons.mutual_information_from_samples allows for that"
        )
    cells, counts = np.unique(x_codes * columns + y_codes, return_counts=True)
    table = np.zeros(rows * columns)
    table[cells] = counts / count
    return table.reshape(rows, columns)


def mutual_information_from_samples(
    x: Iterable[Hashable], y: Iterable[Hashable], *, base: float = 2, corrected: bool = True
) -> float:
    """`I(X;Y)` from paired samples, less what chance alone would show (chapters 3 and 10).

    The samples are those of `joint_table`, but no table is built. Counting overstates a link, so
    `corrected` subtracts the mean of what shuffled pairs give. The shuffles are seeded, and the
    result is never below 0. They are a fair baseline only if the samples are independent.

    >>> ids, coin = range(100), [0, 1] * 50
    >>> round(mutual_information_from_samples(ids, coin, corrected=False), 3)
    1.0
    >>> mutual_information_from_samples(ids, coin)
    0.0
    """
    x_codes, y_codes = _encode_pairs(x, y)
    x_counts, y_counts = np.bincount(x_codes), np.bincount(y_codes)
    together = _pair_entropy(x_codes, y_codes)
    if corrected:  # A shuffle keeps H(X) and H(Y), so they cancel.
        nats = float(np.mean(_shuffled_pair_entropies(x_counts, y_counts) - together))
    else:
        nats = _entropy(x_counts) + _entropy(y_counts) - together
    return float(in_base(nats, base))


def _shuffled_pair_entropies(x_counts: Array, y_counts: Array) -> Array:
    """H(X,Y) after each of several shuffles."""
    # Samples rebuilt from sorted counts give the same result whatever the order of the rows,
    # the names of the values, or which variable came first.
    both = sorted((np.sort(counts[counts > 0]) for counts in (x_counts, y_counts)), key=bytes)
    x, y = (np.repeat(np.arange(len(counts)), counts) for counts in both)
    shuffles = np.clip(SAMPLES_TO_SHUFFLE // len(x), FEWEST_SHUFFLES, MOST_SHUFFLES)
    rng = np.random.default_rng(0)
    return np.array([_pair_entropy(x, rng.permutation(y)) for _ in range(shuffles)])


def _pair_entropy(x_codes: Array, y_codes: Array) -> float:
    """H(X,Y) in nats, from the cells that occur."""
    cells = np.multiply(x_codes, y_codes.max() + 1, dtype=np.int64)
    cells += y_codes
    if cells.max() < len(cells):
        return _entropy(np.bincount(cells.astype(np.intp, copy=False)))
    cells = cells.astype(np.min_scalar_type(cells.max()))  # narrow numbers sort faster
    return _entropy(np.unique(cells, return_counts=True)[1])


def _entropy(counts: Array) -> float:
    """In nats. Equal counts share one term, which spares most of the logarithms."""
    values_with = np.bincount(counts)  # how many values were seen 0, 1, 2, ... times
    times = np.flatnonzero(values_with[1:] > 0) + 1
    p = times / counts.sum()
    return -float(np.sum(values_with[times] * p * np.log(p)))


def _encode_pairs(x: Iterable[Hashable], y: Iterable[Hashable]) -> tuple[Array, Array]:
    (_, x_codes), (_, y_codes) = encode("x", x), encode("y", pair_rows("x and y", x, y))
    if len(x_codes) != len(y_codes):
        raise ValueError(
            f"x has {len(x_codes)} samples and y has {len(y_codes)}; pass one y for each x"
        )
    return x_codes, y_codes


def _in_order_seen(codes: Array) -> Array:
    """The distinct codes, in order of first appearance."""
    first_seen = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first_seen, codes, np.arange(len(codes)))
    return codes[np.sort(first_seen[first_seen < len(codes)])]


def _renumbered(codes: Array) -> Array:
    """With 0 for the first value seen, 1 for the next, and so on."""
    seen = _in_order_seen(codes)
    place = np.empty(codes.max() + 1, dtype=np.intp)
    place[seen] = np.arange(len(seen))
    return place[codes]
