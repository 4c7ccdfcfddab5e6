"""Make `.venv` hold what a Makefile target needs: `python tools/env/prepare_venv.py site|all`.

Only the standard library is used, and nothing is installed when all is there already.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
REQUIREMENTS = ROOT / "requirements.txt"
# Reading the course does not need torch, which may be gigabytes.
SITE = (
    "jupyter-book",
    "sphinx-book-theme",
    "sphinx-mathjax-offline",
    "numpy",
    "hatchling",
    "pylatexenc",
    "huggingface_hub",
    "safetensors",
)
ADVICE = (
    "If a pinned version has no build for this Python, delete .venv and name another, as in "
    "`make serve PYTHON=python3.12`."
)


def create_venv() -> None:
    print(f"Creating .venv with Python {sys.version.split()[0]} ...", flush=True)
    if subprocess.run([sys.executable, "-m", "venv", str(VENV)]).returncode:
        shutil.rmtree(VENV, ignore_errors=True)  # half of one would pass for a whole one next time
        sys.exit(
            f"{sys.executable} could not create .venv: it needs its venv and ensurepip modules. "
            "On Debian or Ubuntu, run `sudo apt install python3-venv`."
        )


def missing(need: str) -> list[str]:
    """The pins that this interpreter lacks. Those for one platform are left to pip."""
    pins = re.findall(r"^([\w.-]+)==(\S+)$", REQUIREMENTS.read_text(encoding="utf-8"), re.MULTILINE)
    wanted = [(name, version) for name, version in pins if need == "all" or name in SITE]
    return [f"{name}=={version}" for name, version in wanted if _installed(name) != version]


def _installed(name: str) -> str | None:
    try:
        return metadata.version(name).partition("+")[0]  # 2.13.0+cpu is 2.13.0
    except metadata.PackageNotFoundError:
        return None


def package_is_linked() -> bool:
    """Whether `itlessons` is installed as a link to this checkout."""
    return any(
        json.loads(found.read_text("direct_url.json") or "{}")
        == {"url": ROOT.as_uri(), "dir_info": {"editable": True}}
        for found in metadata.distributions(name="itlessons")
    )


def pip_install(what: str, *arguments: str, python: Path = PYTHON, advice: str = ADVICE) -> None:
    """pip prints hundreds of lines, so they go to a log, which is shown only if it fails."""
    venv = python.parent.parent
    log = venv / "pip.log"
    print(f"Installing {what} into {os.path.relpath(venv)} ...")
    print(f"  This may take minutes. To watch: tail -f {os.path.relpath(log)}", flush=True)
    with log.open("wb") as output:
        command = [str(python), "-u", "-m", "pip", "install", *arguments]
        status = subprocess.run(command, stdout=output, stderr=subprocess.STDOUT).returncode
    if status:
        sys.stderr.buffer.write(log.read_bytes())
        sys.exit(
            f"\npip could not install {what}; its reason is above. Check the network and the free "
            f"disk space, then run the command again. {advice}"
        )


def main(need: str) -> int:
    if Path(sys.prefix).resolve() != VENV.resolve():
        if not PYTHON.exists():
            create_venv()
        return subprocess.run([str(PYTHON), __file__, need]).returncode
    if sys.version_info < (3, 11):  # noqa: UP036 (someone else may have made this .venv)
        sys.exit(".venv has a Python older than 3.11. Delete .venv and run the command again.")
    if lacking := missing(need):
        what = ", ".join(lacking[:4]) + (f" and {len(lacking) - 4} more" if lacking[4:] else "")
        scope = ["--requirement"] if need == "all" else [*SITE, "--constraint"]
        pip_install(what, *scope, str(REQUIREMENTS))
    if need == "all" and not package_is_linked():
        pip_install("itlessons", "--no-deps", "--no-build-isolation", "--editable", str(ROOT))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
