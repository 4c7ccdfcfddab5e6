"""Assemble what the editors load: their scripts, Pyodide, NumPy, the package and the stand-in."""

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..standin.archive import zip_torch

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHE = ROOT / "_build" / "downloads"
PINS = ("package.json", "package-lock.json", "wheels.txt")
BROWSER_PYTHON = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
BUNDLED = ("playground", "review", "search")  # the other features whose scripts need npm
IN_BROWSER = (
    *("editors/grade.py", "editors/isolation.py", "editors/lacking.py"),
    *("playground/own.py", "playground/readings.py", "playground/spelling.py"),
)


class Unavailable(Exception):
    """The runtime cannot be had on this machine. The message says why."""


def download() -> Path:
    """The folder of pinned downloads, which is filled once for each set of pins."""
    npm = shutil.which("npm")
    if npm is None:
        raise Unavailable("npm is not on PATH; install Node.js, which includes it")
    digest = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in PINS)).hexdigest()
    downloads = CACHE / digest[:16]
    if downloads.exists():
        return downloads
    print("Downloading the editors' runtime, once ...", flush=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as folder:
        work = Path(folder) / "unfinished"
        work.mkdir()
        for name in PINS:
            shutil.copy(HERE / name, work)
        _fetch("npm", [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], work)
        pip = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--no-deps"]
        _fetch("pip", [*pip, *BROWSER_PYTHON, "--requirement", "wheels.txt"], work)
        if not downloads.exists():  # another build may have finished first
            work.rename(downloads)
    return downloads


def _fetch(tool: str, command: list[str], folder: Path) -> None:
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if run.returncode:
        raise Unavailable(f"{tool} could not download the runtime:\n{run.stderr.strip()}")


def assemble(downloads: Path, runtime: Path) -> None:
    """Fill the folder `runtime`, which all editions share."""
    modules = downloads / "node_modules"
    runtime.mkdir()
    for name in PYODIDE_SCRIPTS + PYODIDE_DATA:
        shutil.copy(modules / "pyodide" / name, runtime)
    shutil.copy(next(downloads.glob("numpy-*.whl")), runtime / "numpy.zip")
    _zip_checker(runtime / "checker.zip")
    zip_torch(runtime / "torch.zip")
    notices = [
        f"{path.parent.relative_to(modules).as_posix()}\n\n{path.read_text(encoding='utf-8')}"
        for path in sorted([*modules.rglob("LICENSE*"), *modules.rglob("LICENSES/*")])
        if path.is_file()
    ]
    pyodide = "Pyodide is under the Mozilla Public License 2.0. NumPy's licence is in numpy.zip.\n"
    (runtime / "licences.txt").write_text("\n".join([pyodide, *notices]), encoding="utf-8")

    # A server may compress a file or omit its length, so the progress bar is told the sizes.
    fetched = (*PYODIDE_DATA, "numpy.zip", "checker.zip")
    size = sum((runtime / name).stat().st_size for name in fetched)
    subprocess.run(
        ["node", str(modules / "esbuild" / "bin" / "esbuild"), "practice.js", "worker.js"]
        + [f"{feature}=../{feature}/{feature}.js" for feature in BUNDLED]
        + ["--bundle", "--splitting", "--format=esm", "--minify", "--log-level=warning"]
        + ["--external:./pyodide.mjs", f"--define:DOWNLOAD_BYTES={size}"]
        + [f"--outdir={runtime}"],
        cwd=HERE,
        env={**os.environ, "NODE_PATH": str(modules)},
        check=True,
    )


def _zip_checker(archive: Path) -> None:
    package = ROOT / "itlessons"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name in IN_BROWSER:
            zipped.write(ROOT / "website" / name, f"website/{name}")
        for path in sorted(package.rglob("*")):
            if path.is_file() and not {"__pycache__", "plots"} & set(
                path.relative_to(package).parts
            ):
                zipped.write(path, path.relative_to(ROOT))
