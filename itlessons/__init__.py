"""Entropy, mutual information and perplexity: the companion package of the course."""

from typing import TYPE_CHECKING

from .diagnosis import Diagnosis, diagnose
from .distributed import all_reduce
from .language import set_language
from .logits import (
    calculate_ppl_from_logits,
    entropy_from_logits,
    kl_from_logits,
    score_logits,
    score_logprobs,
)
from .measures import (
    conditional_entropy,
    cross_entropy,
    entropy,
    joint_entropy,
    kl_divergence,
    mutual_information,
    surprisal,
)
from .samples import frequencies, joint_table, mutual_information_from_samples, normalize
from .score import Score
from .stories import story
from .text import (
    Comparison,
    Reconciliation,
    TextScore,
    compare,
    interval,
    model_kl,
    reconcile,
    score_chat,
    score_text,
    score_texts,
)

if TYPE_CHECKING:
    from .exercises import CheckResult, check

__version__ = "0.2.0"
__all__ = [
    "CheckResult",
    "Comparison",
    "Diagnosis",
    "Reconciliation",
    "Score",
    "TextScore",
    "all_reduce",
    "calculate_ppl_from_logits",
    "check",
    "compare",
    "conditional_entropy",
    "cross_entropy",
    "diagnose",
    "entropy",
    "entropy_from_logits",
    "frequencies",
    "interval",
    "joint_entropy",
    "joint_table",
    "kl_divergence",
    "kl_from_logits",
    "model_kl",
    "mutual_information",
    "mutual_information_from_samples",
    "normalize",
    "reconcile",
    "score_chat",
    "score_logits",
    "score_logprobs",
    "score_text",
    "score_texts",
    "set_language",
    "story",
    "surprisal",
]


def __getattr__(name: str) -> object:
    """The checker and the exercises outweigh the library, so they load on first use."""
    if name not in ("check", "CheckResult"):
        raise AttributeError(f"module 'itlessons' has no attribute {name!r}")
    from . import exercises

    return getattr(exercises, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
