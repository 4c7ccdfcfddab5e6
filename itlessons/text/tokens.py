"""Ask a Hugging Face tokenizer for a text's tokens, and nothing else."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from .._inputs import Array
from .._types import Tokenizer
from ..language import say

BLOCK, MARGIN = 2**16, 2**9  # characters
UNKNOWN = "<unk>"


def check_tokenizer(tokenizer: Tokenizer) -> None:
    """From a folder with no tokenizer files, transformers can build one that knows no text."""
    wordless = {*tokenizer.all_special_tokens, "▁"}  # SentencePiece's mark for a space
    if tokenizer.vocab_size <= len(wordless) and wordless.issuperset(tokenizer.get_vocab()):
        raise ValueError(say("scoring", "only-special"))


def control_tokens(tokenizer: Tokenizer) -> dict[int, str]:
    """The special tokens, which mark where texts and turns begin and end, by id.

    "<unk>" is not among them: it stands in much published text, and marks nothing.
    """
    if reads_only_text(tokenizer):
        found = dict(zip(tokenizer.all_special_ids, tokenizer.all_special_tokens, strict=True))
    else:
        added = tokenizer.added_tokens_decoder.items()
        found = {id: token.content for id, token in added if token.special}
    return {id: spelling for id, spelling in sorted(found.items()) if spelling != UNKNOWN}


def tokenize(
    tokenizer: Tokenizer, text: str, *, literal: bool = False
) -> tuple[Array, tuple[str, ...]]:
    """The ids, and the piece of text that each stands for.

    A character that is split across tokens goes whole to the first; the others get "". A special
    token's spelling is that token, unless `literal` is set.
    """
    if not literal and (UNKNOWN in text or reads_only_text(tokenizer)):
        ids, pieces = _between_controls(tokenizer, text)
    else:
        ids, pieces = _tokenize(tokenizer, text, literal)
    if not len(ids):
        raise ValueError(say("scoring", "no-token", text=text[:20]))
    return ids, tuple(map(sys.intern, pieces))


def own_ids(tokenizer: Tokenizer, text: str, literal: bool = False) -> Array:
    """The tokenizer's ids, as other tools take them: for these, "<unk>" is a special token too."""
    return _tokenize(tokenizer, text, literal)[0]


