"""What `ppl` and `compare` share: their options, and running documents through models."""

import argparse
import sys
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from .. import __version__
from .._inputs import require
from .._types import Model, Tokenizer
from ..language import say
from ..text.batches import POOL_BATCHES, POOL_DOCUMENTS, Measured, Scorer, pools
from ..text.encoding import Encoded, Encoder
from ..text.scoring import progress_bar
from ..text.windows import choose_window
from . import ranks
from .documents import Document, check_files, read_documents
from .files import STDIN, CommandError
from .formats import FORMATS
from .models import Loaded
from .options import add_language, with_escapes
from .terminal import show

DTYPES = ("float32", "bfloat16", "float16", "float64")
BYTES_PER_TOKEN = 3  # a low guess, so that what is read at once fits one of a Scorer's pools


class Result(NamedTuple):
    document: Document  # without its text
    measured: list[Measured]  # by each Scorer
    warnings: list[str]


def add_parser(commands: Any, name: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=say("cli", name), description=say("cli", name))
    add = parser.add_argument
    add("files", metavar="PATH", nargs="+", type=Path, help=say("cli", "ppl-files"))
    add("--model", action="append", required=True, help=say("cli", f"{name}-model"))
    add("--revision", metavar="R", action="append", help=say("cli", "ppl-revision"))
    add("--field", metavar="NAME", help=say("cli", "ppl-field"))
    add("--prompt-field", metavar="NAME", action="append", help=say("cli", "ppl-prompt-field"))
    add("--separator", metavar="S", type=with_escapes, help=say("cli", "ppl-separator"))
    add("--format", choices=FORMATS, help=say("cli", "ppl-format"))
    add("--quoting", choices=("excel", "none"), help=say("cli", "ppl-quoting"))
    add("--encoding", default="utf-8", help=say("cli", "ppl-encoding"))
    add("--window", type=int, help=say("cli", "ppl-window"))
    add("--stride", type=int, help=say("cli", "ppl-stride"))
    add("--start-token", metavar="T", help=say("cli", "ppl-start-token"))
    add("--no-bos", action="store_true", help=say("cli", "ppl-no-bos"))
    add("--literal", action="store_true", help=say("cli", "ppl-literal"))
    add("--turns", choices=("all", "last"), default="all", help=say("cli", "ppl-turns"))
    add("--batch-tokens", metavar="N", type=int, help=say("cli", "ppl-batch-tokens"))
    add("--device", default="cpu", help=say("cli", "ppl-device"))
    add("--json", action="store_true", help=say("cli", "ppl-json"))
    add_language(parser)
    parser.set_defaults(prompt_field=[], keep=[])
    return parser


def check_input(options: argparse.Namespace, readings: int = 1) -> int | None:
    """Refuse what can be refused before a model loads. Gives the input's size, if known."""
    with ranks.together():
        if options.files.count(STDIN) * readings * ranks.count() > 1:
            raise CommandError(say("cli", "stdin-once"))
        size = check_files(options)
        if options.window is not None:
            try:
                choose_window(options.window, options.stride)
            except ValueError as error:
                raise CommandError(str(error)) from None
    return size


def revisions(options: argparse.Namespace, models: int) -> list[str | None]:
    """One for each model."""
    given = options.revision or [None]
    if len(given) not in (1, models):
        raise CommandError(say("cli", "revisions"))
    return given * models if len(given) == 1 else given


def make_scorer(
    name: str,
    models: list[Model],
    tokenizer: Tokenizer,
    options: argparse.Namespace,
    rival: Loaded | None = None,
) -> Scorer:
    """A `rival` is scored apart. It limits the window too, and may lend its chat template."""
    tokens = {key: getattr(options, key) for key in ("start_token", "literal", "turns")}
    passes = {key: getattr(options, key) for key in ("window", "stride", "batch_tokens")}
    lender = rival.tokenizer if rival and not tokenizer.chat_template else None
    with blaming_model(name):
        encoder = Encoder(tokenizer, bos=not options.no_bos, template_from=lender, **tokens)
        return Scorer(models, encoder, others=[rival.model] if rival else [], **passes)


def about(loaded: Loaded, options: argparse.Namespace) -> dict[str, object]:
    """What a row must hold to be repeated, besides its fields and its score's own settings."""
    chosen = {"turns": options.turns, "literal": options.literal}
    return {"model": loaded.name, **loaded.origin, **chosen, "versions": versions()}


def versions() -> dict[str, str]:
    return {"itlessons": __version__, "transformers": require("transformers").__version__}


def measure(
    scorers: Sequence[tuple[str, Scorer]], options: argparse.Namespace, size: int | None
) -> Generator[Result, None, None]:
    """Each document's result, in order, whichever rank worked it out."""
    most = ranks.count() * POOL_BATCHES * scorers[0][1].batch_tokens * BYTES_PER_TOKEN
    read = pools(read_documents(options), attrgetter("size"), most, ranks.count() * POOL_DOCUMENTS)
    with progress_bar(size, say("cli", "bytes"), sys.stderr.isatty()) as advance:
        mine = (pool[ranks.rank() :: ranks.count()] for pool in read)
        for result in ranks.merged(_measure(scorers, pool, advance) for pool in mine):
            show(*result.warnings, file=sys.stderr)
            yield result


def _measure(
    scorers: Sequence[tuple[str, Scorer]], pool: list[Document], advance: Callable[[float], object]
) -> Iterator[Result]:
    said: list[list[str]] = [[] for _ in pool]

    def blaming(name: str, i: int) -> Any:
        return _blaming(say("cli", "model-on", name=name, place=pool[i].place), said[i])

    def encoded(name: str, scorer: Scorer) -> Iterator[Encoded]:
        for i, document in enumerate(pool):
            with blaming(name, i):
                ready = scorer.encoder.any(document.text, document.prompt, document.tools)
            yield ready

    def report(i: int, share: float) -> None:
        advance(share * pool[i].size * ranks.count() / len(scorers))

    runs = [(name, scorer.run(encoded(name, scorer), report)) for name, scorer in scorers]
    for i, document in enumerate(pool):
        measured = []
        for name, run in runs:
            with blaming(name, i):
                measured.append(next(run))
        yield Result(document._replace(text=None, prompt=None, tools=None), measured, said[i])


@contextmanager
def blaming_model(name: str) -> Iterator[None]:
    """As `_blaming`, with the warnings shown at the end."""
    said: list[str] = []
    with _blaming(name, said):
        yield
    show(*said, file=sys.stderr)


@contextmanager
def _blaming(who: str, said: list[str]) -> Iterator[None]:
    """Say which model and document an error or a warning is about."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", category=UserWarning)
        try:
            yield
        except (ValueError, TypeError, IndexError, RuntimeError) as error:
            raise CommandError(say("cli", "model-error", who=who, error=error)) from None
    said += [say("cli", "model-warning", who=who, warning=each.message) for each in caught]
