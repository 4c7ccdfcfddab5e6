"""The guard on questions: a reader's marks hang on their ids, so none may vanish or be shared."""

import re
from collections.abc import Iterator
from pathlib import Path

from website.notebooks import QUESTION, read_cells

from .editions import editions

_FOLD = re.compile(r"<details.*?</details>", re.DOTALL)
_QUESTION_CELL = re.compile(r"q-.*|test-yourself|self-test")


def question_faults(book: Path, released: list[str]) -> Iterator[str]:
    """`released` has every id that a reader may have marked."""
    places = []
    for language in editions(book):
        place: dict[str, str] = {}
        for path in sorted((book / language).glob("*.ipynb")):
            for cell in read_cells(path):
                for number, fold in enumerate(_FOLD.findall(cell.source)):
                    found = re.match(QUESTION, fold)
                    if not found:
                        if _QUESTION_CELL.fullmatch(cell.node.id) or 'id="q-' in fold:
                            yield cell.fault('write <details id="q-NAME">, then the summary')
                        continue
                    id = found["id"]
                    if id in place:
                        yield cell.fault(f"{id} is used twice")
                    if id not in released:
                        yield cell.fault(f"add {id} to `questions` in tests/released/names.toml")
                    if ".ipynb" not in fold:
                        yield cell.fault(f"{id} must link to the place that teaches it")
                    place[id] = f"{path.stem} {cell.node.id} {number}"
        for id in released:
            if id not in place:
                yield f"{id} has vanished from book/{language}, and readers' marks with it"
        places.append(place)
    for id in released:
        if len({place[id] for place in places if id in place}) > 1:
            yield f"{id} stands in different places in the editions"
