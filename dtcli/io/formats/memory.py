"""Data that Python holds, as a source of typed columns. No library is loaded that the data doesn't need."""

import sys
from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import Table
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.source import Source, numbered_names
from dtcli.io.typed import Coded, Stored, TypedSource, Values

NAME = "the data"
LABEL_TYPES: dict[str, Any] = {"b": "bool", "i": "int", "u": "int", "f": "float"}


def with_label_type(table: Table, source: Source) -> Table:
    """Records whether the classes were given as numbers or truth values, so that answers can be too."""
    assert isinstance(source, TypedSource)
    schema = table.schema
    if schema.regression or source.declared:
        return table
    column = source.column(schema.class_index)
    if isinstance(column, Stored):
        kinds = {"i" if column.is_whole else column.cells.dtype.kind}
    else:
        pairs = zip(column.values, column.texts, strict=False)
        kinds = {np.asarray(value).dtype.kind for value, text in pairs if text in schema.classes}
    types = {LABEL_TYPES.get(kind) for kind in kinds}
    label_type: Any = "float" if types == {"int", "float"} else types.pop() if len(types) == 1 else None
    attributes = list(schema.attributes)
    attributes[schema.class_index] = replace(schema.target, label_type=label_type)
    return replace(table, schema=replace(schema, attributes=tuple(attributes)))


def open_memory(data: Any, options: ReadOptions) -> TypedSource:
    if _is_pandas(data, "DataFrame"):
        from dtcli.io.formats.frame import frame_source

        return frame_source(data, options)
    if _is_pandas(data, "Series"):  # one row of a DataFrame
        data = data.to_dict()
    if hasattr(data, "__arrow_c_stream__"):
        from dtcli.io.formats.arrow import arrow_source

        return arrow_source(data, options)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _of_columns({name: np.atleast_1d(data)[name] for name in data.dtype.names}, options)
    if isinstance(data, np.ndarray):
        if data.ndim != 2:
            raise DtreeError(f"{NAME}: an array needs rows and columns, but its shape is {data.shape}.")
        return _of_unnamed(np.asarray(data).T if isinstance(data, np.matrix) else data.T, options)
    if isinstance(data, Mapping) and {"attributes", "data"} <= data.keys() and "relation" in data:
        return _of_arff(data, options)
    if isinstance(data, Mapping) and data and all(map(_is_column, data.values())):
        return _of_columns(data, options)
    rows = [data] if isinstance(data, Mapping) else data
    if isinstance(rows, list | tuple) and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _of_columns({name: [row.get(name) for row in rows] for name in names}, options)
    kinds = "a path, a DataFrame, an Arrow table, a numpy array, a dict or a list of dicts"
    raise TypeError(f"The data must be {kinds}, not {type(data).__name__}.")


def _of_columns(named: Mapping[Any, Any], options: ReadOptions) -> TypedSource:
    columns = list(named.values())
    if len(lengths := sorted({len(column) for column in columns})) > 1:
        raise DtreeError(f"{NAME}: the columns differ in length, from {lengths[0]:,} to {lengths[-1]:,}.")
    rows = range(lengths[0] if lengths else 0)
    return TypedSource(NAME, [*map(str, named)], lambda at: _values(columns[at]), rows, options)


def _of_unnamed(columns: Any, options: ReadOptions) -> TypedSource:
    """Named, and matched to a model, as the columns of a file without a header are."""
    named = dict(zip(numbered_names(len(columns)), columns, strict=True))
    return _of_columns(named, replace(options, header=False))


def _of_arff(loaded: Mapping[str, Any], options: ReadOptions) -> TypedSource:
    """What liac-arff's `load` returns: dense or sparse, with labels or with their positions."""
    declared = [_declared(name, kind) for name, kind in loaded["attributes"]]
    rows = loaded["data"]
    if isinstance(rows, tuple):  # values, their rows and their columns
        cells, rows = zip(*rows, strict=True), [{} for _ in range(max(rows[1], default=-1) + 1)]
        for value, row, at in cells:
            rows[row][at] = value
    rows = list(rows)

    def column(at: int) -> Values:
        cells = [row.get(at, 0) if isinstance(row, Mapping) else row[at] for row in rows]
        if labels := declared[at].values:
            cells = [labels[cell] if isinstance(cell, int) else cell for cell in cells]
        return Stored(np.array(cells, float)) if declared[at].kind == "numeric" else Coded.of(cells)

    source = TypedSource(NAME, [it.name for it in declared], column, range(len(rows)), options)
    source.declared, source.title = declared, loaded["relation"]
    return source


def _declared(name: str, kind: str | Sequence[str]) -> Attribute:
    if isinstance(kind, str):
        return Attribute(name, "string" if kind.upper() == "STRING" else "numeric")
    return Attribute(name, "nominal", tuple(map(str, kind)))


def _values(column: Any) -> Values:
    if _is_pandas(column, "Series"):
        from dtcli.io.formats.frame import series_values

        return series_values(column)
    if hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        from dtcli.io.formats.arrow import column_values

        return column_values(column)
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "fiubmM" and column.ndim == 1 and not np.ma.is_masked(column):
            return Stored(np.asarray(column))
        column = column.tolist()
    if all(type(cell) is float for cell in column):
        return Stored(np.array(column, float))
    if not any(isinstance(cell, list | tuple | set | dict | np.ndarray) for cell in column):
        return Coded.of(column)
    return Coded.of((None if cell is None else str(cell) for cell in column), "string")


def _is_column(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes | Mapping)


def _is_pandas(data: Any, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(data, getattr(sys.modules["pandas"], kind))
