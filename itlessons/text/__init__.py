"""Score text under a Hugging Face causal language model.

A text goes from `scoring` (the functions that you call) to `encoding` (which tokens are read, and
which scored), to `batches` (the passes through the model), to `results`. The other modules each
answer one question on that way. `reconciling` sends other tools' `conventions` down it.
"""

from .comparison import Comparison, compare, interval
from .reconciliation import Reconciliation
from .reconciling import reconcile
from .results import ModelKL, TextScore
from .scoring import model_kl, score_chat, score_text, score_texts

__all__ = [
    "Comparison",
    "ModelKL",
    "Reconciliation",
    "TextScore",
    "compare",
    "interval",
    "model_kl",
    "reconcile",
    "score_chat",
    "score_text",
    "score_texts",
]
