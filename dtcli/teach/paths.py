"""Naming a node by the conditions on the path to it, as in outlook=sunny,humidity<=75."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Flags
from dtcli.errors import DtreeError
from dtcli.learn.written.source import Mistake
from dtcli.learn.written.vocabulary import Vocabulary
from dtcli.messages import quoted
from dtcli.options.lists import SEPARATOR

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
    start = re.compile(rf"(?:^|{SEPARATOR}|\sand\s)\s*((?i:{'|'.join(map(re.escape, names))})){_RELATION}")
    vocabulary, steps = Vocabulary(schema, by_weka=False), []
    for text in texts:
        before, *fields = start.split(text)
        if before or not fields:
            _refuse(schema, before, option)
        for name, relation, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            index, sign = schema.input_named(name, option), normalize("NFKC", relation)
            name, relation = schema.attributes[index].name, _SYNONYMS.get(sign, sign)
            try:
                admits = _admits(vocabulary, index, relation, value.strip())
            except Mistake as mistake:
                if later := re.search(rf"{SEPARATOR}\s*([^,，{{}}]+?{_RELATION}.*)", value):
                    _refuse(schema, later[1], option)
                raise DtreeError(f"{option}: {mistake}") from None
            words = f"{name} {relation} {value.strip()}" if admits else f"{name} is missing"
            steps.append(PathStep(index, words, admits))
    return steps


def _refuse(schema: Schema, text: str, option: str) -> None:
    name, *rest = re.split(_RELATION, text.strip(), maxsplit=1)
    if rest:
        schema.input_named(name, option)
    advice = 'Write NAME=VALUE, or "NAME<=NUMBER" in double quotes.'
    raise DtreeError(f"{option}: {quoted(text)} is no condition. {advice}")


def _admits(words: Vocabulary, index: int, relation: str, value: str) -> Callable[[Column], Flags] | None:
    attribute = words.schema.attributes[index]
    if (relation, value) == ("is", "missing") or (relation + value == "=?" and "?" not in attribute.values):
        return None

    def number(text: str) -> float:
        if attribute.kind == "nominal":
            return words.value(index, text)
        return float(text) if re.fullmatch(r"(?i)\s*[-+]?inf\s*", text) else words.number(attribute, text)

    if relation in _ORDERS:
        if attribute.kind == "nominal" and not attribute.ordered:
            raise Mistake(
                f"the values of {quoted(attribute.name)} have no order. Use = or !=, or see --ordinal."
            )
        bound = number(value)
        return lambda cells: np.asarray(_ORDERS[relation](cells, bound))
    wanted: list[float]
    if attribute.kind == "nominal":
        wanted = [*words.values(index, value, set_first=False)]
    elif interval := re.fullmatch(r"\((.+),(.+)\]", value):
        low, high = map(number, interval.groups())
        return lambda cells: (cells > low) & (cells <= high)
    else:
        listed = re.fullmatch(r"[{｛](.*)[}｝]", value)
        wanted = [*map(number, re.split(SEPARATOR, listed[1]) if listed else [value])]
    return lambda cells: np.isin(cells, wanted, invert=relation == "!=")
