"""Writing Parquet, a row group for each block. Arrays are built from buffers, so that pandas isn't loaded."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dtcli.data.table import Column
from dtcli.io.formats.parquet import ParquetSource
from dtcli.io.infer.contents import Contents
from dtcli.io.values.dates import coarsest_unit
from dtcli.io.values.times import DAY_SECONDS, parse_time
from dtcli.io.write.columns import InputColumn, NumberColumn, OutColumn, Times, WholeNumbers, with_types
from dtcli.io.write.text import Writer

TICKS = {"us": 1e6, "ns": 1e9}  # in a second
LAST_NANOSECOND = 9.2e12  # as far from 1970 as 64 bits of them reach, in milliseconds


class ParquetWriter(Writer):
    """A column holds floats or text, unless `types` has an Arrow type for its name."""

    def __init__(self, file: Any, types: dict[str, Any] | None = None) -> None:
        super().__init__(file)
        self.types = types or {}
        self._writer: Any = None

    def write(self, columns: Sequence[OutColumn]) -> None:
        table = pa.RecordBatch.from_arrays([*map(self._array, columns)], [it.name for it in columns])
        self._writer = self._writer or pq.ParquetWriter(self.file, table.schema, write_page_checksum=True)
        self._writer.write_batch(table)

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _array(self, column: OutColumn) -> Any:
        if isinstance(column, InputColumn):
            if isinstance(source := column.block.source, ParquetSource):
                return source.original(column.block, column.column)
            return self._array(with_types(column))
        if isinstance(column, NumberColumn):
            floats = _of_buffer(pa.float64(), column.values, ~np.isnan(column.values))
            usual = pa.int64() if isinstance(column, WholeNumbers) else pa.float64()
            return floats.cast(self.types.get(column.name, usual))
        kind = self.types.get(column.name, pa.string())
        is_known = np.array([text is not None for text in (*column.texts, None)])
        codes = _of_buffer(pa.int32(), column.codes.astype(np.int32), is_known[column.codes])
        if isinstance(column, Times):
            seconds = np.array([parse_time(text or "") or 0 for text in column.texts])
            return _of_buffer(kind, np.rint(seconds * TICKS[kind.unit]).astype(np.int64)).take(codes)
        texts = [(text or "").encode() for text in column.texts]
        ends = pa.py_buffer(np.cumsum([0, *map(len, texts)], dtype=np.int64))
        values = pa.LargeStringArray.from_buffers(len(texts), ends, pa.py_buffer(b"".join(texts)))
        if pa.types.is_dictionary(kind):
            return pa.DictionaryArray.from_arrays(codes, values.cast(pa.string()), ordered=kind.ordered)
        return values.take(codes).cast(kind)


def arrow_type(contents: Contents, at: int, is_time: bool) -> Any:
    """The plainest type that loses nothing of the column."""
    attribute, values = contents.table.schema.attributes[at], contents.table.columns[at]
    lost = contents.lost_digits.get(at, {})
    if is_time:
        seconds = values[~np.isnan(values)] / (1000 if attribute.kind == "date" else 1)
        is_fine = (np.rint(seconds * 1e6) / 1e6 != seconds).any() and abs(seconds).max() < 9e9
        unit = "ns" if is_fine else "us"
        return pa.duration(unit) if ((seconds < 0) | (seconds >= DAY_SECONDS)).any() else pa.time64(unit)
    if attribute.kind == "date" and lost:
        digits = max(map(len, lost.values()))
        fits = digits <= 9 and np.nanmax(abs(values)) < LAST_NANOSECOND
        return pa.timestamp("us") if digits <= 6 else pa.timestamp("ns") if fits else pa.string()
    if attribute.kind == "date":
        return pa.date32() if coarsest_unit(values) == "D" else pa.timestamp("ms")
    if attribute.kind == "numeric" and lost:
        others = np.delete(values, [*lost])
        return _exact_type([*lost.values(), *map(repr, np.unique(others[~np.isnan(others)]).tolist())])
    if attribute.kind == "numeric":
        return pa.float64() if ((values % 1 > 0) | (abs(values) > 2**53)).any() else pa.int64()
    labels = contents.texts.get(at, attribute.values)
    if labels and not (attribute.ordered or contents.is_declared):
        if {*labels} <= {"True", "False"}:
            return pa.bool_()
        are_wholes = all(it.isascii() and it.isdigit() and it[0] != "0" and len(it) < 20 for it in labels)
        if are_wholes and 2**53 < max(map(int, labels)) < 2**63:  # they were read as labels for their length
            return pa.int64()
    is_nominal = attribute.kind == "nominal" and labels
    return pa.dictionary(pa.int32(), pa.string(), attribute.ordered) if is_nominal else pa.string()


def _exact_type(texts: list[str]) -> Any:
    parts = [format(Decimal(text), "f").lstrip("-").partition(".") for text in texts]
    decimals = max(len(fraction.rstrip("0")) for _, _, fraction in parts)
    digits = decimals + max(len(whole) for whole, _, _ in parts)
    if all(text.removesuffix(".0").lstrip("-").isdigit() and abs(Decimal(text)) < 2**63 for text in texts):
        return pa.int64()
    return pa.decimal128(38, decimals) if digits <= 38 else pa.string()


def _of_buffer(kind: Any, cells: Column, is_known: Column | None = None) -> Any:
    bitmap = None if is_known is None else pa.py_buffer(np.packbits(is_known, bitorder="little"))
    return pa.Array.from_buffers(kind, len(cells), [bitmap, pa.py_buffer(np.ascontiguousarray(cells))])
