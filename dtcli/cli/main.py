"""The `dtree` command: finds the subcommand, and turns errors into messages and exit codes."""

import importlib
from typing import Any

import click

from dtcli.errors import DtreeError, SettingsError

COMMANDS = ["train", "show", "predict", "prune", "eval", "datasets"]


class Commands(click.Group):
    """Imports only the command that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"dtcli.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise click.UsageError(str(error)) from error
        except DtreeError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
def main() -> None:
    """Learn, show, prune and evaluate decision trees."""
