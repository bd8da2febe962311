import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.dashes import refuse_misread_words
from dtcli.cli.learning import Choices, learning_options, spelt
from dtcli.cli.paths import FILE, refuse_shared_input
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options
from dtcli.cli.recipes import beneath, read_for, recipe_of, seeds_of
from dtcli.cli.resources import cluster_option
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import format_option
from dtcli.errors import SettingsError

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.learn.candidates import Changes
    from dtcli.learn.search import Recipe

Rivals = dict[str, tuple[Choices, bool]]  # by name: the options, and whether to tune


@click.command("compare", cls=SectionedCommand)
@click.argument("data", type=FILE, nargs=-1, required=True)
@click.option(
    "--with",
    "texts",
    multiple=True,
    metavar='"OPTIONS"',
    help="A setting: learning options, or --tune. Give several.",
)
@click.option("--pruning", is_flag=True, help="Compare all the pruning methods.")
@click.option(
    "--folds", "-x", type=click.IntRange(min=2), default=10, show_default=True, metavar="N", help="Folds."
)
@click.option(
    "--repeats",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="Draws of the folds.",
)
@format_option("table", "json")
@learning_options()
@cluster_option
@reading_options
def command(
    data: tuple[Path, ...],
    texts: tuple[str, ...],
    pruning: bool,
    folds: int,
    repeats: int,
    form: str,
    cluster: str | None,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Test settings side by side, on the same folds.

    Each is set against the first by the corrected resampled t-test. With no --with, compares the algorithms.
    Learning options outside --with apply to every setting that has a use for them.

    \b
    Examples:
      dtree compare iris.arff vote.arff
      dtree compare credit.arff --with "" --with "-C 0.1" --with "--binary -M 5"
      dtree compare credit.arff --pruning
    """
    from dtcli.cluster.current import on_cluster
    from dtcli.data.stream import name_of
    from dtcli.evaluate.comparison import compare, is_regression

    if texts and pruning:
        raise click.UsageError("--with and --pruning both say what to compare. Give one.")
    refuse_shared_input(*data)
    rivals = _rivals(texts)
    with on_cluster(cluster), progress():
        tables = [(name_of(source), read_for(source, reading, None)) for source in data]
        recipes = _recipes(rivals, pruning, learning, is_regression(tables))
        comparison = compare(tables, recipes, folds, repeats, next(iter(recipes.values())).seed)
    if form == "json":
        write_json(comparison.to_json())
    else:
        from dtcli.render.choosing import comparison_lines

        title = f"{folds}-fold cross-validation ({seeds_of(comparison.seed, repeats)})"
        write(comparison_lines(comparison, title, screen()))


def _rivals(texts: tuple[str, ...]) -> Rivals:
    rivals: Rivals = {}

    @click.command("--with", add_help_option=False)
    @click.option("--tune", is_flag=True)
    @learning_options()
    def parser(tune: bool, learning: Choices) -> None:
        if any(flag.field == "seed" for flag, _ in learning.given):
            raise ValueError("all settings share the folds, so give --seed outside --with.")
        rivals[name] = learning, tune

    for text in texts:
        name = text.strip() or "the defaults"
        try:
            if name in rivals:
                raise ValueError("it is given twice.")
            words = shlex.split(text)
            refuse_misread_words(click.Context(parser), words)
            parser.invoke(parser.make_context("--with", words))
        except (ValueError, click.UsageError) as error:
            reason = error.format_message() if isinstance(error, click.UsageError) else error
            raise SettingsError(f'--with "{text}": {reason}') from error
    return rivals


def _recipes(rivals: Rivals, pruning: bool, shared: Choices, regression: bool) -> "dict[str, Recipe]":
    from dtcli.feedback import note
    from dtcli.learn.candidates import default_algorithm, presets, pruning_methods

    if not (chosen := bool(rivals)):
        field, instead = ("prune", "--pruning") if pruning else ("algorithm", "With no --with, compare")
        if any(flag.field == field for flag, _ in shared.given):
            raise SettingsError(
                f"{instead} tries each --{field} itself. To test your own choice, put it in --with."
            )
        line_up = pruning_methods(regression) if pruning else presets(regression)
        rivals = {name: (beneath(Choices([]), changes), False) for name, changes in line_up.items()}
    recipes, idle = {}, list(shared.given)
    for name, (own, tune) in rivals.items():
        try:
            choices = _joined(shared, own, default_algorithm(regression))
            recipes[name] = recipe_of(choices, tune)
        except SettingsError as error:
            if chosen or not recipes:
                raise SettingsError(f"With {name}: {error}") from error
            note(f"{name} is left out: {error}")
            continue
        idle = [it for it in idle if it not in choices.given]
    if idle:
        raise SettingsError(f"{spelt(idle[0][0])} would change none of these settings. Leave it out.")
    return recipes


def _joined(shared: Choices, own: Choices, defaults: "Changes") -> Choices:
    """A setting's own options, and those of the shared ones that it leaves open and has a use for."""
    taken = {flag.field for flag, _ in own.given}
    offered = [it for it in shared.given if it[0].field not in taken]
    plain = beneath(Choices([it for it in offered + own.given if not it[0].needs]), defaults).settings()
    usable = [(flag, value) for flag, value in offered if not flag.needs or flag.needs.met(plain)]
    return beneath(Choices(usable + own.given), defaults)
