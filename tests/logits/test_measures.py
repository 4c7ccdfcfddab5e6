"""`entropy_from_logits` and `kl_from_logits`."""

import math
import tracemalloc

import numpy as np
import pytest
import torch
from scipy import special, stats

from itlessons import entropy_from_logits, kl_from_logits
from itlessons.logits import measures

P, Q = 4 * np.random.default_rng(0).normal(size=(2, 3, 7, 11))
INF = math.inf
KINDS = [np.asarray, torch.tensor, np.ndarray.tolist, lambda z: torch.tensor(z, requires_grad=True)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("chunk", [1, 44, 2**18])
def test_they_agree_with_scipy_however_the_rows_are_chunked(kind, chunk, monkeypatch):
    monkeypatch.setattr(measures, "NUMPY_CHUNK", chunk)
    p, q = special.softmax(P, -1), special.softmax(Q, -1)
    assert entropy_from_logits(kind(P)) == pytest.approx(stats.entropy(p, base=2, axis=-1))
    assert kl_from_logits(kind(P), Q, base=math.e) == pytest.approx(stats.entropy(p, q, axis=-1))


def test_the_way_for_a_gpu_gives_the_same(monkeypatch):
    p, q = torch.tensor(P)[:, 1:], torch.tensor(Q)[:, 1:]
    p[0, 0, 0] = q[1, 1, 1] = -INF
    expected = entropy_from_logits(p), kl_from_logits(p, q)
    monkeypatch.setattr(measures, "_is_on_gpu", torch.is_tensor)
    assert entropy_from_logits(p) == pytest.approx(expected[0])
    assert kl_from_logits(p, q) == pytest.approx(expected[1])
    assert kl_from_logits(p, q.numpy()) == pytest.approx(expected[1])
    assert p[1].tolist() == P[1, 1:].tolist()  # the work is done on a copy


@pytest.mark.parametrize(
    ("p", "q", "entropy", "kl"),
    [
        ([9e3, 9e3], [-9e3, -9e3], 1, 0),
        ([2, 2, -INF, -INF], [5, 5, 5, 5], 1, 1),
        ([2, 2, -INF], [5, 5, -INF], 1, 0),
        ([2, 2], [0, -INF], 1, INF),
        ([0, -2000], [0, -INF], 0, INF),  # too small for a float, but not impossible
    ],
)
@pytest.mark.filterwarnings("error")
def test_hand_worked_rows(p, q, entropy, kl):
    assert (entropy_from_logits(p), kl_from_logits(p, q)) == pytest.approx((entropy, kl))
    assert type(entropy_from_logits(p)) is float


def test_low_precision_and_a_tiny_gap_lose_nothing():
    assert entropy_from_logits(torch.zeros(2**17, dtype=torch.bfloat16)) == pytest.approx(17)
    gap = 2.0**-12  # KL is gap² / 8 for two equal outcomes
    kl = kl_from_logits(torch.zeros(2), torch.tensor([0, gap]), base=math.e)
    assert kl == pytest.approx(gap**2 / 8, rel=1e-6)


def test_the_logits_are_neither_changed_nor_copied_whole():
    logits = np.random.default_rng(0).random((400, 20_000), np.float32)
    before = logits.copy()
    tracemalloc.start()
    kl_from_logits(logits, logits[::-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < logits.nbytes and (logits == before).all()
    assert entropy_from_logits(np.zeros((0, 5))).shape == (0,)


@pytest.mark.parametrize(
    ("p", "q", "message"),
    [
        ([[0, 0], [0, math.nan]], [[0, 0], [0, 0]], r"p_logits\[1, 1\] is nan"),
        ([[0, 0]], [[-INF, -INF]], r"q_logits\[0\] is -inf for every token"),
        ([0, INF], [0, 0], r"p_logits\[1\] is inf"),
        ([0, 0], [0, 0, 0], r"shape \(2,\) and q_logits \(3,\)"),
        (3.0, [0], r"p_logits has shape \(\)"),
    ],
)
def test_bad_input_is_named(p, q, message):
    with pytest.raises(ValueError, match=message):
        kl_from_logits(p, q)


def test_probabilities_are_refused():
    with pytest.raises(ValueError, match="logits look like probabilities"):
        entropy_from_logits([0.5, 0.25, 0.25])
    with pytest.raises(ValueError, match="q_logits look like probabilities"):
        kl_from_logits(P, special.softmax(Q, -1).round(2))
    assert entropy_from_logits([0.5, 0.5]) == pytest.approx(1)
