"""Data as people hold it gives the plain case's result, or an error with the cause."""

import math
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch
from scipy import stats

import itlessons as it

pytestmark = pytest.mark.filterwarnings("error")

KL_OF_SWAPPED = math.log2(3) / 2  # of (3/4, 1/4) from (1/4, 3/4): 0.792
LOGPROBS = [math.log(1 / 2), math.log(1 / 8)]  # a perplexity of 4


def masked(values):
    """With the last entry masked."""
    array = np.ma.array(values)
    array[(-1,) * array.ndim] = np.ma.masked
    return array


@pytest.mark.parametrize(
    "call",
    [
        lambda: it.score_logits([[0, 0], [9, 0]], masked([0, 1]), shift=False),
        lambda: it.score_logits(masked([[0, 0], [9, 0]]), [0, 1], shift=False),
        lambda: it.score_logits(np.eye(2), [0, 1], shift=False, attention_mask=masked([1, 1])),
        lambda: it.score_logits(np.zeros((1, 2, 2)), [masked([0, 1])], shift=False),
        lambda: it.score_logprobs(masked(LOGPROBS)),
        lambda: it.entropy(masked([0.5, 0.5])),
        lambda: it.normalize(masked([1, 1])),
        lambda: it.frequencies(masked([1, 2])),
        lambda: it.joint_table("ab", masked(["a", "b"])),
    ],
)
def test_a_mask_is_never_dropped(call):
    with pytest.raises(ValueError, match=r"1\] is masked; .*filled"):
        call()


def test_a_masked_array_that_hides_nothing_is_an_array():
    assert it.entropy(np.ma.array([0.5, 0.5], mask=False)) == 1
    assert it.frequencies(np.ma.array([7, 7], mask=False)) == {7: 1}


@pytest.mark.parametrize("kind", [torch.tensor, pa.array, pd.Series, np.array])
def test_equal_values_count_as_one_in_any_container(kind):
    x = kind([0, 0, 0, 0])
    assert it.frequencies(x) == it.frequencies(list(x)) == {0: 1}
    assert it.frequencies(zip(x, x, strict=True)) == {(0, 0): 1}


@pytest.mark.parametrize(
    "samples",
    [
        ["a", pd.NA],
        [("a", 1), ("a", pd.NA)],
        [Decimal(1), Decimal("NaN")],
        pd.Series([1, None], dtype="Int64"),
        pd.to_datetime(["2020-01-01", None]),
        np.array(["2020-01-01", "NaT"], "datetime64[ns]"),
        pa.array(["a", None]),
        pa.chunked_array([[1], [None]], pa.int64()),
        list(pa.array([1, None])),
    ],
)
def test_every_spelling_of_a_missing_sample_is_refused(samples):
    with pytest.raises(ValueError, match=r"samples\[1\] is .*drop missing values"):
        it.frequencies(samples)


def test_a_constant_tells_exactly_nothing():
    table = it.joint_table(np.zeros(10_000, int), np.arange(10_000))
    assert it.mutual_information(table) == it.mutual_information(table.T) == 0


