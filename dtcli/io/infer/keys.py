"""The columns of --group and --time, as codes and as numbers that rise with time."""

import re
from collections.abc import Sequence

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import MISSING_CODE, Column, Floats, Ints
from dtcli.errors import DtreeError
from dtcli.io.infer.kinds import SEASON
from dtcli.io.source import Source
from dtcli.io.values.dates import evident_order, is_date, parse_date
from dtcli.io.values.numbers import PLAIN
from dtcli.io.values.spelling import USUAL_MISSING, label_key, tidy
from dtcli.messages import argument, quoted
from dtcli.runtime import scratch


def group_codes(values: Column, texts: Sequence[str], keep_case: bool) -> tuple[Ints, int]:
    """A code for each row, and how many rows have no id. Those may be one individual's, so they share one.

    `values` are numbers, or positions in `texts`. Codes follow the rows' order, so all formats agree.
    """
    if values.dtype.kind == "f":
        missing = np.isnan(values)
    else:
        codes: dict[str | None, int] = {None: MISSING_CODE}
        merged = [codes.setdefault(group_key(text, keep_case), at) for at, text in enumerate(texts)]
        values = scratch.take(np.array([*merged, MISSING_CODE], np.int32), values)
        missing = values == MISSING_CODE
    distinct, firsts = np.unique(values, return_index=True)
    ranks = np.argsort(np.argsort(firsts)).astype(np.int32)
    return scratch.take(ranks, distinct.searchsorted(values)), int(np.count_nonzero(missing))


def group_key(text: str, keep_case: bool) -> str | None:
    """Equal for two spellings of one id, and None if it is missing."""
    return None if _is_missing(text) else label_key(tidy(text), not keep_case)


def as_times(
    source: Source, attribute: Attribute, values: Column, texts: Sequence[str]
) -> tuple[Attribute, Column]:
    """The column as numbers, dates or ordered labels. `texts` are its labels, if it was read as such."""
    if values.dtype.kind == "f" or attribute.ordered:
        return attribute, values
    known = [text for text in texts if not _is_missing(text)]
    by_text: dict[str, float | None]
    if all(map(PLAIN.fullmatch, known)):
        attribute, by_text = Attribute(attribute.name, "numeric"), {text: float(text) for text in known}
    elif all(re.fullmatch(SEASON, text) for text in known) and not all(map(is_date, known)):
        seasons = sorted(known, key=lambda text: (text[:4], text[-2:]))
        places = {text: at for at, text in enumerate(seasons)}
        codes = np.array([*(places.get(text, MISSING_CODE) for text in texts), MISSING_CODE], np.int32)
        return Attribute(attribute.name, "nominal", tuple(seasons), ordered=True), scratch.take(codes, values)
    else:
        order = source.options.dates or evident_order(known)
        attribute = Attribute(attribute.name, "date", date_order=order)
        by_text = {text: parse_date(text, order) for text in known}
    if unread := [text for text, time in by_text.items() if time is None]:
        raise _unordered(source, attribute.name, unread[0])
    return attribute, scratch.take(np.array([*map(by_text.get, texts), None], float), values)


def rising_with_time(values: Column) -> Floats:
    """Of a column that `as_times` gave."""
    if values.dtype.kind == "f":
        return values
    return scratch.take(np.append(np.arange(values.max() + 1.0), np.nan), values)


def _is_missing(text: str) -> bool:
    return not text.strip() or text.lower() in USUAL_MISSING


def _unordered(source: Source, name: str, text: str) -> DtreeError:
    if is_date(text):
        fault, remedy = "may have the day or the month first", "Add --dates dmy or --dates mdy."
    else:
        fault = "is no date or number"
        remedy = f"Correct it, or list the values from first to last: --ordinal {argument(name + '=A,B,C')}."
    return DtreeError(f"{source.name}: --time names {quoted(name)}, but {quoted(text)} {fault}. {remedy}")
