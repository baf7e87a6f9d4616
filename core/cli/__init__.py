"""The command line: the window's analyses without a screen.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments) -> Report`.
It imports numpy and the like inside `run`, so that its help answers at once.
"""

import os
import sys
import traceback
from argparse import Action, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import Any

from core.cli.output import add_output_arguments, check_targets, deliver
from core.errors import UserError
from core.version import VERSION

COMMANDS = {
    "describe": "summarise the columns of a data file",
    "correlate": "correlate two or more columns",
    "fit": "fit a linear or generalised linear model",
    "compare": "put two or more models side by side",
    "report": "run every analysis of a saved project",
    "score": "predict with a frozen model, and look for drift",
    "data": "write the prepared data to CSV, Excel, Parquet, SPSS or Stata",
    "script": "write a script that reproduces an analysis of a project",
}

_MISTAKE = 1
_FAULT = 70  # EX_SOFTWARE
_INTERRUPTED = 130  # as a shell reports SIGINT
_PIPE_CLOSED = 141  # and SIGPIPE


def main(argv: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = _parser(argv).parse_args(argv)
        check_targets(arguments)
        deliver(arguments.run(arguments), arguments)
    except SystemExit as stop:  # argparse has printed help, the version or a wrong flag
        return int(stop.code or 0)
    except UserError as error:
        return _failed(error.message, _MISTAKE)
    except MemoryError:
        return _failed("There is not enough memory for this.", _MISTAKE)
    except KeyboardInterrupt:
        return _failed("Interrupted.", _INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return _PIPE_CLOSED
    except Exception:
        apology = "Something went wrong inside Fitbench. Please report it with these details."
        return _failed(f"{apology}\n{traceback.format_exc().rstrip()}", _FAULT)
    return 0


def _failed(message: str, status: int) -> int:
    print(f"fitbench: {message}", file=sys.stderr)
    return status


class _BriefUsage(RawDescriptionHelpFormatter):
    """A wrong flag should not bury its message under a screenful of the right ones."""

    def add_usage(self, usage: str | None, actions: Iterable[Action], *_: Any, **__: Any) -> None:
        super().add_usage(usage, [action for action in actions if not action.option_strings], [])


def _parser(argv: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="fitbench",
        usage="fitbench [FILE]\n       fitbench COMMAND ...",
        description="A workbench for correlation, regression and generalised linear models.\n"
        "Without a command it opens its window, on a data file or a project if one is named.",
        epilog="`fitbench COMMAND --help` lists the options of a command.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"fitbench {VERSION}")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", prog="fitbench", required=True
    )
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose.capitalize()}.", formatter_class=_BriefUsage
        )
        if name in argv[:1]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            add_output_arguments(command)
            command.set_defaults(run=module.run)
    return parser
