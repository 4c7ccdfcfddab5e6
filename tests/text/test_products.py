"""The quicker products change nothing but the time. Each is tried, whatever this processor is."""

import threading
from types import SimpleNamespace

import peft
import pytest
import torch
import torch.nn.functional as F

from itlessons import model_kl, score_text, score_texts
from itlessons.text import products
from itlessons.text.products import QuickProducts, quick_products

from ..tiny_models import BOS, byte_tokenizer, nats_after, quantised, tiny_model

pytestmark = pytest.mark.skipif(
    not (torch.__version__.startswith(products.TESTED_TORCH) and torch.backends.mkl.is_available()),
    reason="this torch keeps its own products",
)
TOKENIZER, TEXT = byte_tokenizer(), "It rained today"
IDS = TOKENIZER.encode(TEXT)
IN_BFLOAT16 = SimpleNamespace(fp32_precision="bf16")


def processor(monkeypatch, *, amd=True, vectors="AVX512"):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"sse4a": amd})
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: vectors)


@pytest.fixture
def taken(monkeypatch):
    """A tiny model counts as large, on AMD with AVX-512. Gives the weights that oneDNN was sent."""
    processor(monkeypatch)
    limits = {"MANY_LOGITS": 0, "LEAST_WORK": 0, "WIDE_LAYER": 200, "SLICE": 100}
    for name, value in limits.items():
        monkeypatch.setattr(products, name, value)
    weights, real = [], products._onednn
    monkeypatch.setattr(products, "_onednn", lambda x, w, b: weights.append(w) or real(x, w, b))
    return weights


def is_on():
    return torch.overrides.has_torch_function((torch.zeros(1),))


@pytest.mark.parametrize("vectors", ["AVX512", "AVX2"])
@pytest.mark.parametrize("kind", ["gpt2", "llama", "gpt_neox", "phi", "mixtral", "bloom"])
def test_the_scores_are_those_of_a_plain_pass(taken, monkeypatch, kind, vectors):
    processor(monkeypatch, vectors=vectors)
    model = tiny_model(kind)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            parameter.data.normal_()
    score = score_text(model, TOKENIZER, TEXT)
    expected = nats_after(model, [BOS], IDS)
    assert score.token_nats == pytest.approx(expected, abs=1e-4)
    assert score.total_nats == pytest.approx(sum(expected), rel=1e-6)
    if vectors == "AVX512":
        assert len(taken) > 3 and [len(weight) for weight in taken[-3:]] == [100, 100, 58]
    else:
        assert taken == []


def test_without_avx512_a_wide_layer_is_still_sliced(taken, monkeypatch):
    widths, real = [], F.linear
    monkeypatch.setattr(F, "linear", lambda x, w, b: widths.append(len(w)) or real(x, w, b))
    given = torch.randn(5, 4), torch.randn(258, 4), torch.randn(258)
    torch.testing.assert_close(QuickProducts(has_avx512=False).linear(*given), real(*given))
    assert widths == [100, 100, 58] and taken == []


def test_the_weights_are_read_where_they_lie_and_left_as_they_were(taken):
    model = tiny_model()
    before = {name: value.clone() for name, value in model.state_dict().items()}
    assert model_kl(model, model, TOKENIZER, [TEXT]).mean == 0
    own = {parameter.untyped_storage().data_ptr() for parameter in model.parameters()}
    assert taken and {weight.untyped_storage().data_ptr() for weight in taken} <= own
    assert all(torch.equal(value, before[name]) for name, value in model.state_dict().items())


def test_hooks_and_adapters_act_as_before(taken):
    config = peft.LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False)
    model, kept = peft.get_peft_model(tiny_model("llama"), config).eval(), []
    model.lm_head.register_forward_hook(lambda _, __, z: kept.append((z, z.clone())) or z / 2)
    first, _ = score_texts(model, TOKENIZER, [TEXT, TEXT[::-1]], batch_tokens=1)
    assert first.token_nats == pytest.approx(nats_after(model, [BOS], IDS), abs=1e-4)
    assert taken and all(torch.equal(*pair) for pair in kept)


