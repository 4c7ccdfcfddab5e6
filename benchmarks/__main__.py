import argparse
import os
from importlib.metadata import version

import torch

from . import (
    accuracy,
    calls,
    chance,
    checker,
    conventions,
    coverage,
    documents,
    logits,
    page,
    tables,
    templates,
    text,
)

SUITES = {
    "accuracy": accuracy.run,
    "calls": calls.run,
    "chance": chance.run,
    "checker": checker.run,
    "page": page.run,
    "torch": logits.run_torch,
    "numpy": logits.run_numpy,
    "memory": logits.run_memory,
    "tables": tables.run,
    "text": text.run_speed,
    "growth": text.run_growth,
    "documents": documents.run_speed,
    "more-documents": documents.run_growth,
    "harness": documents.run_values,
    "conventions": conventions.run,
    "coverage": coverage.run,
    "templates": templates.run,
    "gpu": logits.run_gpu,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    libraries = (
        "torch",
        "torchmetrics",
        "torcheval",
        "numpy",
        "scipy",
        "scikit-learn",
        "transformers",
    )
    chosen = parser.parse_args().only
    name, vectors = (
        torch.cpu.get_capabilities()["cpu_name"],
        torch.backends.cpu.get_cpu_capability(),
    )
    print(f"{name} with {vectors}, {os.cpu_count()} cores, {torch.get_num_threads()} torch threads")
    print(", ".join(f"{name} {version(name)}" for name in libraries))
    for name in chosen:
        SUITES[name]()


if __name__ == "__main__":
    main()
