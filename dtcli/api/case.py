"""One case typed in place of a file, as in outlook=sunny,humidity=70."""

import os
import re

from dtcli.api.files import Data
from dtcli.data.schema import Attribute, Schema
from dtcli.errors import DtreeError
from dtcli.io.values.dates import is_date
from dtcli.io.values.numbers import is_ambiguous, parse_amount
from dtcli.io.values.spelling import label_key, name_key, narrow, tidy
from dtcli.io.values.times import parse_time
from dtcli.messages import quoted, suggestion
from dtcli.options.lists import SEPARATOR

EQUALS = "[=＝：]"
_QUOTES = "\"'“”‘’"


def with_case_read(schema: Schema, data: Data) -> Data:
    """A row for text that is a case and names no file. Any other data is handed back."""
    if not isinstance(data, str) or os.path.lexists(data) or not re.search(EQUALS, data):
        return data
    given: dict[str, str | None] = {}
    for attribute, text in _pairs(schema, data):
        if attribute.name in given:
            raise DtreeError(f"The case gives {quoted(attribute.name)} twice. Give it one value.")
        given[attribute.name] = typed_value(schema, attribute, text)
    attributes = [schema.attributes[index] for index in schema.inputs]
    return [given | {it.name: None for it in attributes if it.name not in given}]


def _pairs(schema: Schema, case: str) -> list[tuple[Attribute, str]]:
    """Names and values may hold commas, spaces and signs, so the attributes' names mark where pairs start."""
    names = sorted((it.name for it in schema.attributes), key=len, reverse=True)
    start = rf"(?i)(?:^|{SEPARATOR}|\s)\s*({'|'.join(map(re.escape, names))})\s*{EQUALS}"
    before, *fields = re.split(start, case)
    if before.strip():
        _refuse_name(schema, before, " There is no such file either.")
    return [(_attribute(schema, name), text) for name, text in zip(fields[::2], fields[1::2], strict=True)]


def _attribute(schema: Schema, name: str) -> Attribute:
    """`name` is some attribute's, but for its case."""
    alike = [it for it in schema.attributes if name_key(it.name) == name_key(name)]
    exact = [it for it in alike if it.name == name]
    if not exact and len(alike) != 1:
        _refuse_name(schema, f"{name}=")
    return (exact or alike)[0]


def _refuse_name(schema: Schema, pair: str, remark: str = "") -> None:
    name, *value = re.split(EQUALS, pair, maxsplit=1)
    if not value:
        raise DtreeError(f"{quoted(pair.strip())} has no value. Write a case as NAME=VALUE,NAME=VALUE.")
    advice = suggestion(name.strip(), [schema.attributes[index].name for index in schema.inputs])
    raise DtreeError(f"The model has no attribute {quoted(name.strip())}. {advice}{remark}")


def typed_value(schema: Schema, attribute: Attribute, typed: str) -> str | None:
    """A label as the model spells it. A number or a date stays text, and is left to the reader of files."""
    if typed.strip() in attribute.values:
        return typed.strip()
    text = tidy(re.sub(rf"(?:{SEPARATOR}|[\s。])+$", "", typed)).strip(_QUOTES)
    alike = [it for it in attribute.values if label_key(tidy(it), True) == label_key(text, True)]
    if text in alike or len(alike) == 1:
        return text if text in alike else alike[0]
    if narrow(text) in ("", "?", *attribute.missing_words):
        return None
    if later := re.search(rf"(?:{SEPARATOR}|\s)([^,，、;；\s]+\s*{EQUALS})", text):
        _refuse_name(schema, later[1])
    if attribute.kind == "nominal" and not attribute.ignored:
        raise DtreeError(
            f"{quoted(attribute.name)} has no value {quoted(text)}. {suggestion(text, attribute.values)} "
            "If it is not known, leave it out."
        )
    mark = "," if attribute.decimal_comma and "," in text else "."
    if attribute.kind == "numeric" and parse_amount(narrow(text), mark) is None:
        raise _unfit(attribute, "a number", text)
    if attribute.kind == "date" and not (attribute.date_pattern or is_date(text)):
        raise _unfit(attribute, "a date such as 2024-12-31", text)
    if attribute.kind == "time" and parse_time(text, attribute.minutes_first) is None:
        raise _unfit(attribute, "a time such as 08:30", text)
    if attribute.decimal_comma and is_ambiguous(text):
        return _with_decimal_comma(attribute, narrow(text))
    return narrow(text)


def _with_decimal_comma(attribute: Attribute, text: str) -> str:
    """1,200 as 1,2000, which has one reading, however the case's other numbers are typed."""
    if "," not in text:  # the training file's points marked thousands, but a printed tree's mark decimals
        raise DtreeError(
            f"{quoted(text)} in {quoted(attribute.name)} is ambiguous: training had decimal commas. "
            f"Write {text.replace('.', '')} or {text.replace('.', ',')}."
        )
    return re.sub(r",\d+", r"\g<0>0", text)


def _unfit(attribute: Attribute, wanted: str, text: str) -> DtreeError:
    return DtreeError(
        f"{quoted(attribute.name)} needs {wanted}, not {quoted(text)}. If it is not known, leave it out."
    )
