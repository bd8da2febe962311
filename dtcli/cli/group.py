"""The `dtree` command: finds the subcommand, and turns errors into messages and exit codes."""

import importlib
import io
import os
import sys
from typing import Any

import click

import dtcli
from dtcli.cli.console import discard, tell
from dtcli.cli.dashes import refuse_misread_words
from dtcli.errors import DtreeError, SettingsError
from dtcli.render.text import printable
from dtcli.version import kernels_are_compiled

TASKS = {  # each command with the first line of its help, so that listing them imports none
    "Learn and use a model": {
        "train": "Learn a tree from DATA, and print it with its fit.",
        "show": "Print, draw or export the model saved in MODEL.",
        "predict": "Print MODEL's prediction for each row of DATA.",
        "prune": "Prune the tree in MODEL, and compare before and after.",
    },
    "Test and choose": {
        "eval": "Measure how well a model predicts rows it has not seen.",
        "compare": "Test algorithms or settings side by side, on the same folds.",
        "tune": "Search for the settings that suit DATA.",
        "plot": "Draw learning curves, ROC curves, decision boundaries and more.",
        "report": "Write one document about a model and how well it predicts.",
    },
    "Study and teach": {
        "explain": "Show the calculation that chooses the test at a node.",
        "explore": "Grow and prune a tree by hand, in a browser.",
        "exercise": "Make a table, questions and a worked key for each student.",
        "check": "Mark trees that were worked out by hand.",
    },
    "Prepare data": {
        "datasets": "List the sample data sets, or save or print the one called NAME.",
        "describe": "Show how DATA is read: types, missing values, ranges and classes.",
        "convert": "Copy a table to another format, or sample or discretise it.",
        "split": "Divide the rows of DATA between two files.",
    },
}
COMMANDS = {name: summary for commands in TASKS.values() for name, summary in commands.items()}
INTERRUPTED = 130  # what shells report for Ctrl-C


class Commands(click.Group):
    """Imports only the command that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"dtcli.cli.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":
            if not args[1:] or args[1] == "help" or args[1].startswith("-"):
                click.echo(ctx.get_help())
                ctx.exit()
            args = [args[1], "--help-all" if "--help-all" in args else "--help"]
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            likely = "train" if os.path.isfile(args[0]) else "".join(get_close_matches(args[0], COMMANDS, 1))
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean dtree {likely}?" if likely else ""))
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            from dtcli.cli.command import Command

            own = click.Context(command, ctx, name)
            if isinstance(command, Command):
                command.expect(own, rest)
            refuse_misread_words(own, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except SettingsError as error:
            raise click.UsageError(_message(error)) from error
        except DtreeError as error:
            raise click.ClickException(_message(error)) from error
        except BrokenPipeError:  # the reader has all that it wants
            discard(sys.stdout)
        except OSError as error:  # such as a full disk behind standard output
            discard(sys.stdout)
            raise click.ClickException(_message(error)) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Try fewer rows or columns, or --jobs 1.") from error
        except KeyboardInterrupt:
            tell("Interrupted.")
            ctx.exit(INTERRUPTED)


def _message(error: Exception) -> str:
    return "\n".join(map(printable, str(error).split("\n")))


def _kernels() -> str:
    return (
        "compiled kernels"
        if kernels_are_compiled()
        else "interpreted kernels; for speed, see docs/install.md"
    )


@click.group(
    "dtree",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="For one command: dtree COMMAND --help, or --help-all for every option.",
)
@click.version_option(
    f"{dtcli.__version__} ({_kernels()})",
    message="dtree %(version)s",
    help="Show the version, and whether the kernels are compiled.",
)
def main() -> None:
    """Learn, show, prune and evaluate decision trees.

    \b
    To start:
      dtree datasets weather -o weather.arff
      dtree train weather.arff
    """
