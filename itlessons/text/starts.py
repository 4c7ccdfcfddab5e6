"""Choose the tokens that stand before a text, so that its own first token can be scored."""

import re
from contextlib import suppress
from typing import NamedTuple

from .._types import Tokenizer
from ..language import say
from .templates import Template
from .tokens import added_around, check_text, control_tokens, tokenize


class Start(NamedTuple):
    """`ids` is empty if no token will do. A model that always saw them needs `every_window`."""

    ids: tuple[int, ...] = ()
    every_window: bool = False

    @property
    def repeated(self) -> tuple[int, ...]:
        """The ids that begin every window."""
        return self.ids if self.every_window else ()


def choose_start(tokenizer: Tokenizer) -> Start:
    """What stood before a document when the model was trained, as far as its tokenizer shows."""
    if added := added_around(tokenizer)[0]:
        return Start(tuple(added), every_window=True)

    chat = ""
    with suppress(ValueError):  # there is no template, or it refuses the sample
        chat = Template(tokenizer).sample(4)
    bos = tokenizer.bos_token
    if bos and chat.lstrip().startswith(bos) and chat.count(bos) == 1:
        return Start((tokenizer.bos_token_id,), every_window=True)

    usual = bos or tokenizer.eos_token
    if usual and chat.count(usual) <= 1:
        return Start((tokenizer.bos_token_id if bos else tokenizer.eos_token_id,))
    # After a token that marks a chat's turns, a model expects a role, and not plain text.
    for id, spelling in control_tokens(tokenizer).items():
        if re.search("end.?of.?text", spelling, re.IGNORECASE):
            return Start((id,))
    return Start()


def spelt_start(tokenizer: Tokenizer, spelling: str) -> tuple[int, ...]:
    """The ids of `start_token`: one token, or several special ones."""
    check_text("start_token", spelling)
    ids, controls = tokenize(tokenizer, spelling)[0].tolist(), control_tokens(tokenizer)
    is_unknown = tokenizer.unk_token_id in ids and spelling != tokenizer.unk_token
    if is_unknown or (len(ids) > 1 and not all(id in controls for id in ids)):
        some = ", ".join(list(controls.values())[:5])
        raise ValueError(say("scoring", "not-one-token", spelling=spelling, some=some))
    return tuple(ids)
