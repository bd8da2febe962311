"""From the learning options that a user gives to Settings."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from dtcli.cli.flags import HELD_OUT, SECTIONS, Flag, Need
from dtcli.cli.paths import FILE
from dtcli.cli.resources import jobs_option
from dtcli.cli.sections import SharedOption
from dtcli.errors import SettingsError

if TYPE_CHECKING:
    from dtcli.learn.settings import Settings

Command = Callable[..., None]


class Choices(NamedTuple):
    """The learning options that the user gave, and no others."""

    given: list[tuple[Flag, Any]]

    def settings(self, base: "Settings | None" = None) -> "Settings":
        """`base`, or the preset, with the user's choices in place."""
        from dataclasses import replace

        from dtcli.learn.settings import Settings

        changes: dict[str, Any] = {}
        first: dict[str, tuple[Flag, Any]] = {}
        for flag, value in self.given:
            earlier = first.setdefault(flag.field, (flag, value))
            if not flag.adds and earlier[1] is not value and earlier[1] != value:  # NaN differs from itself
                raise SettingsError(
                    f"{_said(*earlier)} and {_said(flag, value)} contradict each other. Give one."
                )
            changes[flag.field] = changes.get(flag.field, ()) + value if flag.adds else value
        settings = replace(base, **changes) if base else Settings.preset(**changes)
        for flag, _ in self.given:
            _require(spelt(flag), flag.needs, settings)
        return settings


def _require(option: str, need: Need | None, settings: "Settings") -> None:
    if need and not need.met(settings):
        raise SettingsError(
            f"{option} is for {need.words}, so it would do nothing here. Leave it out, or change the other "
            "options."
        )


validation_option = click.option(
    "--validation",
    type=FILE,
    cls=SharedOption,
    section="Pruning",
    help="Prune, stop early or choose alpha by these rows, and hold none out.",
)


def check_validation(source: Path | None, settings: "Settings") -> None:
    if source:
        _require("--validation", HELD_OUT, settings)
        if settings.prune_folds:
            raise SettingsError(
                "--validation and --prune-folds (-N) both say which rows to prune by. Give one."
            )


def refuse_training(learning: Choices, others: dict[str, object]) -> None:
    """Beside --model, stop at any learning option, or at any of the `others` that was given."""
    if unused := [*(spelt(flag) for flag, _ in learning.given), *filter(others.get, others)]:
        raise SettingsError(f"{unused[0]} is for training, but --model tests a saved model. Leave it out.")


def spelt(flag: Flag) -> str:
    first, *others = flag.spellings.split()
    return f"{first} ({others[0].strip('/')})" if others else first


def _said(flag: Flag, value: Any) -> str:
    if flag.value is None:
        return f"{spelt(flag)} {value}"
    return spelt(flag) if flag.spellings.startswith("--") else f"{spelt(flag)} (--{flag.field} {value})"


def learning_options(*fields: str) -> Callable[[Command], Command]:
    """Adds the options for `fields` of Settings (by default, all) and --jobs; passes `learning: Choices`."""
    flags = {
        flag: title
        for title, group in SECTIONS.items()
        for flag in group
        if not fields or flag.field in fields
    }

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(jobs: int | None, **options: Any) -> None:
            from dtcli import threads

            given = [(flag, value) for flag in flags for value in options.pop(flag.parameter)]
            with threads.limit(jobs):
                command(learning=Choices(given), **options)

        decorated: Command = gather
        for option in reversed(
            [*map(_option, flags, flags.values()), jobs_option, *([] if fields else _IDLE)]
        ):
            decorated = option(decorated)
        return decorated

    return decorate


def _option(flag: Flag, section: str) -> Callable[[Command], Command]:
    """Gives the list of values asked for, so that `-C 0.1 -C 0.3` is seen to contradict itself."""
    names = [" " + name if name[0] == "/" else name for name in flag.spellings.split()]
    option = functools.partial(
        click.option, *names, flag.parameter, cls=SharedOption, section=section, help=flag.help
    )
    if flag.type:
        return option(type=flag.type, metavar=flag.metavar, multiple=True)
    if flag.value is None:
        return option(default=None, callback=lambda _c, _o, on: [on] * (on is not None))
    return option(is_flag=True, callback=lambda _c, _o, on: [flag.value] * on)


_IDLE = [  # J48 takes these, and they change no result
    click.option("-Q", type=int, hidden=True, expose_value=False),
    click.option("-L", is_flag=True, hidden=True, expose_value=False),
]
