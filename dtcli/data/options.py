"""How to read a file. Every field that is left alone is worked out from the file."""

from dataclasses import dataclass
from typing import Literal

from dtcli.data.schema import DateOrder, Kind


@dataclass(frozen=True)
class ReadOptions:
    class_column: str | None = None  # a name, a number from 1, "first" or "last"
    ignore: tuple[str, ...] = ()
    types: tuple[tuple[str, Kind], ...] = ()
    ordinals: tuple[tuple[str, tuple[str, ...]], ...] = ()  # with no values, in the order that ARFF declares
    weight: str | None = None  # the column that holds the rows' weights
    na: tuple[str, ...] = ()  # the words that mark a gap, besides an empty cell and ?
    delimiter: str | None = None
    header: bool | None = None
    skip: int | None = None  # lines above the table
    encoding: str | None = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: DateOrder | None = None
    keep_case: bool = False
    numeric_class: bool = False  # the learner takes a quantity for a class, as well as labels
