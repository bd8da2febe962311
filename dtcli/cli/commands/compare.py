import os
from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli import shell
from dtcli.api.arguments import COMPARE, IMAGE_FORMATS, NO_PLOT, TABLE_FORMATS, VARY_FORMATS, column_options
from dtcli.cli.command import Command, every, format_option
from dtcli.cli.dashes import refuse_misread_words
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import report_format, report_option, send
from dtcli.cli.progress import progress
from dtcli.errors import SettingsError
from dtcli.runtime.suffixes import FORMATS, suffix_of

COMMON = "--with --pruning --vary --metric --folds --repeats --test --class -o"
MORE = """
    \b
    More examples:
      dtree compare credit.arff --pruning --metric log-loss
      dtree compare train.arff --test test.arff --with= --with "--ignore age"

    Learning options outside --with apply to every setting that has a use for them.
"""


class Compare(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """PowerShell may pass min-leaf=1,2,5 as three words, of which two would be taken for files."""
        words: list[str] = []
        in_list = False
        for word in args:
            if in_list and not word.startswith("-") and not _names_file(word):
                words[-1] += f",{word}"
            else:
                in_list = (words[-1:] == ["--vary"] or word.startswith("--vary=")) and "," not in word
                words.append(word)
        return super().parse_args(ctx, words)


def _names_file(word: str) -> bool:
    return os.path.exists(word) or suffix_of(Path(word)) in FORMATS


@click.command("compare", cls=Compare, own=COMPARE, learns=every, common=COMMON, more=MORE)
@click.argument("data", type=FILE, nargs=-1, required=True)
@report_option(VARY_FORMATS)
@format_option(VARY_FORMATS)
def command(data: tuple[Path, ...], output: Path | None, form: str | None, **options: Any) -> None:
    """Test algorithms or settings side by side, on the same folds.

    With no --with, it compares the algorithms. Each is set against the first by a significance test.
    --with= stands for the defaults. --vary gives the training error, held-out error and size for each value,
    as a table or a plot.

    \b
    Examples:
      dtree compare iris.arff vote.arff
      dtree compare credit.arff --with= --with "-C 0.1" --with "--binary -M 5"
      dtree compare credit.arff --vary "min-leaf=1,2,5,10" -o min-leaf.png
    """
    named = _parse_settings(options.pop("settings", ()))
    outlines = [it.get("outline") for it in named.values()]
    outlines += [
        file for name, files in options.get("vary", ()) if name in ("from", "outline") for file in files
    ]
    form = report_format(output, VARY_FORMATS, form, *data, options.get("test"), *outlines)
    if form not in TABLE_FORMATS and ("vary" not in options or len(data) > 1):
        raise SettingsError(NO_PLOT)
    if form in IMAGE_FORMATS and output is None:
        raise SettingsError(f"A {form.upper()} needs a file. Name one with -o.")
    with progress():
        result = dtcli.comparison(data, named, **options)
    send(result, form, output)


def _parse_settings(texts: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    columns = [*column_options().values()]
    parser = Command("--with", own=columns, learns=every, reads=False, add_help_option=False)
    settings: dict[str, dict[str, Any]] = {}
    for text in texts:
        name = text.strip() or "the defaults"
        try:
            if name in settings:
                raise SettingsError("it is given twice.")
            if (words := shell.split(text)) and not words[0].startswith("-"):
                raise SettingsError('a setting is made of options, as in --with "--algorithm id3".')
            refuse_misread_words(click.Context(parser), words)
            settings[name] = parser.keywords(parser.make_context("--with", words))
        except (ValueError, SettingsError, click.UsageError) as error:
            reason = error.format_message() if isinstance(error, click.UsageError) else error
            raise SettingsError(f'--with "{text}": {reason}') from error
    return settings
