import math
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax
from torchmetrics.functional.text import perplexity as torchmetrics_perplexity

from itlessons import Score, calculate_ppl_from_logits, score_logits
from itlessons.logits import kernel
from itlessons.logits.plain import plain_score
from itlessons.logits.targets import find_targets

from ..oracles import exact_loss

KINDS = {
    "numpy64": lambda x: np.array(x, np.float64),
    "numpy32": lambda x: np.array(x, np.float32),
    "numpy16": lambda x: np.array(x, np.float16),
    "torch64": lambda x: torch.tensor(x, dtype=torch.float64),
    "torch32": lambda x: torch.tensor(x, dtype=torch.float32),
    "torch16": lambda x: torch.tensor(x, dtype=torch.float16),
    "bfloat16": lambda x: torch.tensor(x, dtype=torch.bfloat16),
}
RNG = np.random.default_rng(0)
LOGITS, LABELS = 4 * RNG.normal(size=(3, 7, 11)), RNG.integers(0, 11, (3, 7))


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture(autouse=True, scope="module", params=["small tensors in NumPy", "all in torch"])
def either_kernel(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "all in torch":
            patch.setattr(kernel, "SMALL_TENSOR", -1)
        yield


def close(value):
    return pytest.approx(value, rel=1e-5)


def test_the_classic_example():
    logits = np.random.RandomState(42).randn(2, 5, 10).astype(np.float32)
    labels = [[1, 5, 2, 7, -100], [3, 8, 4, 1, 9]]
    score = score_logits(logits, labels, shift=False)
    assert (round(score.loss, 4), score.tokens) == (3.0091, 9)
    assert round(calculate_ppl_from_logits(logits, labels), 4) == 20.2687
    peer = torchmetrics_perplexity(torch.tensor(logits), torch.tensor(labels), ignore_index=-100)
    assert score.perplexity == close(peer.item())
    assert plain_score(logits, np.array(labels), shift=False).perplexity == close(peer.item())


@given(
    shape=st.lists(st.integers(1, 24), min_size=2, max_size=3),
    spread=st.sampled_from([0.1, 4, 300]),
    share_ignored=st.sampled_from([0, 0.3, 0.9]),
    chunk=st.integers(1, 1000),
    shift=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_the_kernel_agrees_with_the_plain_recipe(shape, spread, share_ignored, chunk, shift, seed):
    rng = np.random.default_rng(seed)
    values, labels = spread * rng.normal(size=shape), rng.integers(0, shape[-1], shape[:-1])
    labels[rng.random(labels.shape) < share_ignored] = -100
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "NUMPY_CHUNK", chunk)
        patch.setattr(kernel, "TORCH_CHUNK", chunk)
        for kind in KINDS.values():
            logits = kind(values)
            plain = plain_score(np.array(logits.tolist()), labels, shift=shift)
            tuned = score_logits(logits, labels, shift=shift)
            assert tuned.tokens == plain.tokens
            assert tuned.total_nats == pytest.approx(plain.total_nats, rel=1e-5, abs=1e-4)


@pytest.mark.parametrize("offset", [0, -100, -240, 255, 3000])
def test_agrees_with_mpmath(kind, offset):
    logits = kind(LOGITS + offset)
    exact = exact_loss(logits.reshape(-1, 11).tolist(), LABELS.ravel())
    assert calculate_ppl_from_logits(logits, LABELS) == close(math.exp(exact))


@pytest.mark.parametrize("shape", [(1, 2, 128_256), (1, 32_768, 10), (1, 2048, 10)])
def test_uniform_gives_the_vocabulary_in_every_precision(kind, shape):
    labels = np.zeros(shape[:-1], int)
    assert calculate_ppl_from_logits(kind(np.zeros(shape)), labels) == close(shape[-1])


def test_the_long_tail_of_a_confident_row_is_not_lost(kind):
    row = np.full((1, 128_256), -17.0)
    row[0, 0] = 0
    assert calculate_ppl_from_logits(kind(row), [0]) == close(1 + 128_255 * math.exp(-17))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("logits", "labels", "expected"),
    [
        ([[0, -110]] * 10, [1] + [0] * 9, 59_874.14),
        ([[0, -100]], [1], 2.688117e43),
        ([[1e4, -1e4]], [1], math.inf),
        ([[0, 0, -math.inf]], [0], 2),
        ([[0, 0, -math.inf]], [2], math.inf),
        ([[0, 0], [math.nan, math.inf], [0, 0]], [0, -100, 1], 2),
    ],
)
def test_extreme_rows(kind, logits, labels, expected):
    assert calculate_ppl_from_logits(kind(logits), labels) == close(expected)


