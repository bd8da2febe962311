"""Naming a node by the conditions on the path to it, as in outlook=sunny,humidity<=75."""

import csv
import math
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Column, Flags
from dtcli.errors import DtreeError
from dtcli.io.values.dates import parse_date
from dtcli.io.values.numbers import parse_amount
from dtcli.io.values.times import parse_time
from dtcli.messages import quoted, suggestion
from dtcli.options.lists import SEPARATOR, names_in

_RELATION = r"\s*([<>!=＜＞！][=＝]|[=<>≤≥≠＝＜＞]|(?<=\s)i[ns](?=\s))\s*"
_SYNONYMS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_ORDERS = {"<=": operator.le, "<": operator.lt, ">": operator.gt, ">=": operator.ge}


class PathStep(NamedTuple):
    """One condition of a path."""

    attribute: int
    words: str
    admits: Callable[[Column], Flags] | None  # of known cells; None for the branch of missing values


def parse_path(schema: Schema, texts: Iterable[str], option: str = "--at") -> list[PathStep]:
    """Names and values may hold commas and signs, so the attributes' names mark where conditions start."""
    names = sorted((schema.attributes[index].name for index in schema.inputs), key=len, reverse=True)
    start = re.compile(rf"(?:^|{SEPARATOR}|\sand\s)\s*({'|'.join(map(re.escape, names))}){_RELATION}")
    steps = []
    for text in texts:
        before, *fields = start.split(text)
        if before or not fields:
            _refuse(schema, before, option)
        for name, relation, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            index, sign = schema.input_named(name, option), normalize("NFKC", relation)
            relation = _SYNONYMS.get(sign, sign)
            try:
                admits = _admits(schema.attributes[index], relation, value.strip(), option)
            except DtreeError:
                if later := re.search(rf"{SEPARATOR}\s*([^,，{{}}]+?{_RELATION}.*)", value):
                    _refuse(schema, later[1], option)
                raise
            words = f"{name} {relation} {value.strip()}" if admits else f"{name} is missing"
            steps.append(PathStep(index, words, admits))
    return steps


def _refuse(schema: Schema, text: str, option: str) -> None:
    name, *rest = re.split(_RELATION, text.strip(), maxsplit=1)
    if rest:
        schema.input_named(name, option)
    advice = "Write NAME=VALUE, or 'NAME<=NUMBER' in quotes."
    raise DtreeError(f"{option}: {quoted(text)} is no condition. {advice}")


def _admits(attribute: Attribute, relation: str, value: str, option: str) -> Callable[[Column], Flags] | None:
    if (relation, value) in (("is", "missing"), ("=", "?")) and (
        relation == "is" or "?" not in attribute.values
    ):
        return None
    if relation in _ORDERS:
        if attribute.kind == "nominal" and not attribute.ordered:
            raise DtreeError(
                f"{option}: the values of {quoted(attribute.name)} have no order. "
                "Use = or !=, or see --ordinal."
            )
        bound = _cell(attribute, value, option)
        return lambda cells: np.asarray(_ORDERS[relation](cells, bound))
    if attribute.kind != "nominal" and (interval := re.fullmatch(r"\((.+),(.+)\]", value)):
        low, high = (_cell(attribute, end.strip(), option) for end in interval.groups())
        return lambda cells: (cells > low) & (cells <= high)
    several = value not in attribute.values and value[:1] + value[-1:] in ("{}", "｛｝")
    items = (
        next(csv.reader([" ".join(value[1:-1].splitlines())], skipinitialspace=True)) if several else [value]
    )
    if several:
        items = [name for item in items for name in names_in(item, attribute.values)]
    wanted = [_cell(attribute, item.strip(), option) for item in items]
    return lambda cells: np.isin(cells, wanted, invert=relation == "!=")


def _cell(attribute: Attribute, text: str, option: str) -> Any:
    if attribute.kind == "nominal":
        if text not in attribute.values and text[:1] == text[-1:] == '"':  # as "<0" is printed
            text = text[1:-1]
        alike = [code for code, value in enumerate(attribute.values) if value.casefold() == text.casefold()]
        if text in attribute.values or len(alike) == 1:
            return attribute.values.index(text) if text in attribute.values else alike[0]
        raise DtreeError(
            f"{option}: {quoted(attribute.name)} has no value {quoted(text)}. "
            + suggestion(text, attribute.values)
        )
    try:
        if attribute.kind == "time":
            number = parse_time(text, attribute.minutes_first)
        elif attribute.kind == "date":
            number = parse_date(text, attribute.date_order)
        else:  # a threshold is printed with a decimal point, whatever the file had
            mark = "," if attribute.decimal_comma and "," in text else "."
            number = float(text) if text.lower().endswith("inf") else parse_amount(text, mark)
    except ValueError:
        number = None
    if number is None or math.isnan(number):
        examples = {"date": "a date such as 2024-12-31", "time": "a time such as 08:30"}
        example = examples.get(attribute.kind, "a number")
        raise DtreeError(f"{option}: {quoted(attribute.name)} needs {example}, not {quoted(text)}.")
    return number