def added_around(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """The ids that the tokenizer puts before a text, and after it."""
    # Found by encoding, because add_bos_token can be False on a tokenizer that adds one.
    with keeping_settings(tokenizer):
        dressed, bare = (tokenizer.encode("a", add_special_tokens=add) for add in (True, False))
    if not bare:
        return [], []
    at = dressed.index(bare[0])
    return dressed[:at], dressed[at + len(bare) :]


def _tokenize(tokenizer: Tokenizer, text: str, literal: bool) -> tuple[Array, list[str]]:
    # verbose=False, because a text longer than the context is what the windows are for.
    options = {"add_special_tokens": False, "verbose": False}
    if not reads_only_text(tokenizer):
        options["split_special_tokens"] = literal
    if getattr(tokenizer, "is_fast", False):
        with keeping_settings(tokenizer):
            ids, ends = np.concatenate(list(_in_blocks(tokenizer, text, options))).T
        return ids, list(_cut(text, ends))[: len(ids)]
    ids = np.array(tokenizer.encode(text, **options), dtype=np.int64)
    return ids, list(_decode_in_turn(tokenizer, ids.tolist()))


def _between_controls(tokenizer: Tokenizer, text: str) -> tuple[Array, list[str]]:
    """Find the special tokens here, and have the tokenizer spell out all that lies between."""
    controls = {spelling: id for id, spelling in control_tokens(tokenizer).items()}
    present = sorted((spelling for spelling in controls if spelling in text), key=len, reverse=True)
    parts = re.split(f"({'|'.join(map(re.escape, present))})", text) if present else [text]
    ids, pieces = [], list[str]()
    for part in filter(None, parts):
        found = ([controls[part]], [part]) if part in controls else _tokenize(tokenizer, part, True)
        ids.append(found[0])
        pieces += found[1]
    return np.concatenate(ids), pieces


def reads_only_text(tokenizer: Tokenizer) -> bool:
    """Those of mistral-common never read a special token from its spelling."""
    return type(tokenizer).__name__ == "MistralCommonBackend"


def decoded(tokenizer: Tokenizer, ids: list[int]) -> str:
    # Asked to keep special tokens, mistral-common gives raw pieces, such as "▁day", for the rest.
    skip = reads_only_text(tokenizer)
    return str(tokenizer.decode(ids, skip_special_tokens=skip, clean_up_tokenization_spaces=False))


def check_text(name: str, text: Any) -> None:
    if not isinstance(text, str):
        raise TypeError(say("scoring", "not-text", name=name, kind=type(text).__name__))
    if not text:
        raise ValueError(f"{name} is empty; pass at least one character")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        at = error.start
        raise ValueError(say("scoring", "surrogate", name=name, at=at, found=text[at])) from None


@contextmanager
def keeping_settings(tokenizer: Tokenizer) -> Iterator[None]:
    """transformers leaves each call's settings on the backend, which its owner may use too."""
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None:
        yield
        return
    split, truncation, padding = backend.encode_special_tokens, backend.truncation, backend.padding
    try:
        yield
    finally:
        backend.encode_special_tokens = split
        if truncation:
            backend.enable_truncation(**truncation)
        if padding:
            backend.enable_padding(**padding)


def _in_blocks(tokenizer: Tokenizer, text: str, options: dict[str, bool]) -> Iterator[Array]:
    """The text's tokens as rows of (id, end), in parts.

    A tokenizer works in many times the memory of its result, so a long text goes in overlapping
    blocks. Two are joined only where both give the same tokens; otherwise the block is doubled.
    """

    def encode(start: int, stop: int) -> Array:
        found = tokenizer(text[start:stop], return_offsets_mapping=True, **options)
        ends = [start + end for _, end in found["offset_mapping"]]
        return np.array([found["input_ids"], ends], dtype=np.int64).T

    def ending_in(tokens: Array, after: int, until: int) -> Array:
        return tokens[(after < tokens[:, 1]) & (tokens[:, 1] <= until)]

    start, stop, done = 0, BLOCK, -1
    tokens = encode(start, stop)
    while stop < len(text):
        following = encode(stop - 4 * MARGIN, stop + BLOCK)
        seam = (stop - 3 * MARGIN, stop - MARGIN)
        shared = ending_in(tokens, *seam)
        if len(shared) and np.array_equal(shared, ending_in(following, *seam)):
            yield ending_in(tokens, done, seam[0])
            tokens, start, stop, done = following, stop - 4 * MARGIN, stop + BLOCK, seam[0]
        else:
            stop += stop - start
            tokens = encode(start, stop)
    yield ending_in(tokens, done, len(text))


def _cut(text: str, ends: Array) -> Iterator[str]:
    done = 0
    for end in ends[:-1]:
        yield text[done:end]
        done = max(done, end)
    yield text[done:]


def _decode_in_turn(tokenizer: Tokenizer, ids: list[int]) -> Iterator[str]:
    """For tokenizers written in Python, which give no offsets."""
    decode = partial(decoded, tokenizer)
    previous, done = 0, 0
    for stop in range(1, len(ids) + 1):
        # After the piece before it, since SentencePiece drops a space that starts a text.
        piece = decode(ids[previous:stop]).removeprefix(decode(ids[previous:done]))
        is_whole = piece and not piece.endswith("\ufffd")
        # A UTF-8 character has at most four bytes, so waiting longer would not help.
        if is_whole or stop - done == 4 or stop == len(ids):
            yield from [piece] + [""] * (stop - done - 1)
            previous, done = done, stop
