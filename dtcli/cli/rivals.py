"""The settings that `compare` tests side by side. Loads the library, so import it late."""

import shlex

import click

from dtcli.cli.dashes import refuse_misread_words
from dtcli.cli.learning import Choices, learning_options, spelt
from dtcli.cli.recipes import beneath, recipe_of
from dtcli.errors import SettingsError
from dtcli.feedback import note
from dtcli.learn.candidates import Changes, default_algorithm, presets, pruning_methods
from dtcli.learn.search import Recipe

Rivals = dict[str, tuple[Choices, bool]]  # by name: the options, and whether to tune


def parse_rivals(texts: tuple[str, ...]) -> Rivals:
    rivals: Rivals = {}

    @click.command("--with", add_help_option=False)
    @click.option("--tune", is_flag=True)
    @learning_options()
    def parser(tune: bool, learning: Choices) -> None:
        if any(flag.field == "seed" for flag, _ in learning.given):
            raise SettingsError("all settings share the folds, so give --seed outside --with.")
        rivals[name] = learning, tune

    for text in texts:
        name = text.strip() or "the defaults"
        try:
            if name in rivals:
                raise SettingsError("it is given twice.")
            words = shlex.split(text)
            refuse_misread_words(click.Context(parser), words)
            parser.invoke(parser.make_context("--with", words))
        except (ValueError, SettingsError, click.UsageError) as error:
            reason = error.format_message() if isinstance(error, click.UsageError) else error
            raise SettingsError(f'--with "{text}": {reason}') from error
    return rivals


def recipes_of(rivals: Rivals, pruning: bool, shared: Choices, regression: bool) -> dict[str, Recipe]:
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


def _joined(shared: Choices, own: Choices, defaults: Changes) -> Choices:
    """A setting's own options, and those of the shared ones that it leaves open and has a use for."""
    taken = {flag.field for flag, _ in own.given}
    offered = [it for it in shared.given if it[0].field not in taken]
    plain = beneath(Choices([it for it in offered + own.given if not it[0].needs]), defaults).settings()
    usable = [(flag, value) for flag, value in offered if not flag.needs or flag.needs.met(plain)]
    return beneath(Choices(usable + own.given), defaults)
