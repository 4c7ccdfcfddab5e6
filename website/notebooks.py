"""Read a notebook's cells and its exercises."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

LINES_PER_CELL = 10_000  # MyST-NB numbers line 3 of cell 12 as 120003
FENCED_CODE = re.compile(r"^[> ]*```(\w*)\n(.*?)^[> ]*```$", re.DOTALL | re.MULTILINE)
QUESTION = r'<details id="(?P<id>q-[a-z0-9-]+)">\n<summary>'
_SOLUTION = re.compile(r'<details class="solution">(.*?)</details>', re.DOTALL)
_CHECKING = re.compile(r'^(?:from itlessons import check|check\(")', re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    path: Path
    number: int  # counting every cell, from 1
    node: NotebookNode

    @property
    def source(self) -> str:
        return self.node.source

    @property
    def is_code(self) -> bool:
        return self.node.cell_type == "code"

    @property
    def tags(self) -> list[str]:
        return self.node.metadata.get("tags", [])

    @property
    def alt(self) -> str:
        return self.node.metadata.get("mystnb", {}).get("image", {}).get("alt", "")

    @property
    def has_figure(self) -> bool:
        return any("image/png" in output.get("data", {}) for output in self.node.get("outputs", []))

    @property
    def printed(self) -> str:
        """The text of the cell's stored outputs."""
        texts = []
        for output in self.node.get("outputs", []):
            data = output.get("data", {})
            if "image/png" not in data:
                texts.append(output.get("text") or data.get("text/plain", ""))
        return "\n".join(texts)

    def fault(self, what: str) -> str:
        page = f"{self.path.parent.name}/{self.path.name}"
        return f"{page}, cell {self.number} (id {self.node.id}): {what}"


def read_cells(path: Path) -> list[Cell]:
    notebook = nbformat.read(path, as_version=4)
    return [Cell(path, number, node) for number, node in enumerate(notebook.cells, 1)]


@dataclass(frozen=True)
class Solution:
    cell: Cell
    code: str

    @property
    def backend(self) -> str:
        return "torch" if re.search(r"^(import|from) torch", self.code, re.MULTILINE) else "numpy"


@dataclass(frozen=True)
class PageExercise:
    """A cell tagged `exercise`, with the solutions that follow it."""

    cell: Cell
    name: str | None
    solutions: list[Solution]

    @property
    def stub(self) -> str:
        """The cell without its last lines, which import `check` and call it."""
        return _CHECKING.split(self.cell.source)[0].rstrip() + "\n"


def find_exercises(cells: list[Cell]) -> list[PageExercise]:
    exercises: list[PageExercise] = []
    for cell in cells:
        if "exercise" in cell.tags:
            call = re.search(r'^check\("(\w+)", \1\)$', cell.source, re.MULTILINE)
            exercises.append(PageExercise(cell, call[1] if call else None, []))
        elif not cell.is_code:
            for block in _SOLUTION.findall(cell.source):
                if not exercises:
                    exercises.append(PageExercise(cell, None, []))
                for language, code in FENCED_CODE.findall(block):
                    if language == "python":
                        exercises[-1].solutions.append(Solution(cell, code))
    return exercises
