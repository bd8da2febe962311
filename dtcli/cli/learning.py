"""The options that decide which tree is learnt, in dtree's spelling and in Weka's."""

import functools
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from dtcli.errors import SettingsError

if TYPE_CHECKING:
    from dtcli.learn.settings import Settings

Command = Callable[..., None]


class Flag(NamedTuple):
    """An option that sets one field of Settings: to what the user types, or else to a fixed `value`."""

    spellings: str
    field: str
    help: str
    type: Any = None
    value: Any = None
    metavar: str | None = None
    pruners: Collection[str] = ()  # if any: the only pruning methods that it goes with

    @property
    def parameter(self) -> str:
        return "flag_" + self.spellings.split()[0].strip("-").replace("-", "_").lower()


FLAGS = [
    Flag(
        "--prune",
        "prune",
        "By estimated errors (ebp, the default), by the errors on held-out rows (rep), or not at all.",
        click.Choice(["ebp", "rep", "none"]),
    ),
    Flag("-U", "prune", "The same as --prune none.", value="none"),
    Flag("-R", "prune", "The same as --prune rep.", value="rep"),
    Flag(
        "--confidence -C",
        "confidence",
        "Lower prunes more. Above 0, at most 0.5.  [default: 0.25]",
        float,
        metavar="CF",
        pruners=["ebp"],
    ),
    Flag(
        "--min-leaf -M",
        "min_leaf",
        "A test needs two branches of at least N rows.  [default: 2]",
        float,
        metavar="N",
    ),
    Flag("--binary -B", "nominal_splits", "Test one nominal value against the rest.", value="binary"),
    Flag(
        "--prune-folds -N",
        "prune_folds",
        "With --prune rep, hold out one row in N.  [default: 3]",
        int,
        metavar="N",
        pruners=["rep"],
    ),
    # Weka takes -S with -R too, though reduced-error pruning never raises.
    Flag(
        "--no-raising -S",
        "raising",
        "Never replace a test by its largest branch.",
        value=False,
        pruners=["ebp", "rep"],
    ),
    Flag("--no-collapse -O", "collapse", "Keep tests that mend no training error.", value=False),
    Flag(
        "--no-mdl-correction -J",
        "mdl_correction",
        "Don't charge a numeric test for its choice of cuts.",
        value=False,
    ),
    Flag(
        "--midpoints -doNotMakeSplitPointActualValue",
        "midpoints",
        "Put thresholds halfway between values.",
        value=True,
    ),
    Flag("--laplace -A", "laplace", "Add 1 to each class count when predicting.", value=True),
    Flag("--seed -s", "seed", "Decides the folds and the split.  [default: 1]", int, metavar="N"),
]


class Choices(NamedTuple):
    """The learning options that the user gave, and no others."""

    given: list[tuple[Flag, Any]]

    def settings(self, base: "Settings | None" = None) -> "Settings":
        """`base`, or the defaults, with the user's choices in place."""
        from dataclasses import replace

        from dtcli.learn.settings import Settings

        chosen: dict[str, tuple[Flag, Any]] = {}
        for flag, value in self.given:
            earlier = chosen.setdefault(flag.field, (flag, value))
            if earlier[1] is not value and earlier[1] != value:  # NaN differs from itself
                raise SettingsError(
                    f"{_said(*earlier)} and {_said(flag, value)} contradict each other. Give one."
                )
        settings = replace(base or Settings(), **{field: value for field, (_, value) in chosen.items()})
        for flag, _ in self.given:
            if flag.pruners and settings.prune not in flag.pruners:
                raise SettingsError(
                    f"{spelt(flag)} is for {next(iter(flag.pruners))} pruning, but the pruning here is "
                    f"{settings.prune}. Leave it out, or change the pruning."
                )
        return settings


def spelt(flag: Flag) -> str:
    first, *others = flag.spellings.split()
    return f"{first} ({others[0]})" if others else first


def _said(flag: Flag, value: Any) -> str:
    if flag.value is None:
        return f"{spelt(flag)} {value}"
    return spelt(flag) if flag.spellings.startswith("--") else f"{spelt(flag)} (--{flag.field} {value})"


def learning_options(*fields: str) -> Callable[[Command], Command]:
    """Adds the options for `fields` of Settings (by default, all) and --jobs; passes `learning: Choices`."""
    flags = [flag for flag in FLAGS if not fields or flag.field in fields]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(jobs: int | None, **options: Any) -> None:
            from dtcli import threads

            typed = [(flag, options.pop(flag.parameter)) for flag in flags]
            given = [(flag, value) for flag, values in typed for value in values]
            with threads.limit(jobs):
                command(learning=Choices(given), **options)

        decorated: Command = gather
        for option in reversed([*map(_option, flags), _JOBS, *([] if fields else _IDLE)]):
            decorated = option(decorated)
        return decorated

    return decorate


def _option(flag: Flag) -> Callable[[Command], Command]:
    """Every use is kept, so that `-C 0.1 -C 0.3` is seen to contradict itself."""
    names = *flag.spellings.split(), flag.parameter
    if flag.value is None:
        return click.option(*names, type=flag.type, metavar=flag.metavar, multiple=True, help=flag.help)
    return click.option(*names, is_flag=True, callback=lambda _c, _o, on: [flag.value] * on, help=flag.help)


_JOBS = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Use N threads.  [default: all cores]"
)
_IDLE = [  # J48 takes these, and they change no result
    click.option("-Q", type=int, hidden=True, expose_value=False),
    click.option("-L", is_flag=True, hidden=True, expose_value=False),
]
