"""Labels in, labels out: the keys of a mapping, and the index and columns of pandas objects."""

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ._inputs import Array, is_missing

Labels = list[Hashable]

NAMES_OF_TOTALS = {"all", "total", "totals", "grand total", "sum", "合计", "总计"}
MARGIN_TOLERANCE = 0.01  # of the whole table, since a printed one is rounded


def is_pandas(value: object) -> bool:
    return hasattr(value, "iloc") and hasattr(value, "axes")


def labels_of(value: Any, axis: int = -1) -> Labels | None:
    """The labels along one axis, or None for a plain list, array or tensor."""
    if isinstance(value, Mapping):
        return _all_comparable(list(value))
    if not is_pandas(value):
        return None
    index = value.axes[axis]
    if index.nlevels == 1:  # one level of a MultiIndex would otherwise give tuples of one
        index = index.get_level_values(0)
    return _all_comparable(index.tolist())


def values_of(value: Any) -> Any:
    return list(value.values()) if isinstance(value, Mapping) else value


def _all_comparable(labels: Labels) -> Labels:
    return labels if only_text_and_integers(labels) else list(map(_comparable, labels))


def only_text_and_integers(values: list[Any]) -> bool:
    """Tokens and n-grams, the usual case, need no check one by one."""
    types = set(map(type, values))
    if types == {tuple}:
        types = set(map(type, chain.from_iterable(values)))
    return types <= {str, int}


def _comparable(label: Hashable) -> Hashable:
    if isinstance(label, tuple):
        return tuple(map(_comparable, label))
    return None if is_missing(label) else label  # NaN would match nothing


def labelled_like(original: Any, values: Any) -> Any:
    """`values` under the labels of `original`, if it has any."""
    if isinstance(original, Mapping):
        return dict(zip(original, values.tolist(), strict=True))
    if is_pandas(original):
        return type(original)(values, *original.axes).__finalize__(original)  # keeps the name
    return values


def pair_rows(names: str, first: Any, second: Any) -> Any:
    """`second`, with its rows in the order of `first`'s. Only two indexes can disagree."""
    if not (is_pandas(first) and is_pandas(second)) or len(first) != len(second):
        return second
    if len(first) == 1 or first.index.equals(second.index):
        return second
    second = _levels_like(first, second, 0)
    ours, theirs = labels_of(first, 0) or [], labels_of(second, 0) or []
    place = {label: i for i, label in enumerate(theirs)}
    if len(place) == len(theirs) and place.keys() == set(ours):
        return second.iloc[[place[label] for label in ours]]
    if ours == theirs or _lags(ours, theirs) or _lags(theirs, ours):
        return second
    raise ValueError(
        f"{names} have different indexes, which cannot be paired one to one. To pair by position, "
        'pass .to_numpy() of each; by label, give each row its own and use .align(join="inner")'
    )


def _lags(early: Labels, late: Labels) -> bool:
    """Whether these are the indexes of `s[:-k]` and `s[k:]`, which overlap for the most part."""
    lag = 1
    if late[0] in early[: (len(early) + 1) // 2] and len(set(early)) == len(early):
        lag = early.index(late[0])
    return lag > 0 and early[lag:] == late[:-lag]


def _levels_like(first: Any, second: Any, axis: int) -> Any:
    """`second`, with the levels of its MultiIndex in the order in which `first` names them."""
    if is_pandas(first) and is_pandas(second):
        ours, theirs = first.axes[axis].names, second.axes[axis].names
        if ours != theirs and Counter(ours) == Counter(set(theirs)):
            return second.T.reorder_levels(ours).T if axis else second.reorder_levels(ours)
    return second


def match_outcomes(names: str, p: Any, q: Any, arrays: list[Any], *, absent: float) -> list[Any]:
    """The `arrays` of `p` and `q`, laid out so that the same place means the same outcome.

    An outcome that only one of them lists gets the value `absent` in the other.
    """
    if is_pandas(p) and is_pandas(q) and p.axes[-1].identical(q.axes[-1]):
        return arrays
    p_labels, q_labels = labels_of(p), labels_of(_levels_like(p, q, -1))
    if p_labels == q_labels:
        return arrays
    if p_labels is None or q_labels is None or _unnamed(p, q_labels) or _unnamed(q, p_labels):
        for labels in p_labels, q_labels:
            if labels and labels != list(range(len(labels))):
                raise ValueError(
                    f"only one of {names} has labels ({repr(labels[:3])[1:-1]}), so should "
                    "outcomes be matched by label or by position? By label, pass two dicts or two "
                    "Series; by position, put the values in order and pass lists or arrays"
                )
        return arrays
    place = {label: i for i, label in enumerate(dict.fromkeys(p_labels + q_labels))}
    matched = []
    for array, labels in zip(arrays, [p_labels, q_labels], strict=True):
        if len(set(labels)) != array.shape[-1]:
            raise ValueError(
                f"one of {names} has {array.shape[-1]} outcomes but {len(set(labels))} distinct "
                "labels; give each its own label, or pass arrays to pair them by position"
            )
        spread = np.full((*array.shape[:-1], len(place)), absent, dtype=np.float64)
        spread[..., [place[label] for label in labels]] = array
        matched.append(spread)
    return matched


def _unnamed(value: Any, others: Labels) -> bool:
    """pandas numbers what was given no labels. Only other numbers can be matched with those."""
    is_numbered = is_pandas(value) and type(value.axes[-1]).__name__ == "RangeIndex"
    return is_numbered and not any(isinstance(label, int | float | np.number) for label in others)


def refuse_margins(name: str, value: Any, array: Array, axis: int | None) -> None:
    """A row or column of totals, along `axis` or any, would be counted as one more outcome."""
    if not is_pandas(value):
        return
    if array.ndim == 1 and (len(array) < 3 or array[-1] < array.max()):
        return  # in a Series, a total comes last and follows at least two outcomes
    totals = [_total_along(along, value, array) for along in range(array.ndim)]
    for label in totals if axis is None else [totals[axis]]:
        if label is None:
            continue
        if label.strip().lower() in NAMES_OF_TOTALS or _is_custom_margin(totals, value, array):
            raise ValueError(
                f'{name} has totals under the label "{label}", which would count as one more '
                "outcome; drop them, or build the table without margins=True. If it is a real "
                "outcome, pass the values without their labels"
            )


def _total_along(axis: int, value: Any, array: Array) -> str | None:
    """The text that labels the row or column which is the sum of the others, if one is."""
    rows = np.moveaxis(array, axis, 0).reshape(array.shape[axis], -1) / (array.max() or 1)
    gaps = np.abs(2 * rows - rows.sum(axis=0)).sum(axis=1)
    places = np.flatnonzero(gaps < MARGIN_TOLERANCE * rows.sum())
    if not len(places):
        return None
    label = (labels_of(value, axis) or [])[places[-1]]
    while isinstance(label, tuple) and label:  # ("All", "") or ("sales", "All")
        label = label[:-1] if label[-1] == "" else label[-1]
    return label if isinstance(label, str) else None


def _is_custom_margin(totals: list[str | None], table: Any, array: Array) -> bool:
    """`margins_name` may be any text. It ends both axes of a pivot table, and those have names."""
    if len(totals) != 2 or totals[0] != totals[1] or max(array.shape) < 3:
        return False
    return any(table.index.names) and np.allclose(array[-1], array[:-1].sum(axis=0))
