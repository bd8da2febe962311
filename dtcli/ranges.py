"""Checks on settings, with messages in the words of the command line."""

from collections.abc import Sequence

from dtcli.errors import SettingsError

LARGEST = 1e15


def option(field: str) -> str:
    return "--" + field.replace("_", "-")


def require_among(settings: object, **choices: Sequence[str | None]) -> None:
    for field, allowed in choices.items():
        if (value := getattr(settings, field)) not in allowed:
            raise SettingsError(
                f"{option(field)} must be one of {', '.join(filter(None, allowed))}, not {value!r}."
            )


def require_between(
    field: str, value: float | None, low: float, high: float = LARGEST, above: bool = False
) -> None:
    """None passes. With `above`, `low` itself doesn't."""
    if value is None or (low <= value <= high and not (above and value == low)):
        return
    bounds = f"above {low:g}" if above else f"{low:g} or more"
    if high < LARGEST or value > high:
        bounds += f" and at most {high:g}"
    given = (
        "a number so far out" if isinstance(value, int) and abs(value) > 1e308 else f"{value:g}"
    )  # it would overflow a float
    raise SettingsError(f"{option(field)} must be {bounds}, not {given}.")