def test_rows_that_overflow_the_quick_way_mix_with_the_rest(kind):
    logits = kind(LOGITS * np.array([1, 30, 1, 1, 200, 1, 30])[:, None])
    exact = exact_loss(logits.reshape(-1, 11).tolist(), LABELS.ravel())
    assert score_logits(logits, LABELS, shift=False).loss == pytest.approx(exact, abs=1e-5)


def test_the_loss_survives_where_the_perplexity_overflows():
    assert score_logits([[1e4, -1e4]], [1], shift=False).loss == 20_000
    assert score_logits(torch.tensor([[3e38, -3e38]]), [1], shift=False).loss == close(6e38)


def test_rows_weigh_by_their_tokens():
    logits = np.log([[[1 / 2, 1 / 2]] * 3, [[1 / 8, 7 / 8]] * 3])
    assert calculate_ppl_from_logits(logits, [[0, -100, -100], [0, 0, 0]]) == close(2**2.5)


@pytest.mark.parametrize("rows_per_chunk", [1, 2, 3, 5, 7, 100])
@pytest.mark.parametrize("shift", [False, True])
def test_any_mask_layout_and_chunking_agrees_with_scipy(monkeypatch, rows_per_chunk, shift):
    for name in ("NUMPY_CHUNK", "TORCH_CHUNK"):
        monkeypatch.setattr(kernel, name, 11 * rows_per_chunk)
    table = log_softmax(LOGITS, axis=-1)
    for share_ignored in (0, 0.2, 0.7):
        ignored = np.random.default_rng(1).random(LABELS.shape) < share_ignored
        labels = np.where(ignored, -100, LABELS)
        nats = [-table[b, t - shift, labels[b, t]] for b, t in np.argwhere(~ignored) if t >= shift]
        time_major = np.ascontiguousarray(LOGITS.swapaxes(0, 1)).swapaxes(0, 1)
        for logits in (LOGITS, torch.tensor(LOGITS), time_major, torch.from_numpy(time_major)):
            score = score_logits(logits, labels, shift=shift)
            assert (score.total_nats, score.tokens) == (close(sum(nats)), len(nats))


@pytest.mark.parametrize(
    ("logits", "labels"),
    [
        (LOGITS.tolist(), LABELS.tolist()),
        (torch.tensor(LOGITS), torch.tensor(LABELS, dtype=torch.int32)),
        (torch.tensor(LOGITS, requires_grad=True), LABELS.astype(np.uint8)),
        (LOGITS, torch.tensor(LABELS)),
        (LOGITS.reshape(21, 11), LABELS.ravel()),
        (torch.tensor(LOGITS[None]), LABELS[None]),
        (LOGITS[::-1], LABELS[::-1]),
    ],
)
def test_every_form_of_input_gives_the_plain_result(logits, labels):
    exact = exact_loss(LOGITS.reshape(-1, 11).tolist(), LABELS.ravel())
    assert score_logits(logits, labels, shift=False).loss == close(exact)


def test_a_shift_is_the_two_slices_and_changes_no_input(kind):
    logits, labels = kind(LOGITS), LABELS.copy()
    sliced = score_logits(logits[:, :-1], labels[:, 1:], shift=False)
    assert score_logits(logits, labels, shift=True) == sliced
    assert (logits == kind(LOGITS)).all() and (labels == LABELS).all()


def test_padding_on_either_side_scores_as_the_rows_alone(kind):
    spans = [slice(3, 7), slice(0, 7), slice(0, 2)]
    mask, logits = np.zeros((3, 7), int), kind(LOGITS)
    for row, span in enumerate(spans):
        mask[row, span] = 1
    alone = sum(score_logits(logits[b, s], LABELS[b, s], shift=True) for b, s in enumerate(spans))
    together = score_logits(logits, LABELS, shift=True, attention_mask=mask)
    assert (together.total_nats, together.tokens) == (close(alone.total_nats), 3 + 6 + 1)


def test_another_ignore_index():
    assert score_logits(np.zeros((3, 2)), [0, 1, 0], shift=False, ignore_index=0).tokens == 1


def test_nothing_to_score_is_an_empty_score(kind):
    assert score_logits(kind(LOGITS), np.full((3, 7), -100), shift=False) == Score()
    assert score_logits(kind(LOGITS[:, :1]), LABELS[:, :1], shift=True) == Score()
    with pytest.raises(ValueError, match="nothing was scored"):
        calculate_ppl_from_logits(kind(LOGITS), np.full((3, 7), -100))


