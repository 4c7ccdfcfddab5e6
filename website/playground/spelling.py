"""Show tokens as text, though a token may hold only part of a character. This runs on Pyodide."""

import codecs
import unicodedata
from itertools import groupby

WHITE_SPACE = str.maketrans({"\n": "↵", "\t": "⇥"})


def readable(spelt: bytes, last: int | None = None) -> str:
    """The text, or its `last` characters. Bytes that would show as no character are in hex."""
    text = spelt.decode(errors="surrogateescape").translate(WHITE_SPACE)
    if last and len(text) > last:
        text = f"…{text[-last:]}"
    parts = []
    for shows, run in groupby(text, _shows):
        part = "".join(run)
        hexed = part.encode(errors="surrogateescape").hex("-").upper()
        parts.append(part if shows else f"<{hexed}>")
    return "".join(parts)


def _shows(character: str) -> bool:
    """Category C holds stray bytes and invisible marks. Some tokens spell U+FFFD itself."""
    return not unicodedata.category(character).startswith("C") and character != "\ufffd"


def characters_of(pieces: list[bytes]) -> list[tuple[int, str]]:
    """Gather the tokens into the shortest runs that spell whole characters: (tokens, text)."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    runs, count, text = [], 0, ""
    for piece in pieces:
        count, text = count + 1, text + decoder.decode(piece)
        pending, _ = decoder.getstate()
        if not pending:
            runs.append((count, readable(text.encode())))
            count, text = 0, ""
    return runs
