"""A command's two pages of help: --help fits a screen, and --help-all has the rest too."""

import inspect
from collections.abc import Iterable
from typing import Any

import click

from dtcli.api.arguments import OWN

Entry = tuple[str, str]  # an option's spellings, and what it does


class HelpedCommand(click.Command):
    """`common` names the options that --help lists, if not all. `more` is text for --help-all alone."""

    def __init__(self, *args: Any, common: str = "", more: str = "", **rest: Any) -> None:
        self.common, self.more = common.split(), inspect.cleandoc(more)
        super().__init__(*args, **rest)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *([_HELP_ALL] if self.add_help_option else [])]

    def headings(self, ctx: click.Context) -> dict[click.Option, str]:
        """Of the options that are listed apart from the command's own."""
        return {}

    def sections(self, ctx: click.Context) -> dict[str, list[Entry]]:
        """Every option, by heading."""
        headings = self.headings(ctx)
        sections: dict[str, list[Entry]] = {OWN: []}
        for option, entry in self._entries(ctx).items():
            sections.setdefault(headings.get(option, OWN), []).append(entry)
        return sections

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        entries = self._entries(ctx)
        by_flag = {flag: entry for option, entry in entries.items() for flag in option.opts}
        common = [by_flag[flag] for flag in self.common]
        write_options(formatter, OWN, common or entries.values())
        if common:
            formatter.write_paragraph()
            formatter.write_text(f"For all the options: dtree {self.name} --help-all")

    def full_help(self, ctx: click.Context, sections: dict[str, list[Entry]]) -> str:
        formatter = ctx.make_formatter()
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        if self.more:
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(self.more)
        for heading, entries in sections.items():
            write_options(formatter, heading, entries)
        return formatter.getvalue().rstrip("\n")

    def _entries(self, ctx: click.Context) -> dict[click.Option, Entry]:
        options = [it for it in self.get_params(ctx) if isinstance(it, click.Option)]
        return {it: entry for it in options if (entry := it.get_help_record(ctx))}


def write_options(formatter: click.HelpFormatter, heading: str, entries: Iterable[Entry]) -> None:
    with formatter.section(heading):
        formatter.write_dl([*entries], col_max=24)


def _print_full_help(ctx: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing and isinstance(command := ctx.command, HelpedCommand):
        click.echo(command.full_help(ctx, command.sections(ctx)))
        ctx.exit()


_HELP_ALL = click.Option(
    ["--help-all"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_full_help,
    help="Show the help with every option, and exit.",
)
