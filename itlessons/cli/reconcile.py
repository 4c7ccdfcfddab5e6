"""`itlessons reconcile`: one text's perplexity under each tool's convention."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..language import say
from ..text.conventions import CONVENTIONS
from ..text.reconciliation import Reconciliation, as_reported
from ..text.reconciling import Job, check_windows, choose_conventions
from ..text.scoring import progress_bar
from .files import CommandError, read_text
from .formats import check_prose, format_of
from .measuring import DTYPES, blaming_model, versions
from .models import load_model
from .options import add_language
from .report import JsonLines
from .terminal import show


def add_to(commands: Any) -> None:
    about = say("cli", "reconcile")
    parser = commands.add_parser("reconcile", help=about, description=about)
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help=say("cli", "reconcile-file"))
    add("--model", required=True, help=say("cli", "reconcile-model"))
    add("--reported", metavar="X", help=say("cli", "reconcile-reported"))
    several = {"action": "extend", "nargs": "+"}
    add("--window", metavar="W", type=int, help=say("cli", "reconcile-window"), **several)
    add("--convention", metavar="NAME", help=", ".join(CONVENTIONS), **several)
    add("--revision", metavar="R", help=say("cli", "reconcile-revision"))
    add("--dtype", default="float32", choices=DTYPES)
    add("--device", default="cpu", help=say("cli", "ppl-device"))
    add("--format", choices=["text"], help=say("cli", "reconcile-format"))
    add("--encoding", default="utf-8", help=say("cli", "ppl-encoding"))
    add("--json", action="store_true", help=say("cli", "ppl-json"))
    add_language(parser)
    parser.set_defaults(run=run, field=None, prompt_field=[], quoting=None)


def run(options: argparse.Namespace) -> int:
    try:
        reported = None if options.reported is None else as_reported(options.reported)
        choose_conventions(options.convention)
        if options.window:
            check_windows(options.window)
    except ValueError as error:
        raise CommandError(str(error)) from None
    text = _read(options)
    loaded = load_model(options.model, options.dtype, options.device, options.revision)
    with blaming_model(loaded.name):
        job = Job(loaded.model, loaded.tokenizer, text, options.window, options.convention)
    show(job.cost(), file=sys.stderr)

    about = {"file": str(options.file), "model": loaded.name, "dtype": options.dtype}
    about |= {**loaded.origin, "tokens_run": job.tokens_run, "tokens_alone": job.tokens_alone}
    if not options.json:
        show(say("reconcile", "header"))
    rows = []
    bar = progress_bar(job.tokens_run, say("columns", "tokens"), sys.stderr.isatty())
    with blaming_model(loaded.name), bar as advance:
        for row in job.rows(advance):
            rows.append(row)
            if options.json:
                match = {"match": row.unit_of(reported), "versions": versions()}
                JsonLines().add(row._asdict() | about | match)
            else:
                show(row.line(reported))
    result = Reconciliation(tuple(rows), reported, job.tokens_run, job.tokens_alone)
    show(*result.verdict(), file=sys.stderr if options.json else None)
    return 0


def _read(options: argparse.Namespace) -> str:
    path = options.file
    if format_of(path, options) != "text":
        raise CommandError(say("cli", "reconcile-dataset", path=path))
    text = read_text(path, options.encoding)
    if not text.strip():
        raise CommandError(say("cli", "empty", path=path))
    if not options.format:
        check_prose(path, text, options)
    return text