@pytest.mark.parametrize("places", [2, 3, 15])
@pytest.mark.parametrize("size", [3, 50, 1000])
def test_probabilities_are_refused_even_when_rounded(size, places):
    logits = 2 * np.random.default_rng(0).normal(size=(40, size))
    p, labels = np.exp(log_softmax(logits, axis=-1)).round(places), np.zeros(40, int)
    for rows in p, p.tolist(), torch.tensor(p).float():
        with pytest.raises(ValueError, match="look like probabilities.*subtract 1"):
            calculate_ppl_from_logits(rows, labels)
    as_logits = np.exp(np.mean(np.log(np.exp(p).sum(axis=1)) - p[:, 0]))
    assert calculate_ppl_from_logits(p - 1, labels) == pytest.approx(as_logits)


def test_probabilities_are_refused_in_any_dtype(kind):
    with pytest.raises(ValueError, match="look like probabilities"):
        score_logits(kind(np.exp(log_softmax(LOGITS, axis=-1))), LABELS, shift=False)


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 1, 0]],
        [[0.0, 1.0], [1.0, 0.0]],
        [[0.5, 0.5]],
        [[0.25, 0.75], [0.0, 0.0]],
        [[0.21, 0.52, 0.13]],
        [[0.5] + [0.0] * 999],
    ],
)
def test_logits_that_only_resemble_probabilities_are_scored(rows):
    expected = np.exp(np.mean(np.log(np.exp(rows).sum(axis=1)) - np.array(rows)[:, 0]))
    assert calculate_ppl_from_logits(rows, [0] * len(rows)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([0, math.nan, 0], r"logits\[1, 2, 1\] is nan"),
        ([0, 0, math.inf], r"logits\[1, 2, 2\] is inf"),
        ([math.inf, 0, 0], r"logits\[1, 2, 0\] is inf"),
        ([-math.inf] * 3, r"logits\[1, 2\] is -inf for every token"),
    ],
)
@pytest.mark.parametrize("shift", [False, True])
def test_a_broken_row_is_located(kind, row, message, shift):
    logits = np.zeros((2, 4, 3))
    logits[1, 2] = row
    with pytest.raises(ValueError, match=message):
        score_logits(kind(logits), np.zeros((2, 4), int), shift=shift)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": [[0, 0, -1], [0, 0, 0]]}, r"labels\[0, 2\] is -1; .* 0 to 3"),
        ({"labels": [[0, 0, 0], [4, 0, 0]]}, r"labels\[1, 0\] is 4"),
        ({"labels": torch.zeros(2, 3)}, "labels has dtype torch.float32"),
        ({"labels": np.ones((2, 3), bool)}, "labels has dtype bool"),
        ({"logits": np.zeros((3, 2, 4))}, r"labels has shape \(2, 3\).*\(3, 2, 4\)"),
        ({"logits": np.zeros(4)}, r"logits has shape \(4,\)"),
        ({"logits": SimpleNamespace(logits=0)}, r"pass its \.logits"),
        ({"shift": None}, "shift is None"),
        ({"ignore_index": None}, "ignore_index is None"),
        ({"attention_mask": [1, 1, 1]}, r"attention_mask has shape \(3,\)"),
        ({"attention_mask": [[0, 0, -1e9]] * 2}, r"attention_mask\[0, 2\] is -1"),
    ],
)
def test_bad_input_is_named(changes, message):
    good = {"logits": np.zeros((2, 3, 4)), "labels": np.zeros((2, 3), int), "shift": False}
    with pytest.raises((ValueError, TypeError), match=message):
        score_logits(**good | changes)


@pytest.mark.parametrize("shape", [(1, 8192, 2), (4, 256, 20_000)])
def test_numpy_memory_does_not_grow_with_the_logits(shape):
    logits, labels = np.zeros(shape, np.float32), np.zeros(shape[:-1], int)
    tracemalloc.start()
    score_logits(logits, labels, shift=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20


def test_torch_never_allocates_a_copy_of_the_logits():
    logits = torch.zeros(4, 256, 50_000, dtype=torch.bfloat16)
    with torch.profiler.profile(profile_memory=True) as profile:
        score_logits(logits, np.zeros((4, 256), int), shift=True)
    assert 0 < max(event.cpu_memory_usage for event in profile.events()) < 16 * 2**20


def test_the_torch_kernel_reads_nothing_back_from_the_device():
    # A meta tensor has no data, so anything that would wait for a GPU raises here.
    logits = torch.empty(2, 600, 50_000, dtype=torch.bfloat16, device="meta")
    result = kernel.inverse_probabilities(find_targets(logits, np.zeros((2, 600), int), shift=True))
    assert (result.shape, result.device.type, result.dtype) == ((1198,), "meta", torch.float32)
