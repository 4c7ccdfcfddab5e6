"""What `reconcile` gives back, and which of its rows give a reported number."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from html import escape
from typing import NamedTuple

from .._inputs import is_tensor
from ..advice import COLOURS, html_box
from ..language import say

NOISE = 2e-5  # of a figure: float32's sums differ by this much with the batch and the processor
ROUNDING = 0.01  # llama.cpp's 16-bit cache moved a small model's figure by up to 0.6%
SURE_DIGITS = 4


def as_reported(value: object) -> Decimal:
    """A Decimal remembers how many digits were given."""
    text = str(value.item() if is_tensor(value) and value.numel() == 1 else value)
    # A comma might be a decimal one, unless a point follows, as in the table's 5,244.91.
    plain = re.sub(r",(?=\d{3}(,\d{3})*\.)", "", text)
    with suppress(InvalidOperation, ValueError):
        if 0 < float(plain) < math.inf:
            return Decimal(plain)
    raise ValueError(say("reconcile", "not-a-number", value=text[:40]))


class Row(NamedTuple):
    """One convention at one window. If it cannot apply, it has no perplexity: `note` says why."""

    convention: str
    window: int
    perplexity: float | None
    tokens: int
    note: str
    bits_per_byte: float | None = None

    def figures(self) -> dict[str, float]:
        """The result in each unit that it may have been reported in."""
        if self.perplexity is None:
            return {}
        nats = math.log(self.perplexity)
        found = {"perplexity": self.perplexity, "nats": nats, "bits": nats / math.log(2)}
        if self.bits_per_byte is not None:
            found["bits_per_byte"] = self.bits_per_byte
            if self.convention == "harness":  # which prints this beside the other two
                found["byte_perplexity"] = 2**self.bits_per_byte
        return found

    def unit_of(self, reported: Decimal | None) -> str | None:
        """The unit in which this row rounds to `reported`, if there is one."""
        if reported is not None:
            half_digit = 10.0 ** int(reported.as_tuple().exponent) / 2
            for unit, figure in self.figures().items():
                if abs(figure - float(reported)) <= half_digit + NOISE * float(reported):
                    return unit
        return None

    def cells(self, reported: Decimal | None) -> list[str]:
        name = f"✓ {self.convention}" if self.unit_of(reported) else self.convention
        figure = "-" if self.perplexity is None else f"{self.perplexity:#,.6g}".rstrip(".")
        return [name, str(self.window), figure, f"{self.tokens:,}"]

    def line(self, reported: Decimal | None) -> str:
        return "{:<12}{:>7}{:>13}{:>11}  {}".format(*self.cells(reported), self.note)


@dataclass(frozen=True, repr=False)
class Reconciliation:
    """What `reconcile` returns. It prints as a table, with a verdict on the reported number.

    Each of `rows` has a `convention`, `window`, `perplexity`, the `tokens` that it counted,
    `bits_per_byte` and a `note`. Where a convention cannot apply, its perplexity is None.
    `matches` holds the rows that give `reported`. `tokens_run` went through the model, where
    the rows one by one would have taken `tokens_alone`.

    >>> from itlessons import reconcile
    >>> from transformers import AutoModelForCausalLM, AutoTokenizer
    >>> name = "distilbert/distilgpt2"
    >>> model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    >>> result = reconcile(model, AutoTokenizer.from_pretrained(name), "It rained all day.")
    >>> [row.note for row in result.rows if row.convention == "gptq"]
    ['needs 128 tokens, and the text has 6']
    """

    rows: tuple[Row, ...]
    reported: Decimal | None
    tokens_run: int
    tokens_alone: int

    @property
    def matches(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.unit_of(self.reported))

    def verdict(self) -> list[str]:
        if (reported := self.reported) is None:
            return []
        if found := [_named(row, row.unit_of(reported)) for row in self.matches]:
            key = "match" if len(found) == 1 else "matches"
            lines = [say("reconcile", key, reported=reported, count=len(found)), *found]
            if len(reported.as_tuple().digits) < SURE_DIGITS:
                lines.append(say("reconcile", "few-digits"))
            return lines
        lines = [say("reconcile", "no-match", reported=reported), say("reconcile", "unseen")]
        gaps = [
            (abs(figure / float(reported) - 1), _named(row, unit))
            for row in self.rows
            for unit, figure in row.figures().items()
        ]
        if gaps:
            gap, nearest = min(gaps)
            lines.insert(1, say("reconcile", "nearest", percent=100 * gap, row=nearest))
            if gap < ROUNDING:
                lines.insert(2, say("reconcile", "rounding"))
        return lines

    def __repr__(self) -> str:
        table = [say("reconcile", "header"), *(row.line(self.reported) for row in self.rows)]
        return "\n".join([*table, *self.verdict()])

    def _repr_html_(self) -> str:
        def across(tag: str, cells: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        # The note has a line to itself, so that the table fits a phone.
        style = "text-align:left;font-size:.9em;border-bottom:1px solid #8886"
        note = f'<tr><td colspan="4" style="{style}">{{}}</td></tr>'
        table = across("th", say("reconcile", "header").split()[:4])
        for row in self.rows:
            table += across("td", row.cells(self.reported)) + note.format(escape(row.note))
        card = ""
        if verdict := self.verdict():
            colour = COLOURS["right" if self.matches else "neutral"]
            card = html_box(verdict[0], verdict[1:], colour=colour)
        return f'<div><table style="margin-bottom:.8em;font-size:.9em">{table}</table>{card}</div>'


def _named(row: Row, unit: str | None) -> str:
    figure = row.figures()[str(unit)]
    return say("units", str(unit), **row._asdict(), figure=f"{figure:.6g}")
