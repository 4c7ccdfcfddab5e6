"""Quicker matrix products for a model's linear layers, on an AMD processor.

torch multiplies with Intel's MKL, which leaves AMD's AVX-512 unused, so where there is AVX-512 we
use oneDNN, which also ships in torch. A layer as wide as a vocabulary is done in slices by either.
The choice follows fixed rules, and no stopwatch, so that one machine always gives the same digits.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from .._types import Model
from .models import vocabulary_size

# oneDNN's public call copies weights, and is slow. The private one may change in any release.
TESTED_TORCH = "2.13."
# Taking every call through Python pays for many logits, or for a wide model under oneDNN.
WIDE_MODEL, MANY_LOGITS = 512, 10**7
LEAST_WORK = 2**20  # multiplications: oneDNN is slower to start
WIDE_LAYER, SLICE = 16_384, 2048  # outputs: a wider layer is done in slices that fit the cache


def quick_products(model: Model, outputs: int) -> AbstractContextManager[Any]:
    """A context for one pass that gives `outputs` rows of logits. It holds in this thread alone."""
    width = getattr(model.config.get_text_config(), "hidden_size", 0)
    has_avx512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
    pays = outputs * vocabulary_size(model) >= MANY_LOGITS or (has_avx512 and width >= WIDE_MODEL)
    if pays and model.device.type == "cpu" and model.dtype == torch.float32 and _mkl_on_amd():
        return QuickProducts(has_avx512)
    return nullcontext()


def _mkl_on_amd() -> bool:
    """Whether torch would multiply with MKL on AMD, and has oneDNN to offer in its place."""
    if not torch.__version__.startswith(TESTED_TORCH):
        return False
    is_amd = torch.cpu.get_capabilities().get("sse4a", False)  # Intel's never had these
    onednn: Any = torch.backends.mkldnn
    has_both = torch.backends.mkl.is_available() and onednn.is_available() and onednn.enabled
    is_lowered = onednn.matmul.fp32_precision in ("bf16", "tf32")  # at the caller's own wish
    return is_amd and has_both and not is_lowered


class QuickProducts(TorchFunctionMode):
    """torch shows it every call. It takes the plain linear layers, and hands the rest back."""

    def __init__(self, has_avx512: bool) -> None:
        self.has_avx512 = has_avx512

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is F.linear and not kwargs and _are_plain(*args):
            return self.linear(*args)
        if func is torch.addmm and not kwargs and len(args) == 3:  # GPT-2's layers
            bias, x, transposed = args
            if _are_plain(x, transposed.T, bias):
                return self.linear(x, transposed.T, bias)
        return func(*args, **(kwargs or {}))

    def linear(self, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        """As `F.linear`: x (..., K) and weight (N, K), with bias (N,), give (..., N)."""
        work = x.shape[:-1].numel() * weight.numel()
        product = _onednn if self.has_avx512 and work >= LEAST_WORK else F.linear
        if len(weight) <= WIDE_LAYER or not weight.is_contiguous():
            return product(x, weight, bias)
        # NumPy asks Linux for huge pages, which spares thousands of page faults.
        output = torch.from_numpy(np.empty((*x.shape[:-1], len(weight)), np.float32))
        for start in range(0, len(weight), SLICE):
            part = slice(start, start + SLICE)
            output[..., part] = product(x, weight[part], None if bias is None else bias[part])
        return output


def _onednn(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")  # no activation


def _are_plain(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> bool:
    """Dense float32 on the CPU, with nothing switched on that treats a product in its own way."""
    if torch.compiler.is_compiling() or torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"):
        return False
    for tensor in (x, weight) if bias is None else (x, weight, bias):
        if type(tensor) not in (Tensor, torch.nn.Parameter):  # quantised, or sharded
            return False
        if tensor.dtype != torch.float32 or not tensor.is_cpu or tensor.layout != torch.strided:
            return False
    if x.ndim < 2 or weight.ndim != 2 or x.shape[-1] != weight.shape[1]:
        return False
    bias_fits = bias is None or (bias.shape == weight.shape[:1] and bias.is_contiguous())
    return bias_fits and (weight.is_contiguous() or weight.T.is_contiguous())
