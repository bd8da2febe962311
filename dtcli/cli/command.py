"""A command whose flags come from declared options."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from dtcli.api.arguments import DATA_FORMATS, learning_options, reading_options
from dtcli.api.files import check_output
from dtcli.api.wording import by_command
from dtcli.cli.console import tell
from dtcli.cli.dashes import ADVICE
from dtcli.cli.flags import FILE, Flag, among, close_flags, flags_of, take_keywords
from dtcli.cli.help import HelpedCommand
from dtcli.errors import SettingsError
from dtcli.options.table import SECTIONS, Option
from dtcli.options.values import either
from dtcli.runtime.feedback import notes_to
from dtcli.runtime.suffixes import suffix_of
from dtcli.runtime.threads import setting

BASICS = "--class --algorithm --prune --max-depth --min-leaf"  # what most people need to learn a tree
_NO_LEARNING_FLAG = "dtcli.no_learning_flag"  # in a context's `meta`: none was typed
_WEKAS_UNUSED = [  # J48 takes these, and they change no result
    click.Option(["-Q"], type=int, hidden=True, expose_value=False),
    click.Option(["-L"], is_flag=True, hidden=True, expose_value=False),
]


class Command(HelpedCommand):
    """It gets the options that were given, as the API's keywords.

    Besides its `own` it takes those for reading, and those for learning whose names `learns` accepts.
    They are listed as it runs, since a learner may be registered at any time.
    """

    def __init__(
        self, *args: Any, own: Sequence[Option] = (), learns: Any = None, reads: bool = True, **rest: Any
    ) -> None:
        self.own, self.learns, self.reads = own, learns, reads
        super().__init__(*args, **rest)

    def expect(self, ctx: click.Context, args: list[str]) -> None:
        """If the other flags explain every word, the learners needn't be loaded for theirs."""
        ctx.meta[_NO_LEARNING_FLAG] = True
        others = {flag for it in self.get_params(ctx) if not it.is_eager for flag in it.opts}  # not --help
        ctx.meta[_NO_LEARNING_FLAG] = all(it in others or it == "-" or it[:1] != "-" for it in args)

    def flags(self, ctx: click.Context) -> dict[click.Option, Flag]:
        learns = self.learns and not ctx.meta.get(_NO_LEARNING_FLAG)
        learning = [it for it in learning_options().values() if self.learns(it.name)] if learns else []
        reading = reading_options().values() if self.reads else ()
        return _flags((*sorted(learning, key=_place_in_help), *self.own, *reading))

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.flags(ctx), *(_WEKAS_UNUSED if self.learns else []), *super().get_params(ctx)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            flags = [flag for it in self.get_params(ctx) for flag in it.opts + it.secondary_opts]
            close = [*map(repr, close_flags(error.option_name, flags))]
            advice = f" Did you mean {either(close)}?" if close else ""
            if error.option_name in ADVICE:
                advice = f" {ADVICE[error.option_name]}"
            raise click.UsageError(error.message + advice, ctx) from None

    def keywords(self, ctx: click.Context) -> dict[str, Any]:
        parameters = dict(ctx.params)
        return take_keywords(self.flags(ctx).values(), parameters) | parameters

    def invoke(self, ctx: click.Context) -> Any:
        # From deep in a chain of imports, numpy's calls keep crossing the end of a block of Python's stack,
        # which is then mapped and freed each time: up to 15 ms.
        import numpy  # noqa: F401

        ctx.params = self.keywords(ctx)
        if outline := ctx.params.get("outline"):  # an input of every command that learns
            for name in "output", "weka_output", "predictions":
                check_output(ctx.params.get(name), Path(outline))
        with setting(by_command, True), notes_to(lambda text: tell(f"Note: {text}")):
            return super().invoke(ctx)

    def headings(self, ctx: click.Context) -> dict[click.Option, str]:
        return {it: flag.option.section for it, flag in self.flags(ctx).items()}


@functools.cache
def _flags(options: tuple[Option, ...]) -> dict[click.Option, Flag]:
    return {flag.for_click(): flag for flag in flags_of(options)}


def _place_in_help(option: Option) -> tuple[int, int]:
    sections, common = [*SECTIONS, option.section], [*BASICS.split(), option.flag]
    return sections.index(option.section), common.index(option.flag)


def every(_name: str) -> bool:
    return True


def format_option(formats: Sequence[str], usual: str | None = None) -> Callable[[Any], Any]:
    """Passes `form`, which is None unless it is given. `usual` tells the help what is done then."""
    help = f"{either(formats)}.  [default: {usual or formats[0]}]"
    return click.option("--format", "form", type=among(*formats), metavar="FORMAT", help=help)


weka_data_option = click.option("-t", "weka_data", type=FILE, metavar="DATA", help="Weka's way to give DATA.")


def data_argument(command: Any) -> Any:
    """Passes `data` and `weka_data`, for `one_of`."""
    return click.argument("data", type=FILE, required=False, metavar="DATA")(weka_data_option(command))


def one_of(*paths: Path | None) -> Path:
    """DATA, in whichever of its spellings it came."""
    given = [path for path in paths if path]
    if not given:
        raise click.UsageError("Missing argument 'DATA'. Name a file, or - for standard input.")
    if len(given) > 1:
        raise SettingsError(f"DATA is given twice, as {given[0]} and as {given[1]}. Give one.")
    return given[0]


def without_model(files: Sequence[Path], options: dict[str, Any]) -> Sequence[Path]:
    """Of MODEL DATA, the model goes into the `options`."""
    if len(files) != 2 or "model" in options:
        return files
    if suffix_of(files[0]).removeprefix(".") in DATA_FORMATS:
        raise SettingsError(f"{files[0]} is no saved model. To train on it, give the other file with --test.")
    options["model"] = files[0]
    return files[1:]
