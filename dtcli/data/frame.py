"""Tables from pandas DataFrames. A dtype says what a column is; plain text is judged as it is in a file."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
import pandas as pd

from dtcli.data import infer
from dtcli.data.dates import evident_order, is_date, parse_date
from dtcli.data.messages import counted, listed, quoted
from dtcli.data.numbers import evident_mark, parse_number
from dtcli.data.options import ReadOptions
from dtcli.data.ordinal import in_order
from dtcli.data.roles import Roles
from dtcli.data.schema import Attribute, DateOrder, Kind, Schema
from dtcli.data.sheet import Sheet
from dtcli.data.spelling import GAP_WORDS, PLAIN_GAPS, label_key, name_key, tidy
from dtcli.data.table import MISSING_CODE, Column, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.feedback import note
from dtcli.limits import MAX_WEIGHT

NAME = "the DataFrame"
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal", "empty"], "numeric"),
    **dict.fromkeys(["datetime64", "datetime", "date"], "date"),
}


def label_text(value: Any) -> str:
    """A label as a file would spell it. One gap turns whole numbers into floats, so 1.0 is 1."""
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole else value)


def distinct_values(series: Any) -> tuple[Ints, Any]:
    """Each row's position among the values, and those: as declared, or as first seen."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        every = pd.Categorical.from_codes(np.arange(len(series.dtype.categories)), dtype=series.dtype)
        return series.cat.codes.to_numpy(np.int32), pd.Series(every)
    codes, values = series.factorize()
    return codes.astype(np.int32), pd.Series(values)


def named_columns(frame: Any) -> dict[str, Any]:
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"The data must be a path or a pandas DataFrame, not {type(frame).__name__}.")
    columns = {str(name): series for name, series in frame.items()}
    if len(columns) < frame.shape[1]:
        raise DtreeError(f"{NAME}: two columns have the same name. Rename one.")
    return columns


def frame_table(frame: Any, options: ReadOptions) -> Table:
    columns = named_columns(frame)
    if frame.empty:
        raise DtreeError(f"{NAME} is empty.")
    header = SimpleNamespace(name=NAME, names=[*columns], first_column=0, options=options, declared=True)
    sheet = cast(Sheet, header)
    roles, attributes, arrays = Roles.of(sheet), [], []
    for at, (name, series) in enumerate(columns.items()):
        kind = roles.kinds.get(at) or _guessed_kind(series, at == roles.target, options)
        attribute, values = _read(Attribute(name, kind, gaps=options.na), series, options)
        if at in roles.orders:
            attribute, values = in_order(sheet, attribute, values, roles.orders[at])
        ignored = at in roles.ignored or at == roles.weight
        guessed = not (ignored or at == roles.target or at in roles.kinds or series.dtype == "category")
        if guessed and infer.is_identifier(attribute, values, at == 0):
            note(f"Left out {quoted(name)} as an identifier (types={{{name!r}: {kind!r}}} keeps it).")
            ignored = True
        attributes.append(replace(attribute, ignored=ignored))
        arrays.append(values)
    weight = None if roles.weight is None else attributes[roles.weight].name
    weights = np.ones(len(frame)) if weight is None else _weights(columns[weight])
    return Table(Schema(tuple(attributes), roles.target, weight), tuple(arrays), weights)


def frame_like(schema: Schema, frame: Any, needed: Collection[int]) -> Table:
    """A table with exactly this schema. Only the `needed` attributes are read."""
    columns, rows = named_columns(frame), len(frame)
    alike = {name_key(name): series for name, series in columns.items()}
    no_codes, no_numbers = np.full(rows, MISSING_CODE, np.int32), np.full(rows, np.nan)
    arrays: list[Column] = [no_codes if a.kind == "nominal" else no_numbers for a in schema.attributes]
    for at in needed:
        attribute = schema.attributes[at]
        series = columns.get(attribute.name, alike.get(name_key(attribute.name)))
        if series is None:
            raise DtreeError(
                f"{NAME}: no column is named {quoted(attribute.name)}, which the model needs. "
                f"There are: {listed([*columns])}."
            )
        is_labels = attribute.kind == "nominal"
        arrays[at] = (
            _matched(attribute, series, at == schema.class_index) if is_labels else _floats(attribute, series)
        )
    weighted = schema.class_index in needed and schema.weight in columns
    return Table(schema, tuple(arrays), _weights(columns[str(schema.weight)]) if weighted else np.ones(rows))


def column_kind(series: Any, is_class: bool = False) -> Kind:
    kind = _KINDS.get(pd.api.types.infer_dtype(series), "nominal")
    if not is_class or kind != "numeric":
        return "nominal" if is_class else kind
    counts = series.value_counts().head(infer.MOST_WHOLE_CLASSES + 1)
    return "nominal" if infer.are_whole_labels({label_text(v): n for v, n in counts.items()}) else kind


def _guessed_kind(series: Any, is_class: bool, options: ReadOptions) -> Kind:
    """As `column_kind`, but text that spells numbers or dates is taken for them."""
    kind = column_kind(series, is_class)
    if kind != "nominal" or series.dtype == "category" or series.dtype.kind != "O":
        return kind
    counts, gaps = Counter[str](), PLAIN_GAPS.union(options.na)
    for value, count in series.value_counts(sort=False).items():
        if (text := tidy(label_text(value))) not in gaps:
            counts[text] += count
    spelled = infer.guess_kind(counts)
    if spelled == "numeric" and not (is_class and infer.are_whole_labels(counts)):
        return "numeric"
    return "date" if spelled == "date" and not is_class else "nominal"


