"""Work out all that the page shows of one text. This runs in the browser, on Pyodide."""

import io
import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from itlessons._inputs import Array
from itlessons.logits.plain import log_softmax
from itlessons.score import Score

from .own import run_own
from .spelling import characters_of, readable

GUESSES = 5
CONTEXT_SHOWN = 100  # characters


class Model:
    """`forward(weights, ids)` gives logits, and `bytes_of(id)` the bytes that a token spells."""

    def __init__(
        self, npz: bytes, forward: Callable[..., Array], bytes_of: Callable[[int], Any]
    ) -> None:
        stored = np.load(io.BytesIO(bytes(npz)))
        self.weights = {name: stored[name].astype(np.float64) for name in stored}
        self.forward = forward
        self.bytes_of = lambda id: bytes(bytes_of(int(id)))

    def answer(self, request: str) -> str:
        """JSON in and out. The ids before `first` are read, but not scored."""
        asked = json.loads(request)
        ids = np.array(asked["ids"])
        logits = self.forward(self.weights, ids)
        if "code" in asked:
            return json.dumps(run_own(asked["name"], asked["code"], logits, ids))
        return json.dumps(self._read(ids, logits, asked["first"], asked["shift"], asked["bytes"]))

    def _read(self, ids: Array, logits: Array, first: int, shift: bool, size: int) -> Any:
        pieces = [self.bytes_of(id) for id in ids]
        tokens = [{"id": int(id), "label": readable(pieces[t])} for t, id in enumerate(ids)]
        losses = []
        for t in range(first, len(ids)):
            row = t - 1 if shift else t
            context = readable(b"".join(pieces[: row + 1]), last=CONTEXT_SHOWN)
            calculation = self._calculate(logits[row], ids[t])
            tokens[t] |= {"context": context, **calculation}
            losses.append(calculation["nats"])
        score = Score(math.fsum(losses), len(losses))
        bits = score.total_nats / math.log(2)
        return {
            "tokens": tokens,
            "characters": characters_of(pieces),
            "perplexity": score.perplexity,
            "scored": score.tokens,
            "bits": bits,
            "bytes": size,
        }

    def _calculate(self, z: Array, target: int) -> dict[str, Any]:
        log_q = log_softmax(z)
        q = np.exp(log_q)
        best = np.argpartition(z, -GUESSES)[-GUESSES:]
        return {
            "logit": z[target],
            "lse": z[target] - log_q[target],
            "nats": -log_q[target],
            "entropy": -(q @ log_q),
            "rank": int(np.sum(z > z[target])) + 1,
            "guesses": [
                {"id": int(id), "label": readable(self.bytes_of(id)), "q": q[id]}
                for id in best[np.argsort(-z[best])]
            ],
        }
