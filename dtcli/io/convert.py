"""Writing all that was read from one file to another."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.io.formats.arff import group_comment
from dtcli.io.infer.contents import Contents
from dtcli.io.values.dates import ARFF_DEFAULT, coarsest_unit, is_clock, to_datetime
from dtcli.io.values.numbers import format_number, is_number
from dtcli.io.values.times import DAY_SECONDS, format_time
from dtcli.io.write.columns import LongNumbers, NumberColumn, TextColumn, Times, unused_name
from dtcli.io.write.text import Writer, writer_for
from dtcli.messages import argument, listed, quoted, type_option
from dtcli.runtime.feedback import note, stage

BLOCK_CELLS = 2**20
SECOND = 1000  # milliseconds
CLOCK_TYPE = 'date "HH:mm:ss"'
DATE_TYPES = {"D": "yyyy-MM-dd", "s": ARFF_DEFAULT, "ms": ARFF_DEFAULT + ".SSS"}


def export(
    contents: Contents, form: str, file: Any, title: str, raw: bool, shown: Callable[[str], str] = str
) -> None:
    table, schema = contents.table, contents.table.schema
    whole = contents.whole or table
    kept = [at for at in range(len(schema.attributes)) if at not in contents.left_out]
    weights = None if (table.weights == 1).all() else table.weights
    weight_name = None
    if form == "arff":
        kept = [at for at in kept if schema.attributes[at].name != schema.weight]
    elif weights is not None and schema.weight is None:
        weight_name = unused_name("weight", [attribute.name for attribute in schema.attributes])
        note(f"Wrote the weights as a column (--weight {weight_name} reads it).")
    if form == "arff":
        _note_strings(contents, kept)
    elif form not in ("jsonl", "parquet"):
        _note_lost_types(contents, kept)
    _keep_ids(contents, kept, form, file)
    units = {at: coarsest_unit(whole.columns[at]) for at in kept if schema.attributes[at].kind == "date"}

    def block(rows: slice) -> list[TextColumn | NumberColumn]:
        columns = [_column(contents, at, rows, form == "arff", units.get(at, "")) for at in kept]
        if weight_name:  # before the last column, which thus stays the class
            columns.insert(len(columns) - 1, NumberColumn(weight_name, table.weights[rows]))
        return columns

    if form == "xlsx":
        from dtcli.io.write.excel import write_workbook

        write_workbook(file, [block(slice(None))])
        return
    if form == "parquet":
        from dtcli.io.write.parquet import ParquetWriter, arrow_type

        columns = [_column(contents, at, slice(1), False, units.get(at, "")) for at in kept]
        pairs = zip(kept, columns, strict=True)
        types = {it.name: arrow_type(contents, at, isinstance(it, Times)) for at, it in pairs}
        writer: Writer = ParquetWriter(file, types)
    else:
        all_missing = np.ones(len(table), bool)
        for at in kept:
            all_missing &= table.missing(at)
        missing = "?" if all_missing.any() else ""  # a row of empty cells would be taken for a blank line
        writer = writer_for(form, file, shown, raw, contents.title or title, missing)
    size = max(BLOCK_CELLS // len(kept), 1000)
    with stage("Writing", len(table)) as progress, closing(writer):
        for start in range(0, len(table), size):
            if form == "arff" and weights is not None:
                writer.weights = weights[start : start + size]
            writer.write(block(slice(start, start + size)))
            progress.done = start


def _keep_ids(contents: Contents, kept: list[int], form: str, file: Any) -> None:
    """Ids are guessed in other formats. ARFF has to declare them."""
    attributes, group = contents.table.schema.attributes, contents.table.group_name
    is_grouped = group in [attributes[at].name for at in kept]
    if form != "arff":
        if group is not None and is_grouped and contents.is_declared:
            note(f"Only ARFF records the groups (--group {argument(group)} keeps them together).")
        return
    if group is not None and is_grouped:
        file.write(group_comment(group))
    if ids := [attributes[at] for at in kept if _is_id(contents, at)]:
        note(f"Wrote {listed([it.name for it in ids])} as strings, since no tree should test an identifier.")


def _column(contents: Contents, at: int, rows: slice, declares: bool, unit: str) -> TextColumn | NumberColumn:
    attribute, values = contents.table.schema.attributes[at], contents.table.columns[at][rows]
    if attribute.kind == "nominal":
        return TextColumn(attribute.name, *_used(attribute.values, values), attribute.values)
    if attribute.kind == "string":
        return TextColumn(attribute.name, *_used(contents.texts[at], values), "string")
    if at in contents.lost_digits:
        return _exact_column(contents, at, rows, declares)
    if attribute.kind == "numeric" and not (declares and _is_id(contents, at)):
        return NumberColumn(attribute.name, values)
    numbers, codes = np.unique(values, return_inverse=True)
    if attribute.kind == "numeric":  # declared as a number, an identifier would be tested
        texts = [format_number(number) if number == number else None for number in numbers.tolist()]
        return TextColumn(attribute.name, texts, codes.astype(np.int32), "string")
    if attribute.kind == "time" or (is_clock(attribute.date_pattern) and not declares):
        numbers = numbers if attribute.kind == "time" else numbers / SECOND
        texts = [format_time(time, in_full=True) if time == time else None for time in numbers.tolist()]
        as_clock = declares and not rows.start and _fits_clock((contents.whole or contents.table).columns[at])
        return Times(attribute.name, texts, codes.astype(np.int32), CLOCK_TYPE if as_clock else "string")
    length = {"D": 10, "s": 19, "ms": 23}[unit]
    texts = [
        to_datetime(ms).isoformat("T", "milliseconds")[:length] if ms == ms else None
        for ms in numbers.tolist()
    ]
    return TextColumn(attribute.name, texts, codes.astype(np.int32), f'date "{DATE_TYPES[unit]}"')


def _exact_column(contents: Contents, at: int, rows: slice, declares: bool) -> TextColumn:
    attribute, lost = contents.table.schema.attributes[at], contents.lost_digits[at]

    def exact(row: int, value: float) -> str:
        if attribute.kind == "numeric":
            return lost.get(row) or format_number(value)
        text = to_datetime(value).isoformat("T", "milliseconds")
        return text[:-3] + lost.get(row, text[-3:]).ljust(6, "0")

    cells = enumerate(contents.table.columns[at][rows].tolist(), rows.start or 0)
    texts = [exact(row, value) if value == value else None for row, value in cells]
    codes = np.arange(len(texts), dtype=np.int32)
    if attribute.kind == "date" or (declares and _is_id(contents, at)):  # ARFF's dates stop at milliseconds
        return TextColumn(attribute.name, texts, codes, "string")
    return LongNumbers(attribute.name, texts, codes, "numeric")


def _is_id(contents: Contents, at: int) -> bool:
    attribute = contents.table.schema.attributes[at]
    return attribute.ignored and attribute.name != contents.table.time_name


def _used(texts: Sequence[str], codes: Ints) -> tuple[Sequence[str | None], Ints]:
    """A long list of texts cut down to those that the block uses."""
    if len(texts) <= len(codes):
        return texts, codes
    used, positions = np.unique(codes, return_inverse=True)
    return [texts[code] if code >= 0 else None for code in used.tolist()], positions.astype(np.int32)


def _fits_clock(times: Floats) -> bool:
    """Whether ARFF can hold the times as dates."""
    return not ((times < 0) | (times >= DAY_SECONDS) | (times % 1 > 0)).any()


def _note_strings(contents: Contents, kept: list[int]) -> None:
    """For the times and dates that ARFF's dates can't hold."""
    whole = contents.whole or contents.table
    for at in kept:
        attribute = contents.table.schema.attributes[at]
        name, kind = attribute.name, attribute.kind
        is_too_fine = kind == "date" and at in contents.lost_digits
        if is_too_fine or (kind == "time" and not _fits_clock(whole.columns[at])):
            note(f"Wrote {quoted(name)} as strings ({type_option(name, kind)} reads it).")


def _note_lost_types(contents: Contents, kept: list[int]) -> None:
    schema = contents.table.schema
    inputs = [schema.attributes[at] for at in kept if at != schema.class_index]
    names = [a.name for a in inputs if a.values and all(map(is_number, a.values))]
    if names and contents.is_declared:
        note(f"The labels of {listed(names)} will read back as numbers ({type_option(names[0], 'nominal')}).")