@pytest.mark.parametrize("change", [torch.nn.Module.bfloat16, torch.nn.Module.double, quantised])
def test_other_kinds_of_model_keep_their_own_products(taken, change):
    model = change(tiny_model("llama"))
    score = score_text(model, TOKENIZER, TEXT)
    with pytest.MonkeyPatch.context() as patch:
        processor(patch, amd=False)
        assert score.total_nats == score_text(model, TOKENIZER, TEXT).total_nats
    assert taken == []


def test_a_compiled_model_stays_one_graph(taken):
    model = tiny_model("llama")
    score = score_text(torch.compile(model, backend="eager", fullgraph=True), TOKENIZER, TEXT)
    assert score.token_nats == pytest.approx(nats_after(model, [BOS], IDS), abs=1e-4)


def test_autocast_keeps_its_precision(taken):
    with torch.autocast("cpu", torch.bfloat16):
        assert score_text(tiny_model(), TOKENIZER, TEXT).dtype == "bfloat16"
    assert taken == []


class Wrapped(torch.Tensor):
    """As the weights of torchao and bitsandbytes are."""


@pytest.mark.parametrize(
    ("func", "change"),
    [
        (F.linear, lambda x, w, b: (x[0], w, b)),
        (F.linear, lambda x, w, b: (x, w[0])),
        (F.linear, lambda x, w, b: (x, w[::2], b[:3])),
        (F.linear, lambda x, w, b: (x, w[:3], b[::2])),
        (F.linear, lambda x, w, b: (x, w, b[:1])),
        (F.linear, lambda x, w, b: (x, w.as_subclass(Wrapped), b)),
        (torch.addmm, lambda x, w, b: (b, x.to_sparse(), w.T)),
        (torch.addmm, lambda x, w, b: (b.expand(5, 6), x, w.T)),
        (lambda *given: torch.addmm(*given, alpha=2), lambda x, w, b: (b, x, w.T)),
    ],
)
def test_an_unusual_product_is_handed_back(taken, func, change):
    given = change(torch.randn(5, 4), torch.randn(6, 4), torch.randn(6))
    with torch.no_grad(), QuickProducts(has_avx512=True):
        result = func(*given)
    assert torch.equal(result, func(*given)) and taken == []


def test_a_hook_that_takes_gradients_gets_them(taken):
    weight = torch.ones(6, 4, requires_grad=True)
    with QuickProducts(has_avx512=True):
        F.linear(torch.ones(5, 4), weight).sum().backward()
    assert weight.grad.unique().tolist() == [5]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_it_is_on_for_the_pass_alone_and_in_its_thread_alone(taken, error):
    model, seen = tiny_model(), []
    scores = score_texts(model, TOKENIZER, [TEXT, TEXT], batch_tokens=1)
    next(scores)
    assert taken and not is_on()

    def look_and_fail(*_):
        seen.append(is_on())
        other = threading.Thread(target=lambda: seen.append(is_on()))
        other.start()
        other.join()
        raise error

    model.lm_head.register_forward_hook(look_and_fail)
    with pytest.raises(error):
        next(scores)
    assert seen == [True, False] and not is_on()


def is_chosen(width=768, outputs=10, device="cpu"):
    config = SimpleNamespace(hidden_size=width, vocab_size=50_000)
    config.get_text_config = lambda: config
    model = SimpleNamespace(config=config, device=torch.device(device), dtype=torch.float32)
    return isinstance(quick_products(model, outputs), QuickProducts)


def test_it_is_chosen_only_for_a_large_job_on_the_cpu(monkeypatch):
    processor(monkeypatch)
    assert is_chosen() and is_chosen(width=128, outputs=500)
    assert not is_chosen(width=128) and not is_chosen(device="cuda")
    processor(monkeypatch, vectors="AVX2")
    assert is_chosen(outputs=500) and not is_chosen()


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: processor(patch, amd=False),
        lambda patch: patch.setattr(torch, "__version__", "2.130.0"),
        lambda patch: patch.setattr(torch.backends.mkl, "is_available", lambda: False),
        lambda patch: patch.setattr(torch.backends.mkldnn, "enabled", False),
        lambda patch: patch.setattr(torch.backends.mkldnn, "matmul", IN_BFLOAT16),
    ],
)
def test_it_is_not_chosen_where_it_is_unknown_or_unwanted(monkeypatch, change):
    processor(monkeypatch)
    change(monkeypatch)
    assert not is_chosen()
