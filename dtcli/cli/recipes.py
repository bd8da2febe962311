"""From options to settings or a search for them, and from settings back to options."""

import shlex
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.cli.flags import SECTIONS
from dtcli.cli.learning import Choices, read_training
from dtcli.data.options import ReadOptions

if TYPE_CHECKING:
    from dtcli.data.table import Table
    from dtcli.learn.candidates import Changes
    from dtcli.learn.search import Recipe, Search

FLAGS = [flag for group in SECTIONS.values() for flag in group]
_READING = {"class_column": "--class", "types": "--type", "ordinals": "--ordinal"}


def beneath(learning: Choices, changes: "Changes") -> Choices:
    """The user's choices, and `changes` for the fields that they left alone."""
    given = {flag.field for flag, _ in learning.given}
    added = [
        (flag, changes[flag.field]) for flag in FLAGS if flag.type and flag.field in changes.keys() - given
    ]
    return Choices(added + learning.given)


def search_of(learning: Choices) -> "Search":
    from dtcli.learn.search import Search

    settings = learning.settings()
    return Search(
        {it.field: getattr(settings, it.field) for it, _ in learning.given if it.field != "seed"},
        settings.seed,
    )


def recipe_of(learning: Choices, tune: bool) -> "Recipe":
    return search_of(learning) if tune else learning.settings()


def read_for(source: Path, reading: ReadOptions, recipe: "Recipe | None") -> "Table":
    """Where the algorithm is left open, the class may be a number."""
    from dtcli.data.read import read_table
    from dtcli.feedback import note
    from dtcli.learn.search import Search
    from dtcli.learn.settings import Settings

    if isinstance(recipe, Search):
        recipe = Settings.preset(recipe.fixed["algorithm"]) if "algorithm" in recipe.fixed else None
    if recipe:
        return read_training(source, reading, recipe)
    table = read_table(source, replace(reading, numeric_class=True))
    if table.schema.regression:
        from dtcli.data.messages import type_option

        name = table.schema.target.name
        note(
            f"The class {name!r} is a number, so these are regression trees "
            f"({type_option(name, 'nominal')} makes it labels)."
        )
    return table


def seeds_of(seed: int, repeats: int) -> str:
    return f"seed {seed}" if repeats == 1 else f"{repeats} repeats, seeds {seed} to {seed + repeats - 1}"


def train_command(source: Path, reading: ReadOptions, changes: "Changes") -> str:
    data = f"./{source}" if str(source).startswith("-") and str(source) != "-" else str(source)
    return shlex.join(["dtree", "train", data, *_reading_words(reading), *learning_words(changes)])


def learning_words(changes: "Changes") -> Iterator[str]:
    for name, value in changes.items():
        flag = next(it for it in FLAGS if it.field == name)
        on, _, off = flag.spellings.split()[0].partition("/")
        if not flag.type:
            yield off if off and not value else on
        elif name == "cost_matrix":
            yield from (on, "; ".join(" ".join(map(_word, row)) for row in value))
        else:
            for part in value if flag.adds else [value]:
                yield from (on, _word(part))


def _reading_words(reading: ReadOptions) -> Iterator[str]:
    for field in fields(reading):
        value, option = (
            getattr(reading, field.name),
            _READING.get(field.name, "--" + field.name.replace("_", "-")),
        )
        if value == field.default:
            continue
        if isinstance(value, bool):
            yield option if value else option.replace("--", "--no-")
            continue
        for part in value if isinstance(value, tuple) else [value]:
            yield from (option, "tab" if (field.name, part) == ("delimiter", "\t") else _word(part))


def _word(value: Any) -> str:
    """A value as it is typed. A pair is NAME=VALUE, where the value may be a list."""
    if isinstance(value, tuple):
        name, given = value
        return f"{name}={','.join(given) if isinstance(given, tuple) else _word(given)}"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