def _date_order(series: Any) -> DateOrder | None:
    texts = [tidy(value) for value in series.unique() if isinstance(value, str)]
    return evident_order(texts) or ("dmy" if any("." in text[:3] for text in texts) else None)


def _read(attribute: Attribute, series: Any, options: ReadOptions) -> tuple[Attribute, Column]:
    if attribute.kind == "date" and series.dtype.kind != "M":
        attribute = replace(attribute, date_order=options.dates or _date_order(series))
    if attribute.kind in ("numeric", "date"):
        return attribute, _floats(attribute, series)
    codes, values = distinct_values(series)
    texts, gaps, ignore_case = [label_text(value) for value in values], {*attribute.gaps}, False
    if series.dtype != "category":
        texts, gaps, counts = [tidy(text) for text in texts], gaps | PLAIN_GAPS, dict[str, int]()
        for text, count in zip(texts, np.bincount(codes + 1)[1:].tolist(), strict=True):
            counts[text] = counts.get(text, 0) + count
        merged, ignore_case = infer.merge_spellings(counts, options.keep_case)
        for stray, usual in list(merged.items())[:1]:
            note(f"Read {quoted(stray)} as {quoted(usual)} in {quoted(attribute.name)} (see keep_case).")
        texts = [merged.get(text, text) for text in texts]
    places = {text: at for at, text in enumerate(dict.fromkeys(t for t in texts if t not in gaps))}
    if attribute.kind == "nominal":
        ordered = bool(getattr(series.dtype, "ordered", False))
        attribute = replace(attribute, values=tuple(places), ordered=ordered, ignore_case=ignore_case)
    return attribute, np.array([*(places.get(t, MISSING_CODE) for t in texts), MISSING_CODE], np.int32)[codes]


def _matched(attribute: Attribute, series: Any, is_class: bool) -> Ints:
    codes, values = distinct_values(series)
    exact = dict.fromkeys([*PLAIN_GAPS, *attribute.gaps], MISSING_CODE)
    exact |= {text: at for at, text in enumerate(attribute.values)}
    keyed = {label_key(tidy(text), attribute.ignore_case): at for text, at in exact.items()}
    texts = [label_text(value) for value in values]
    found = [exact.get(text, keyed.get(label_key(tidy(text), attribute.ignore_case))) for text in texts]
    unseen = np.array([*(at is None for at in found), False])[codes]
    if unseen.any():
        first = f"{quoted(texts[codes[unseen.argmax()]])} in {quoted(attribute.name)}"
        if is_class:
            raise DtreeError(f"{NAME}: the class {first} was not seen in training. Correct or drop its rows.")
        cells = counted(int(unseen.sum()), "cell")
        note(f"Read {cells} as unknown, since training never saw the value: first {first}.")
    return np.array([MISSING_CODE if at is None else at for at in (*found, None)], np.int32)[codes]


def _floats(attribute: Attribute, series: Any) -> Floats:
    """A contiguous float64 column is not copied."""
    if attribute.kind == "date" and series.dtype.kind == "M":
        moments = pd.to_datetime(series, utc=True).to_numpy("datetime64[ms]")
        return np.where(np.isnat(moments), np.nan, moments.astype(np.int64))
    if attribute.kind == "numeric" and series.dtype.kind in "fiub":
        values = series.to_numpy() if series.dtype == np.float64 else series.to_numpy(float, na_value=np.nan)
    else:
        codes, distinct = distinct_values(series)
        mark = evident_mark(tidy(value) for value in distinct if isinstance(value, str)) or "."
        values = np.array([*(_float(attribute, value, mark) for value in distinct), np.nan])[codes]
    if (wrong := np.isinf(values)).any():
        at = wrong.argmax()
        text = str(series.iloc[at])
        cell = f"{NAME}, row {series.index[at]}: {quoted(text)} in {quoted(attribute.name)}"
        if attribute.kind == "date" and is_date(tidy(text)):
            raise DtreeError(f"{cell} may have the day or the month first. Convert it with pd.to_datetime.")
        expected = "date" if attribute.kind == "date" else "finite number"
        raise DtreeError(f"{cell} is not a {expected}. Correct it, or make it a gap.")
    return np.ascontiguousarray(values)


def _float(attribute: Attribute, value: Any, mark: str) -> float:
    """Infinite, for what can't be read."""
    text = tidy(str(value))
    if text in PLAIN_GAPS or text in attribute.gaps or text.lower() in GAP_WORDS:
        return np.nan
    if attribute.kind == "date":
        moment = parse_date(text, attribute.date_order)
        return np.inf if moment is None else moment
    number = parse_number(text, mark if isinstance(value, str) else ".")
    return np.inf if number is None else number


def _weights(series: Any) -> Floats:
    weights = _floats(Attribute(str(series.name), "numeric"), series)
    if not ((weights >= 0) & (weights <= MAX_WEIGHT)).all():
        raise DtreeError(
            f"{NAME}: every weight in {quoted(str(series.name))} must be from 0 to {MAX_WEIGHT:g}."
        )
    return weights
