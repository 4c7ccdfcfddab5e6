"""The `itlessons` command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from ..language import say, speaking
from . import compare, drill, grade, ppl, ranks, reconcile, start
from .files import CommandError, reason
from .options import Parser, add_language, language_in
from .terminal import show


def main(arguments: Sequence[str] | None = None) -> int:
    with speaking(language_in(arguments)):
        return _run_and_flush(arguments)


def _run_and_flush(arguments: Sequence[str] | None) -> int:
    try:
        try:
            return _run(arguments)
        finally:
            print(end="", flush=True)  # so that a failed write shows here, and not at exit
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Python would try the unwritten text again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:
            return 141  # what a shell reports when the reader, such as `head`, has left
        show(say("cli", "no-output", reason=reason(error)), file=sys.stderr)
        return 2


def _run(arguments: Sequence[str] | None) -> int:
    parser = Parser(prog="itlessons", description=say("cli", "about"))
    add_language(parser)
    commands = parser.add_subparsers(dest="command", required=True)
    for command in (start, grade, drill, ppl, compare, reconcile):
        command.add_to(commands)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe may have no ✓
    options = argparse.Namespace()
    try:
        with ExitStack() as stack:
            try:
                parser.parse_args(arguments, options)
                if options.run in (ppl.run, compare.run):
                    stack.enter_context(ranks.stoppable())
                    stack.enter_context(ranks.joined())
                return options.run(options)
            except (CommandError, ModuleNotFoundError) as error:
                name = f"itlessons {options.command or ''}".rstrip()
                show(" ".join([f"{name}:", *str(error).split("\n")]), file=sys.stderr)
                return 2
    except KeyboardInterrupt:
        return 130
