"""Every rule on what may import what."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tools.book.notebooks import ROOT

SHARED = {"_codes", "_distributions", "_inputs", "_labels", "_types", "language", "advice"}
CORE = SHARED | {"measures", "samples", "score", "distributed", "stories"}
LIBRARY = CORE | {"logits", "text", "diagnosis"}
COURSE = LIBRARY | {"checker", "exercises", "plots", "cli", "folding", "reference", "__init__"}

# Each part of the package, or other top folder, and the parts that it may import.
MAY_IMPORT = {
    **dict.fromkeys(CORE, CORE),
    **dict.fromkeys(SHARED, SHARED),
    "logits": CORE,
    "text": CORE | {"logits"},
    "diagnosis": CORE | {"logits"},
    "checker": CORE | {"logits"},
    "exercises": LIBRARY | {"checker"},
    "plots": LIBRARY,
    "folding": SHARED,
    "reference": SHARED | {"plots"},
    "cli": LIBRARY | {"checker", "exercises", "__init__"},
    "__init__": LIBRARY | {"exercises"},  # the last on first use
    "__main__": {"cli"},
    "website": COURSE,
    "tools": COURSE | {"website"},
}


def modules():
    for top in ("itlessons", "website", "tools"):
        for path in (ROOT / top).rglob("*.py"):
            if "node_modules" not in path.parts:
                yield ".".join(path.relative_to(ROOT).with_suffix("").parts), path


MODULES = dict(modules())


def imported_by(module):
    """Our modules that it imports, at any depth. A package is its `__init__`."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            sources = [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            sources = [(source, alias.name) for alias in node.names]
        else:
            continue
        for source, name in sources:
            choices = f"{source}.{name}", f"{source}.{name}.__init__", source, f"{source}.__init__"
            yield from [choice for choice in choices if choice in MODULES][:1]


IMPORTS = {module: set(imported_by(module)) - {module} for module in MODULES}


def part_of(module):
    top, second, *_ = module.split(".")
    return second if top == "itlessons" else top


def chapter_of(module):
    """`ch06` for `itlessons.exercises.ch06_logits`, and None outside a chapter's exercises."""
    name = module.removeprefix("itlessons.exercises.")
    return name.split(".")[0].split("_")[0] if name.startswith("ch") and name[2].isdigit() else None


def test_each_part_imports_only_what_the_table_allows():
    assert {part_of(module) for module in MODULES} == set(MAY_IMPORT)
    assert "itlessons.logits.kernel" in IMPORTS["itlessons.text.batches"]
    pairs = [(module, used) for module in IMPORTS for used in IMPORTS[module]]
    allowed = {part: {part, *others} for part, others in MAY_IMPORT.items()}
    assert [(a, b) for a, b in pairs if part_of(b) not in allowed[part_of(a)]] == []


def test_no_chapters_exercises_import_anothers():
    chapters = [module for module in IMPORTS if chapter_of(module)]
    pairs = [(module, used) for module in chapters for used in IMPORTS[module]]
    assert pairs and [(a, b) for a, b in pairs if chapter_of(b) not in (None, chapter_of(a))] == []


def test_the_package_has_no_circle_of_imports():
    package = {module: used for module, used in IMPORTS.items() if module.startswith("itlessons.")}
    order = list(TopologicalSorter(package).static_order())  # which raises on a circle
    assert order.index("itlessons.score") < order.index("itlessons.__init__")


def test_importing_the_package_loads_the_library_alone():
    code = "import sys, itlessons; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {part_of(name) for name in loaded if name.startswith("itlessons.")} == LIBRARY
