"""The `daifugo` command. Each subcommand is a thin call of the function of the same name."""

import gc
import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import (
    advise,
    balance,
    compare,
    explain,
    export,
    join,
    moves,
    play,
    positions,
    replay,
    report,
    review,
    rules,
    serve,
    simulate,
    strategies,
    sweep,
    tournament,
    train,
    tune,
    verify,
)
from daifugo_sim.cli.watchdog import exit_on_second_interrupt
from daifugo_sim.loading.places import LOADED
from daifugo_sim.notation.commands import HOW_TO_NAME_A_BOT, printable, typed_words

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

_GROUPS = {
    "Measure strategies and rules": (simulate, compare, tournament, sweep, balance),
    "Find mistakes, and get stronger": (explain, review, advise, tune, train),
    "Work with results": (report, export, replay, verify),
    "Play": (play, join, serve),
    "Look up": (rules, strategies, moves, positions),
}


class _Commands(click.Group):
    """The group of subcommands, whose help lists them by what they are for."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, modules in _GROUPS.items():
            commands = [module.command for module in modules]
            with formatter.section(heading):
                formatter.write_dl(
                    [(each.name.ljust(width), each.get_short_help_str(64)) for each in commands]
                )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ds.__version__, prog_name="daifugo-sim")
def daifugo() -> None:
    """Play millions of matches of Daifugo, and get answers with error bars.

    A strategy is a built-in's name, path/to/file.py:function or package.module:function, with any
    parameters after it: tips,eights=off. "bot=COMMAND" is a program in any language, and under
    --rule uecda, program=COMMAND is a contest client.

    The manual is in the folder docs of the source.
    """


for _modules in _GROUPS.values():
    for _module in _modules:
        daifugo.add_command(_module.command)


def _as_text(message: str) -> str:
    """A message made safe for a terminal, since it may quote a user's names and files."""
    return "\n".join(map(printable, message.split("\n")))


class _Notices(logging.Handler):
    """Writes to standard error as it is now, which a progress bar may have taken over."""

    def emit(self, record: logging.LogRecord) -> None:
        print(_as_text(record.getMessage()), file=sys.stderr, flush=True)


def _fail(message: object, status: int) -> int:
    click.echo(_as_text(f"Error: {message}"), err=True)
    return status


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    typed_words[:] = sys.argv[1:] if arguments is None else arguments
    try:
        return int(daifugo.main(arguments, "daifugo", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        message = error.format_message()
        if "extra argument" in message and any(word.startswith("bot=") for word in typed_words):
            message += f". {HOW_TO_NAME_A_BOT}"
        return _fail(message, BAD_INPUT)
    except ds.InputError as error:
        return _fail(error, BAD_INPUT)
    except ds.RunError as error:
        return _fail(error, FAILED)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except OSError as error:
        return _fail(error, FAILED)
    except MemoryError:
        return _fail("There is not enough memory for this.", FAILED)
    finally:
        typed_words.clear()


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    logging.getLogger("daifugo_sim").warning("Warning: %s", message)


def main() -> None:
    """The console script."""
    logging.getLogger("daifugo_sim").addHandler(_Notices())
    logging.getLogger("daifugo_sim").propagate = False
    warnings.showwarning = _show_warning
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop is a Ctrl-C
    exit_on_second_interrupt(INTERRUPTED)
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    status = run()
    if status == INTERRUPTED:  # a normal exit would wait for a strategy that never returns
        sys.stderr.flush()
        os._exit(status)
    if not LOADED:  # a user's code may leave a file for the collector to close
        gc.freeze()  # Python's last collections would take a tenth of a short command's time
    sys.exit(status)
