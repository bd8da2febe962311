"""What options take, and how help lists it."""

import re
from collections.abc import Callable, Sequence

import click

from dtcli.errors import SettingsError


def among(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


def either(choices: Sequence[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def at_least(low: int) -> Callable[[click.Context, click.Parameter, int | None], int | None]:
    """A callback that refuses in the words that Settings uses."""

    def check(_ctx: click.Context, option: click.Parameter, value: int | None) -> int | None:
        if value is not None and value < low:
            raise SettingsError(f"--{option.name} must be {low} or more, not {value}.")
        return value

    return check


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def amounts(text: str) -> tuple[tuple[str, float], ...]:
    """a=1,b=2.5. A name may hold commas and equals signs."""
    pattern = r"\s*(.+?)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*(?:,|$)"
    if re.sub(pattern, "", text) or not text:
        raise ValueError(f"write NAME=NUMBER, with commas between several; not {text!r}.")
    return tuple((name, float(number)) for name, number in re.findall(pattern, text))


def matrix(text: str) -> tuple[tuple[float, ...], ...]:
    """Rows between semicolons, as Weka writes them."""
    try:
        rows = text.strip("[]; ").split(";")
        return tuple(tuple(map(float, row.replace(",", " ").split())) for row in rows)
    except ValueError:
        raise ValueError(f'write rows of numbers, as in "0 1; 5 0"; not {text!r}.') from None
