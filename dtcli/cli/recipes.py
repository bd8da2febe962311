"""From options to settings or a search for them, and from settings back to options.

Loads the library, so import it late.
"""

import shlex
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from dtcli.cli.flags import SECTIONS
from dtcli.cli.learning import Choices
from dtcli.data.options import ReadOptions
from dtcli.learn.candidates import Changes
from dtcli.learn.search import Recipe, Search

FLAGS = [flag for group in SECTIONS.values() for flag in group]
_READING = {"class_column": "--class", "types": "--type", "ordinals": "--ordinal"}


def beneath(learning: Choices, changes: Changes) -> Choices:
    """The user's choices, and `changes` for the fields that they left alone."""
    given = {flag.field for flag, _ in learning.given}
    added = [
        (flag, changes[flag.field]) for flag in FLAGS if flag.type and flag.field in changes.keys() - given
    ]
    return Choices(added + learning.given)


def search_of(learning: Choices) -> Search:
    settings = learning.settings()
    return Search(
        {it.field: getattr(settings, it.field) for it, _ in learning.given if it.field != "seed"},
        settings.seed,
    )


def recipe_of(learning: Choices, tune: bool) -> Recipe:
    return search_of(learning) if tune else learning.settings()


def train_command(source: Path, reading: ReadOptions, changes: Changes) -> str:
    data = f"./{source}" if str(source).startswith("-") and str(source) != "-" else str(source)
    return shlex.join(["dtree", "train", data, *_reading_words(reading), *_learning_words(changes)])


def setting_name(changes: Changes, fixed: Changes) -> str:
    """The options that a search set, with commas between for the line to break at."""
    searched = [{name: value} for name, value in changes.items() if name not in (*fixed, "seed")]
    return ", ".join(" ".join(_learning_words(it)).removeprefix("--") for it in searched) or "the defaults"


def _learning_words(changes: Changes) -> Iterator[str]:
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
