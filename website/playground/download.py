"""Fetch the model from the Hugging Face Hub, and put it into the site."""

import hashlib
import shutil
from pathlib import Path

import numpy as np

from ..editors.runtime import Unavailable

MODEL = "EleutherAI/pythia-14m"
REVISION = "cf967c0a9a04383db6f7b1108d86b2962634b4ac"  # the notebook names it too
SHA256 = {
    "model.safetensors": "116a02532db461f91386a5b20f942ff2c8d4de7341e21b55caafc3d7b25f49a1",
    "tokenizer.json": "870f4e2baa6b683221fa52004d5d6f40ab8c9d31961617304b78c910c2c3caf2",
    "README.md": "d1f2cf1d5181daedeaa70208ddd5cc5251867bde9acf6db7bb45a2265e25e163",
}
FOLDER = f"model/{REVISION[:12]}"  # browsers keep these files for good, so a new model moves
NOTICE = f"""\
{MODEL}, at revision {REVISION}, by EleutherAI.
weights.npz holds the weights of its model.safetensors, unchanged, in NumPy's format.
README.md is its model card. Its licence follows.

"""


def download(name: str) -> Path:
    from huggingface_hub import hf_hub_download  # slow to import, and Sphinx does not need it

    try:
        path = Path(hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # the library passes on the errors of whatever lies beneath it
        raise Unavailable(f"{name} of {MODEL} could not be downloaded: {error}") from error
    if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256[name]:
        raise Unavailable(f"{path.resolve()} has the wrong hash; delete it, and build again")
    return path


def add_model(site: Path, downloads: Path) -> int:
    """Returns the bytes that a reader will fetch. `downloads` is the editors' folder of those."""
    from safetensors.numpy import load_file

    files = {name: download(name) for name in SHA256}
    folder = site / FOLDER
    folder.mkdir(parents=True)
    np.savez(folder / "weights.npz", allow_pickle=False, **load_file(files["model.safetensors"]))
    for name in ("tokenizer.json", "README.md"):
        shutil.copyfile(files[name], folder / name)
    # The model's repository only names its licence. The tokenizer's package has the plain text.
    apache = downloads / "node_modules" / "@huggingface" / "tokenizers" / "LICENSE"
    (folder / "LICENSE.txt").write_text(NOTICE + apache.read_text("utf-8"), encoding="utf-8")
    return sum((folder / name).stat().st_size for name in ("weights.npz", "tokenizer.json"))
