"""Taking rows from all that a file holds. In a table of counts, one row's cases can go different ways."""

from dataclasses import replace

import numpy as np

from dtcli.data import weights
from dtcli.data.schema import Attribute
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.io.infer.contents import Contents
from dtcli.io.infer.identifiers import is_row_counter, looks_like_id
from dtcli.io.write.columns import unused_name
from dtcli.messages import quoted
from dtcli.runtime.feedback import note


def with_counts(contents: Contents) -> Contents:
    """Marked as a table of counts, if learning would take it for one. No weight changes."""
    table, kind = contents.table, contents.options.weight_kind
    if kind is None and (name := table.schema.weight) is not None:
        if weights.seem_counts(table, name):
            kind = "counts"
            note(f"Read {quoted(name)} as counts of cases (--weight-kind relative keeps each row whole).")
        else:
            note(f"Read {quoted(name)} as relative weights, so each row stays whole (see --weight-kind).")
    if kind != "counts":
        return contents
    counted = weights.as_in_training(replace(table, schema=replace(table.schema, weight_kind=kind)))
    return contents._replace(table=counted)


def with_named_counter(contents: Contents) -> Contents:
    """A first column of row numbers is known by its run of 1, 2, 3. With that broken, it needs a name."""
    schema, values = contents.table.schema, contents.table.columns[0]
    first = schema.attributes[0]
    named = schema.weight, contents.table.group_name, contents.table.time_name
    if not first.ignored or first.kind != "numeric" or first.name in named:
        return contents
    if looks_like_id(first.name) or not is_row_counter(first.name, values, True):
        return contents
    name = unused_name(first.name, [it.name.removesuffix("_id") for it in schema.attributes[1:]]) + "_id"
    note(f"Wrote the row numbers {quoted(first.name)} as {quoted(name)}, so that trees still leave them out.")
    return with_column(contents, 0, replace(first, name=name), values, contents.lost_digits.get(0))


def take(contents: Contents, rows: Ints, counts: Floats | None = None) -> Contents:
    """These rows, in this order. `counts`, one for each of them, replace their weights."""
    table = contents.table.take(rows)
    if counts is not None:
        pairs = zip(table.schema.attributes, table.columns, strict=True)
        columns = tuple(counts if it.name == table.schema.weight else column for it, column in pairs)
        table = replace(table, columns=columns, weights=counts)
    lost = {at: moved(digits, rows) for at, digits in contents.lost_digits.items()}
    return contents._replace(table=table, lost_digits=lost, whole=contents.whole or contents.table)


def take_cases(contents: Contents, cases: Table, rows: Ints, counts: Floats | None = None) -> Contents:
    """Rows of `cases`, which is the table as `written_out` gives it. `counts` are a Fold's."""
    if cases.origins is not None:
        counts = np.bincount(cases.origins[rows]).astype(float)
    if counts is None:
        return take(contents, rows)
    rows = np.flatnonzero(counts).astype(np.int32)
    return take(contents, rows, counts[rows])


def moved(digits: dict[int, str], sources: Ints) -> dict[int, str]:
    """A column's lost digits, once each row has the value of its source."""
    rows = np.flatnonzero(np.isin(sources, [*digits]))
    return {row: digits[source] for row, source in zip(rows.tolist(), sources[rows].tolist(), strict=True)}


def with_column(
    contents: Contents, at: int, attribute: Attribute, values: Column, digits: dict[int, str] | None = None
) -> Contents:
    table, schema = contents.table, contents.table.schema
    schema = replace(schema, attributes=(*schema.attributes[:at], attribute, *schema.attributes[at + 1 :]))
    table = replace(table, schema=schema, columns=(*table.columns[:at], values, *table.columns[at + 1 :]))
    lost = {other: it for other, it in contents.lost_digits.items() if other != at}
    return contents._replace(table=table, lost_digits=lost if digits is None else lost | {at: digits})
