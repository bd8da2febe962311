"""What a table holds: types, missing values, ranges and the balance of its classes."""

from typing import Any

import numpy as np

from dtcli.data.table import Table
from dtcli.io.infer.contents import Contents
from dtcli.io.values.dates import format_date
from dtcli.io.values.times import format_time


def summarise(contents: Contents) -> dict[str, Any]:
    """The report of `dtree describe`. Counts of values are sums of weights; the other figures count rows."""
    summary = summarise_table(contents.table)
    for at, entry in enumerate(summary["attributes"]):
        if entry["type"] == "string":
            entry["distinct"] = contents.distinct[at]
    return summary


def summarise_table(table: Table) -> dict[str, Any]:
    """Of a table that no longer has the text of its string columns."""
    return {
        "rows": len(table),
        "total_weight": float(table.weights.sum()),
        "class": table.schema.target.name,
        "attributes": [_attribute(table, at) for at in range(len(table.columns))],
    }


def _attribute(table: Table, at: int) -> dict[str, Any]:
    schema = table.schema
    attribute, missing = schema.attributes[at], table.missing(at)
    role = "ignored" if attribute.ignored or attribute.kind == "string" else "input"
    role = "class" if at == schema.class_index else "weight" if attribute.name == schema.weight else role
    if attribute.name in (table.group_name, table.time_name):
        role = "time" if attribute.name == table.time_name else "group"
    entry = {"name": attribute.name, "type": attribute.kind, "role": role, "missing": int(missing.sum())}
    if attribute.kind == "nominal":
        counts = np.bincount(table.columns[at] + 1, table.weights, len(attribute.values) + 1)[1:]
        return entry | {"values": list(attribute.values), "counts": counts.tolist()}
    if attribute.kind == "string":
        return entry
    known = table.columns[at][~missing]
    if not len(known):
        return entry
    low, high = float(known.min()), float(known.max())
    if attribute.kind == "date":
        return entry | {"min": format_date(low), "max": format_date(high)}
    if attribute.kind == "time":
        return entry | {"min": format_time(low), "max": format_time(high)}
    scale = 2.0**64 if max(-low, high) > 1e280 else 1.0  # keeps the sum finite
    return entry | {"min": low, "max": high, "mean": float((known / scale).mean()) * scale}
