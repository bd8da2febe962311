"""What the columns of a table are, and which of them is the class."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from dtcli.errors import DtreeError
from dtcli.limits import MAX_CLASSES, MAX_COLUMNS
from dtcli.messages import quoted, suggestion

Kind = Literal["numeric", "nominal", "date", "time", "string"]  # a time is of day, or a duration
DateOrder = Literal["dmy", "mdy"]
YEAR_NAMES = "year", "yr", "年", "年份", "年度"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # of a nominal attribute: as declared, or as first seen
    ordered: bool = False  # the values run from least to greatest
    ignored: bool = False  # in the file, but never tested
    # How training read the column, so that other files are read alike:
    missing_words: tuple[str, ...] = ()  # besides an empty cell and ?
    ignore_case: bool = False
    spellings: tuple[str, ...] = ()  # other spellings of the values that training met
    decimal_comma: bool = False
    minutes_first: bool = False  # the time 58:30 is minutes and seconds
    percent: bool = False  # shares up to 100%, written with that sign
    date_order: DateOrder | None = None
    date_pattern: str | None = None  # Java's, as ARFF declares it
    label_type: Literal["int", "float", "bool"] | None = None  # of a class that was given in Python
    range: tuple[float, ...] = ()  # the least and the greatest number in training

    @property
    def is_year(self) -> bool:
        """Only the plain name will do: `year_built` is no row's own time, nor is a year of study."""
        named = self.name.casefold() in YEAR_NAMES
        return named and bool(self.range) and all(1900 <= it <= 2100 for it in self.range)

    def to_json(self) -> dict[str, Any]:
        extras = {key: value for key in _OPTIONAL_KEYS if (value := getattr(self, _FIELDS.get(key, key)))}
        plain = {key: list(value) if isinstance(value, tuple) else value for key, value in extras.items()}
        return {"name": self.name, "type": self.kind} | plain

    @classmethod
    def from_json(cls, entry: Any) -> "Attribute":
        if not isinstance(entry, dict) or not _is_text(entry.get("name")):
            raise DtreeError('each attribute must be an object with a "name"')
        name, kind = entry["name"], entry.get("type", "")
        if kind not in get_args(Kind):
            raise DtreeError(f'the "type" of {name!r} must be one of {", ".join(get_args(Kind))}')
        extras = {key: value for key, value in entry.items() if key not in ("name", "type")}
        for key, value in extras.items():
            if key not in _OPTIONAL_KEYS or not _OPTIONAL_KEYS[key](value):
                raise DtreeError(f"the attribute {name!r} has an unknown or invalid {key!r}")
        if extras.get("values") and kind != "nominal":
            raise DtreeError(f"the attribute {name!r} has values, but is not nominal")
        if extras.get("ordered") and kind != "nominal":
            raise DtreeError(f"the attribute {name!r} is ordered, but not nominal")
        fields: dict[str, Any] = {
            _FIELDS.get(key, key): tuple(value) if isinstance(value, list) else value
            for key, value in extras.items()
        }
        return cls(name, kind, **fields)


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]  # in file order, the class among them
    class_index: int
    weight: str | None = None  # the column that gave the rows their weights
    weight_kind: str | None = None  # "counts" or "relative"; None leaves the weights as they are

    @property
    def target(self) -> Attribute:
        return self.attributes[self.class_index]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    @property
    def regression(self) -> bool:
        return self.target.kind != "nominal"

    @property
    def inputs(self) -> list[int]:
        """The positions of the attributes that a tree may test."""
        return [
            index
            for index, attribute in enumerate(self.attributes)
            if index != self.class_index and attribute.kind != "string" and not attribute.ignored
        ]

    def input_named(self, name: str, option: str) -> int:
        """The position of the input that `option` names, in any letter case if that leaves no doubt."""
        inputs = {self.attributes[index].name: index for index in self.inputs}
        alike = [it.name for it in self.attributes if it.name.casefold() == name.casefold()]
        if len(alike) == 1 and alike[0] in inputs:
            return inputs[alike[0]]
        if name not in inputs:
            raise DtreeError(
                f"{option}: no tested attribute is called {quoted(name)}. {suggestion(name, [*inputs])}"
            )
        return inputs[name]

    def to_json(self) -> dict[str, Any]:
        """The keys of the model file that describe the columns."""
        weight = {
            key: value for key in ("weight", "weight_kind") if (value := getattr(self, key)) is not None
        }
        return {"class": self.target.name, **weight, "attributes": [a.to_json() for a in self.attributes]}

    @classmethod
    def from_json(cls, document: Any) -> "Schema":
        """Raises DtreeError, with a phrase that says what is wrong, unless the keys are all in order."""
        entries = document.get("attributes") if isinstance(document, dict) else None
        if not isinstance(entries, list) or not 0 < len(entries) <= MAX_COLUMNS:
            raise DtreeError(f'"attributes" must be a list of 1 to {MAX_COLUMNS:,} columns')
        attributes = tuple(map(Attribute.from_json, entries))
        names = [attribute.name for attribute in attributes]
        if len(set(names)) < len(names):
            raise DtreeError("two attributes have the same name")
        if document.get("class") not in names or document.get("weight") not in [*names, None]:
            raise DtreeError('"class" and "weight" must name attributes')
        if (weight_kind := document.get("weight_kind")) not in (None, "counts", "relative"):
            raise DtreeError('"weight_kind" must be "counts" or "relative"')
        schema = cls(attributes, names.index(document["class"]), document.get("weight"), weight_kind)
        if schema.target.kind != "numeric" and not 0 < len(schema.classes) <= MAX_CLASSES:
            raise DtreeError(f"the class must be numeric, or have 1 to {MAX_CLASSES:,} values")
        return schema


def label_named(name: str, labels: tuple[str, ...]) -> int | None:
    """The position of the label with this name or, failing that, the only one of this number: 1.0 finds 1."""
    if name in labels:
        return labels.index(name)
    same = [at for at, label in enumerate(labels) if _number(label) == _number(name)]
    return same[0] if len(same) == 1 else None


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _are_distinct_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value)) and len(set(value)) == len(value)


def _is_range(value: Any) -> bool:
    if not isinstance(value, list) or len(value) != 2 or any(type(end) not in (int, float) for end in value):
        return False
    return bool(-math.inf < value[0] <= value[1] < math.inf)


_FIELDS = {"gaps": "missing_words"}  # where the file's key is not the field's name
_OPTIONAL_KEYS: dict[str, Callable[[Any], bool]] = {
    "values": _are_distinct_texts,
    "ordered": lambda value: isinstance(value, bool),
    "ignored": lambda value: isinstance(value, bool),
    "gaps": _are_distinct_texts,
    "ignore_case": lambda value: isinstance(value, bool),
    "spellings": _are_distinct_texts,
    "decimal_comma": lambda value: isinstance(value, bool),
    "minutes_first": lambda value: isinstance(value, bool),
    "label_type": lambda value: value in ("int", "float", "bool"),
    "range": _is_range,
    "percent": lambda value: isinstance(value, bool),
    "date_order": lambda value: value in get_args(DateOrder),
    "date_pattern": _is_text,
}
