"""Run a reader's saved answer on the model's logits. This runs in the browser, on Pyodide."""

import sys
from typing import Any

import numpy as np

from itlessons._inputs import Array
from itlessons.checker import Case
from itlessons.checker.backends import try_as_written
from itlessons.checker.calling import attempt
from itlessons.checker.loading import AnswerError, run_answer
from itlessons.exercises import EXERCISES

from ..editors.grade import FILE, Output
from ..editors.isolation import isolated


def run_own(name: str, code: str, logits: Array, ids: Array) -> dict[str, Any]:
    """The `right` value, and the answer's `value` and whether it `agrees`, or its `error`."""
    exercise = EXERCISES[name]
    if name != "causal_perplexity":  # the other exercises' labels are already shifted
        logits, ids = logits[:-1], ids[1:]
    case = Case((logits[None].astype(np.float32), ids[None]))
    right = np.asarray(exercise.solve(*case.arguments))

    def run() -> dict[str, Any]:
        sys.stdout = sys.stderr = Output()
        # A reader may have pasted a whole cell from Jupyter, with its call of `check`.
        namespace = run_answer(code, FILE, {"__name__": "__main__", "check": lambda *_, **__: None})
        function = namespace.get(name)
        if not callable(function):
            raise NameError(f"name {name!r} is not defined")
        backend, _ = try_as_written(exercise, function)
        trial = attempt(exercise, function, case, backend, expected=right)
        if trial.error:
            raise trial.error
        if trial.value is None or trial.value.size != 1:
            return {"value": None}
        return {"value": f"{trial.value.item():.6g}", "agrees": trial.right}

    try:
        outcome = isolated(run)
    except AnswerError as error:
        outcome = {"error": str(error)}
    except BaseException as error:  # the stand-in's `Lacking` is one
        outcome = {"error": f"{type(error).__name__}: {error}"[:300]}
    return {"right": f"{right:.6g}", **outcome}