@pytest.mark.parametrize("given", ["x", "y"])
def test_a_big_table_is_not_copied(given):
    table = np.eye(1000).repeat(2, axis=0) / 2000
    tracemalloc.start()
    values = it.conditional_entropy(table, given=given), it.joint_entropy(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values == pytest.approx((1 if given == "y" else 0, math.log2(2000)))
    assert peak < table.nbytes / 4


def test_the_steps_of_generate_are_not_silently_taken_for_sequences():
    steps = (torch.zeros(3, 5),) * 3
    with pytest.raises(ValueError, match="stack them on axis 1.*stack them on axis 0"):
        it.score_logits(steps, np.zeros((3, 3), int), shift=False)
    with pytest.raises(ValueError, match="steps or sequences"):
        it.diagnose([step.numpy() for step in steps], np.zeros((3, 3), int), 5, shift=False)
    with pytest.raises(ValueError, match="stack them on axis 1"):
        it.score_logits(steps[:2], np.zeros((3, 2), int), shift=False)
    assert it.score_logits(steps[:2], np.zeros((2, 3), int), shift=False).tokens == 6


@pytest.mark.parametrize("tail", [-15.0, -16.7, -17.0])
def test_a_float32_softmax_of_a_confident_row_is_accepted(tail):
    logits = torch.full((151_936,), tail)
    logits[0] = 0
    exact = stats.entropy(logits.double().softmax(-1), base=2)
    assert it.entropy(logits.softmax(-1)) == pytest.approx(exact, rel=1e-4)
    assert it.entropy(logits.softmax(-1).tolist()) == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize(
    "kind",
    [
        lambda p: dict(enumerate(p)).values(),
        lambda p: (x for x in p),
        lambda p: list(map(Fraction, p)),
        lambda p: list(map(Decimal, p)),
        lambda p: np.array(p, object),
        lambda p: pd.Series(p, dtype="Float64"),
        pa.array,
    ],
)
def test_any_series_of_real_numbers_will_do(kind):
    assert it.entropy(kind([0.5, 0.25, 0.25])) == pytest.approx(1.5)
    assert it.kl_divergence(kind([0.75, 0.25]), kind([0.25, 0.75])) == pytest.approx(KL_OF_SWAPPED)
    assert it.normalize(kind([3, 1])).tolist() == [0.75, 0.25]
    assert it.score_logprobs(kind(LOGPROBS)).perplexity == pytest.approx(4)


@pytest.mark.parametrize("options", [{"dtype": torch.bfloat16}, {"requires_grad": True}])
def test_a_list_of_tensors_is_read_like_one_tensor(options):
    def tensors(values):
        return [torch.tensor(value, **options) for value in values]

    assert it.score_logprobs([None, *tensors([-0.5, -1.5])]).perplexity == pytest.approx(math.e)
    assert it.entropy(tensors([1 / 3] * 3)) == pytest.approx(math.log2(3))
    assert it.entropy_from_logits([tensors([2.0, 2.0])]).tolist() == [1]
    assert it.calculate_ppl_from_logits(tensors([[3.0] * 4] * 2), [0, 1]) == pytest.approx(4)


def test_integers_held_as_objects():
    assert it.normalize([3 * 10**30, 10**30]) == pytest.approx([0.75, 0.25])
    assert it.score_logits(np.zeros((2, 4)), np.array([1, -100], object), shift=False).tokens == 1


def test_surprisal_of_a_rounded_one_a_fraction_and_a_mapping():
    assert it.surprisal(0.2 + 0.4 + 0.3 + 0.1) == 0
    assert it.surprisal(Fraction(1, 8)) == 3
    assert it.surprisal({"a": 0.5, "b": 0.125}) == {"a": 1, "b": 3}


@pytest.mark.parametrize(
    "kind",
    [
        lambda values: [{"token": "a", "logprob": value} for value in values],
        lambda values: [SimpleNamespace(logprob=value) for value in values],
        lambda values: pd.Series(values, index=[7, 8, 9]),
        lambda values: pd.Series(values, dtype="Float64"),
        pa.array,
    ],
)
def test_logprobs_as_an_api_or_a_column_holds_them(kind):
    assert it.score_logprobs(kind([0.0, *LOGPROBS])).total_nats == pytest.approx(-sum(LOGPROBS))
    score = it.score_logprobs(kind([None, *LOGPROBS]))
    assert (score.perplexity, score.tokens) == (pytest.approx(4), 2)
    with pytest.raises((ValueError, TypeError), match=r"logprobs\[2\] is (None|nan)|<NA>"):
        it.score_logprobs(kind([*LOGPROBS, None]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: it.entropy([1 / 1024] * 20), "mass is missing.*top 20"),
        (lambda: it.entropy(np.full(151_936, 0.98 / 151_936)), "mass is missing"),
        (lambda: it.entropy({0.25, 0.75}), "is a set"),
        (lambda: it.entropy([1, None]), "holds None"),
        (lambda: it.entropy(np.array(["0.5", "0.5"], object)), "holds '0.5'"),
        (lambda: it.entropy([0.52, 0.25]), "mass is missing"),
        (lambda: it.entropy([0.333] * 3), "is 0.999.*rounding could explain"),
        (lambda: it.entropy(torch.tensor([0.17] * 6)), "rounding could explain"),
        (lambda: it.mutual_information([[0.11] * 3] * 3), "rounding could explain"),
        (lambda: it.score_logprobs([None, {17: -2.5, 4: -0.4}]), "pick each token's own value"),
        (
            lambda: it.score_logits(torch.eye(2).to(torch.float8_e4m3fn), [0, 1], shift=False),
            r"float8.*\.float\(\)",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
