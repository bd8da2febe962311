"""Noticing a model that cuts on a calendar date, which tells it nothing new about any later row."""

from collections.abc import Iterable

from dtcli.io.values.dates import is_clock
from dtcli.messages import argument, listed
from dtcli.model.base import Model
from dtcli.runtime.feedback import note


def dates_cut(model: Model) -> tuple[str, ...]:
    """The names of the dates and years that it tests. Surrogates don't count."""
    attributes = model.schema.attributes
    dates = [
        at
        for at in model.schema.inputs
        if attributes[at].is_year
        or (attributes[at].kind == "date" and not is_clock(attributes[at].date_pattern))
    ]
    if not dates:
        return ()
    tested = model.split_attributes()
    return tuple(attributes[at].name for at in dates if at in tested)


def note_dates(names: Iterable[str], noun: str) -> None:
    """`noun` is the model's."""
    if names := list(dict.fromkeys(names)):
        note(
            f"The {noun} cuts on the calendar date {listed(names)}, so all later rows go one way "
            f"(--time {argument(names[0])} leaves it out, and tests on later rows)."
        )
