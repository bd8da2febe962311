"""What SQL, Python and the page need to know to read cells as `predict` does."""

import math
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from dtcli.data.schema import Attribute
from dtcli.io.values.dates import parse_date, to_datetime
from dtcli.io.values.numbers import PLAIN, format_number
from dtcli.io.values.spelling import (
    ALWAYS_MISSING,
    MISSING_WORDS,
    guard_formula,
    label_key,
    numeral_key,
    tidy,
)
from dtcli.io.values.times import format_time, parse_time

MISSING_TEXTS = sorted(MISSING_WORDS | ALWAYS_MISSING)
WEEKDAY_NAMES = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
WEEKDAYS = [*dict.fromkeys(name[:size] for size in (3, 4, 9) for name in WEEKDAY_NAMES), "thurs", "weds"]
UNIT_WORDS = {  # the longest first
    "d": ("days", "day"),
    "h": ("hours", "hour", "hrs", "hr"),
    "m": ("minutes", "minute", "mins", "min"),
    "s": ("seconds", "second", "secs", "sec"),
}
MISSING = -1  # as a position: a missing value, or a spelling that fits several values
TRUTHS = {"true": ("true", "t", "yes", "y", "on"), "false": ("false", "f", "no", "n", "off")}
PANDAS_MISSING = {"NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None", "NaN", "nan"}


class LabelSpellings(NamedTuple):
    """Positions among the attribute's values, in the order in which they are looked up."""

    exact: dict[str, int]
    keys: dict[str, int]  # by label_key
    numerals: dict[str, int]  # whole numbers, by numeral_key
    typed: dict[str, int]  # as a typed column writes them: 1.5 for 1.50, and 06:01:00 for 6:01
    truths: dict[str, int]  # what true and false stand for in a column of booleans

    def only_typed(self) -> dict[str, int]:
        """Those of `typed` that are new labels in a column of text."""
        as_text = self.numerals | self.keys
        return {text: code for text, code in self.typed.items() if text not in as_text and code != MISSING}


def labels(attribute: Attribute) -> LabelSpellings:
    def key(text: str) -> str:
        return label_key(tidy(text), attribute.ignore_case)

    values = [(value, code) for code, value in enumerate(attribute.values)]
    keys = _unique((key(value), code) for value, code in values)
    others = {
        text: keys[key(text)]
        for known in (*attribute.values, *attribute.spellings)
        for text in _variants(known)
        if key(text) in keys
    }
    numerals = [(numeral_key(text), code) for text, code in keys.items()]
    truths = _unique(
        (truth, code) for truth, words in TRUTHS.items() for value, code in values if value.lower() in words
    )
    return LabelSpellings(
        others | dict.fromkeys(attribute.missing_words, MISSING) | dict(values),
        keys,
        _unique(it for it in numerals if it[0].removeprefix("-").isdecimal()),
        _unique((text, code) for value, code in values for text in _typed_spellings(value)),
        truths or {truth: keys[digit] for truth, digit in (("true", "1"), ("false", "0")) if digit in keys},
    )


def lost_by_pandas(attribute: Attribute) -> list[str]:
    """The labels that its read_csv turns into missing values."""
    return [value for value in attribute.values if value in PANDAS_MISSING]


def missing_numbers(attribute: Attribute) -> list[float]:
    """Among numbers, a mark such as -999 is known by its value, however it is written."""
    numbers = [float(word) for word in attribute.missing_words if PLAIN.fullmatch(word)]
    return list(filter(math.isfinite, numbers)) if attribute.kind == "numeric" else []


def misread_below(attribute: Attribute) -> float:
    """Under this, a loader's 1.2 may have been 1.200 in a file with decimal commas."""
    top = max(map(abs, attribute.range), default=0)
    return min(top / 500, 1000) if attribute.decimal_comma and top >= 1000 else 0


def _variants(label: str) -> list[str]:
    """What exported code can't work out: accents typed apart, and letter case beyond ASCII."""
    cases = [label] if label.isascii() else [label, label.lower(), label.upper(), label.title()]
    return [*cases, *(unicodedata.normalize("NFD", text) for text in cases), guard_formula(label)]


def _typed_spellings(label: str) -> set[str]:
    if PLAIN.fullmatch(label):
        return {format_number(float(label))}
    if ":" in label and (seconds := parse_time(label)) is not None:
        return {format_time(seconds, in_full=True)}
    moments = (parse_date(label, "dmy"), parse_date(label, "mdy"))
    texts = [str(to_datetime(moment)) for moment in moments if moment is not None][:1]
    return {*texts, *(text.removesuffix(" 00:00:00") for text in texts)}


def _unique(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    codes: dict[str, int] = {}
    for text, code in pairs:
        codes[text] = MISSING if text in codes else code
    return codes
