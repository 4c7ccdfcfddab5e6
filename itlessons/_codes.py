"""Give each distinct value among the samples a number, its code, so that NumPy can count them."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ._inputs import Array, as_array, as_list, is_missing, is_series, is_tensor, refuse_masked
from ._labels import is_pandas, only_text_and_integers

ENOUGH_TO_REPEAT = 20  # among fewer samples, values that never repeat are no surprise
NEARLY_ALL = 0.9


def encode(name: str, samples: Any) -> tuple[Sequence[Hashable], Array]:
    """`values` and `codes`, where sample i is `values[codes[i]]`. Some values may never occur."""
    if not is_series(samples):
        raise TypeError(
            f"{name} is a {type(samples).__name__}; pass a sequence of observations, "
            "or use itlessons.normalize if these are counts"
        )
    if getattr(samples, "ndim", 1) != 1:
        raise ValueError(f"{name} has shape {tuple(samples.shape)}; flatten it to one axis")
    refuse_masked(name, samples)
    if is_tensor(samples):
        samples = as_array(name, samples)
    elif is_pandas(samples) and samples.dtype.kind in "iuf" and not samples.hasnans:
        samples = samples.to_numpy()
    is_numeric = isinstance(samples, np.ndarray) and samples.dtype.kind in "iuf"
    if is_numeric and samples.size and not np.isnan(samples.min()):
        return _encode_numbers(name, np.asarray(samples))
    return _encode_objects(name, as_list(name, samples))


def _encode_numbers(name: str, samples: Array) -> tuple[Sequence[Hashable], Array]:
    low, high = samples.min(), samples.max()
    if samples.dtype.kind != "f" and int(high) - int(low) < len(samples):
        # Values this close together can index a table directly, which saves a sort.
        codes = np.subtract(samples, low, dtype=np.intp, casting="unsafe")
        return range(int(low), int(high) + 1), codes
    values, codes = np.unique(samples, return_inverse=True)
    _refuse_measurements(name, int(np.sum(values != values.round())), len(samples))
    return values.tolist(), codes


def _encode_objects(name: str, samples: list[Any]) -> tuple[Sequence[Hashable], Array]:
    if not samples:
        raise ValueError(f"{name} is empty; pass at least one sample")
    code_of: dict[Hashable, int] = defaultdict(itertools.count().__next__)  # 0, 1, 2, ... if new
    try:
        codes = np.fromiter(map(code_of.__getitem__, samples), dtype=np.intp, count=len(samples))
    except TypeError as error:
        raise TypeError(
            f"{name} holds a value that cannot be counted ({error}); use numbers, strings or tuples"
        ) from None
    if only_text_and_integers(list(code_of)):
        return list(code_of), codes
    if any(map(_is_boxed, code_of)):
        return _encode_objects(name, list(map(_unboxed, samples)))
    for value, code in code_of.items():
        if is_missing(value):
            raise ValueError(
                f"{name}[{np.argmax(codes == code)}] is {value!r}; "
                'drop missing values, or give them a name of their own such as "missing"'
            )
    _refuse_measurements(name, sum(map(_is_fractional, code_of)), len(samples))
    return list(code_of), codes


def _refuse_measurements(name: str, fractions: int, count: int) -> None:
    if count >= ENOUGH_TO_REPEAT and fractions > NEARLY_ALL * count:
        raise ValueError(
            f"{name} has {fractions:,} distinct fractional values in {count:,} samples, so "
            "counting them shows only how many samples there are; "
            "put the values into bins first, for example with np.digitize"
        )


def _is_boxed(value: Any) -> bool:
    """Two equal tensors count as different keys, and an Arrow scalar hides that it is null."""
    if isinstance(value, tuple):
        return any(map(_is_boxed, value))
    return is_tensor(value) or hasattr(value, "as_py")


def _unboxed(value: Any) -> Any:
    if not _is_boxed(value):
        return value
    if isinstance(value, tuple):
        return tuple(map(_unboxed, value))
    return value.tolist() if is_tensor(value) else value.as_py()


def _is_fractional(value: Any) -> bool:
    """A measurement, as opposed to an id or a name, which bins would not suit."""
    return isinstance(value, float | np.floating) and not value.is_integer()
