import dataclasses
import math
import pickle

import numpy as np
import pytest
import torch

from itlessons import Score, score_logprobs

LN2 = math.log(2)


def test_units_by_hand():
    score = Score(12 * LN2, tokens=4, bytes=24)
    assert (score.loss, score.perplexity) == pytest.approx((3 * LN2, 8))
    assert (score.bits_per_token, score.bits_per_byte) == pytest.approx((3, 0.5))


def test_scores_add_their_totals_not_their_perplexities():
    total = sum([Score(LN2, 1), Score(9 * LN2, 3)])
    assert total.perplexity == pytest.approx(2**2.5)


def test_bytes_are_known_only_if_every_part_knows_them():
    known = Score(1.0, 1, 5)
    assert known + known == Score(2.0, 2, 10)
    assert known + Score() == Score() + known == sum([known]) == known
    assert (known + Score(1.0, 1)).bytes is None
    assert (Score(1.0, 1) + known).bytes is None
    assert Score() + Score() == Score()


def test_a_score_is_an_immutable_value_in_double_precision():
    score = Score(np.float32(2**24), np.int32(1)) + Score(np.float32(1), 1)
    assert score.total_nats == 2**24 + 1
    assert pickle.loads(pickle.dumps(score)) == score
    with pytest.raises(dataclasses.FrozenInstanceError):
        score.tokens = 3


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array])
def test_a_leading_none_is_not_a_token(kind):
    score = score_logprobs(kind([None, math.log(1 / 4)]))
    assert (score.tokens, score.perplexity) == (1, pytest.approx(4))


def test_the_callers_logprobs_are_left_as_they_were():
    listed, array = [None, -1.0], np.array([1e-5, -1.0])
    assert score_logprobs(listed).total_nats == score_logprobs(array).total_nats == 1
    assert listed == [None, -1.0] and array.tolist() == [1e-5, -1.0]


def test_logprobs_at_the_ends_of_their_range():
    assert score_logprobs([-math.inf, -1]).perplexity == math.inf
    assert repr(score_logprobs([0.0, 1e-7]).loss) == "0.0"
    assert score_logprobs([None]) == score_logprobs([]) == Score()
    assert score_logprobs(torch.full((5000,), -2.0, dtype=torch.bfloat16)).loss == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Score().perplexity, "tokens is 0: nothing was scored"),
        (lambda: Score(1.0, 1).bits_per_byte, "bytes is None"),
        (lambda: Score(-1.0, 1), "total_nats is -1"),
        (lambda: Score(math.nan, 1), "total_nats is nan"),
        (lambda: Score("1", 1), "total_nats is '1'"),
        (lambda: Score(1.0, 0), "tokens is 0"),
        (lambda: Score(1.0, 1.5), "tokens is 1.5"),
        (lambda: Score(1.0, 1, -1), "bytes is -1"),
        (lambda: Score() + 1, "unsupported operand"),
        (lambda: score_logprobs([None, -1, None]), r"logprobs\[2\] is None"),
        (lambda: score_logprobs([None, math.nan]), r"logprobs\[1\] is nan"),
        (lambda: score_logprobs([-1, 0.25]), r"logprobs\[1\] is 0.25"),
        (lambda: score_logprobs([-1, -9999.0]), r"logprobs\[1\] is -9999.*placeholder"),
        (lambda: score_logprobs([[-1, -2]]), r"logprobs has shape \(1, 2\)"),
        (lambda: score_logprobs([{"logprob": "-1"}]), "logprobs must hold real numbers"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
