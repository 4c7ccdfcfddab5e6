"""Ask a Hugging Face model for its logits, once it is known to be a causal language model."""

import inspect
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._inputs import require, warn
from .._types import Model, Tensor
from ..language import say
from .contexts import Contexts, rope_of

PROBE_TOKENS = 4  # in each half of a probing text
ROUNDING = 1e-4  # of the change in the logits at a token that was itself changed
_known_causal: weakref.WeakSet[Any] = weakref.WeakSet()


def language_model(model: Model) -> Any:
    """The model, out of any data-parallel wrapper, or an error if it predicts no tokens."""
    parallel = require("torch").nn.parallel
    while isinstance(model, parallel.DataParallel | parallel.DistributedDataParallel):
        model = model.module
    if not hasattr(model, "get_output_embeddings") or model.get_output_embeddings() is None:
        raise TypeError(
            f"model is a {type(model).__name__}, which predicts no tokens; "
            "load it with transformers.AutoModelForCausalLM.from_pretrained"
        )
    return model


def causal_model(model: Model) -> Any:
    """The language model, or an error if it has no perplexity. The first time, this runs it."""
    model = language_model(model)
    name = type(model).__name__
    if model in _known_causal:
        return model
    if getattr(model.config, "is_encoder_decoder", False) or _sees_later_tokens(model):
        raise ValueError(say("scoring", "sees-ahead", name=name))
    if any(path.endswith(".encoder_attn") for path, _ in model.named_modules()):
        warn(say("warnings", "lone-decoder", name=name))
    _known_causal.add(model)
    return model


def _sees_later_tokens(model: Model) -> bool:
    """Run two texts that start alike and end differently: do the logits of the start differ?

    They share a batch, so that a quantised model scales both alike. Rounding can still differ
    between the rows, so they run again in the other order: a real difference follows the text
    and changes sign, and rounding does not.
    """
    torch = require("torch")
    half = min(PROBE_TOKENS, (Contexts.of([model]).usual or 2 * PROBE_TOKENS) // 2)
    if not half:
        return False
    ids = torch.linspace(0, vocabulary_size(model) - 1, 3 * half + 2)[1:-1].long()
    start, *endings = ids.to(device_of(model)).view(3, half)
    texts = torch.stack([torch.cat([start, ending]) for ending in endings])
    with evaluating(model):
        passes = [last_logits(model, rows, 2 * half).float() for rows in (texts, texts.flip(0))]
    gap, swapped = ((logits[0] - logits[1]).nan_to_num(0, 0, 0) for logits in passes)
    real, noise = (gap - swapped)[:half].norm(), (gap + swapped)[:half].norm()
    return bool(real > 4 * noise + ROUNDING * gap[half:].norm())


def last_logits(model: Model, inputs: Tensor, count: int) -> Tensor:
    """The logits (B, count, V) of the last positions of `inputs` (B, T).

    Taken from `forward`, because some models cap or scale their logits after the head.
    """
    # The head is the dearest layer of a small model, and context positions do not need it.
    savings = {"logits_to_keep": count, "use_cache": False}
    accepted = set(inspect.signature(model.forward).parameters)
    if "kwargs" in accepted:  # a wrapper, such as peft's, hands them on to the model inside
        inside = (each for each in model.modules() if hasattr(type(each), "config_class"))
        accepted |= set(inspect.signature(next(inside, model).forward).parameters)
    if rope_of(model).get("rope_type") == "dynamic":
        _forget_long_texts(model)
    output = model(
        input_ids=inputs,
        attention_mask=inputs.new_ones(inputs.shape),
        **{name: value for name, value in savings.items() if name in accepted},
    )
    logits = output[0] if isinstance(output, tuple) else output.logits
    return logits[:, -count:]


def _forget_long_texts(model: Model) -> None:
    """A dynamic RoPE keeps the frequencies of the longest text that it has read."""
    module: Any
    for module in model.modules():
        if hasattr(module, "original_inv_freq"):
            module.inv_freq = module.original_inv_freq.to(module.inv_freq.device)
            module.max_seq_len_cached = module.original_max_seq_len


@contextmanager
def evaluating(model: Model) -> Iterator[None]:
    """No dropout and no gradients. Each module gets its own mode back."""
    in_training = [module for module in model.modules() if module.training]
    try:
        if in_training:
            model.eval()
        with require("torch").no_grad():
            yield
    finally:
        for module in in_training:
            module.training = True


def device_of(model: Model) -> Any:
    """Where inputs go. Offloaded weights are on "meta", and accelerate then moves the inputs."""
    return require("torch").device("cpu") if model.device.type == "meta" else model.device


def adapter_name(model: Model) -> str | None:
    """The active adapters, whether peft wraps the model or transformers loaded them into it."""
    if not getattr(model, "peft_config", None):
        return None
    active = model.active_adapters
    return ", ".join(active() if callable(active) else active)


def dtype_label(model: Model) -> str:
    """The precision that the model runs in. `model.dtype` hides quantisation and autocast."""
    torch, dtype = require("torch"), model.dtype
    if torch.amp.is_autocast_available(kind := device_of(model).type):
        dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else dtype
    for module in model.modules():
        dtype = getattr(getattr(module, "_packed_params", None), "dtype", dtype)
    method = getattr(model, "quantization_method", None)
    return str(getattr(method, "value", method) or dtype).removeprefix("torch.")


def vocabulary_size(model: Model) -> int:
    return model.config.get_text_config().vocab_size
