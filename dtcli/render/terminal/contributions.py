"""Contributions in words: the largest in a line for each row, or all of one case's in a table."""

import math
from functools import partial

import numpy as np

from dtcli.data.table import Table
from dtcli.io.write.columns import TextColumn
from dtcli.render.text import counted, trimmed
from dtcli.render.words import cell_text, quoted_if_signed
from dtcli.shapley.explainer import ShapleyExplainer

LARGEST = 3  # that a line names
DIGITS = 3  # of a row's largest contribution; the other figures have as many places
MOST_PLACES = 12


def largest_in_words(explainer: ShapleyExplainer, table: Table) -> list[str]:
    """As in `p(no) = 0.8: base 0.357, +0.25 for outlook = sunny, +0.193 for humidity = 90`."""
    model, inputs, found = explainer.model, table.schema.inputs, explainer.explain(table)
    order = np.argsort(-np.abs(found.values), axis=1, kind="stable")
    ranked = np.take_along_axis(found.values, order, axis=1)
    remarks = [""] * len(table)
    if model.kind == "boosted" and not model.schema.regression:
        chances = model.probabilities(table)[table.all_rows(), found.explained]
        remarks = [f" (p {chance:.3g})" for chance in chances.tolist()]
    rests, others = ranked[:, LARGEST:].sum(axis=1), np.count_nonzero(ranked[:, LARGEST:], axis=1)
    fields = found.explained, found.totals, found.base, order[:, :LARGEST], ranked[:, :LARGEST], rests, others
    texts = []
    for row, (explained, total, base, places, values, rest, count) in enumerate(
        zip(*(field.tolist() for field in fields), strict=True)
    ):
        figure = partial(_figure, _places(explainer, values[0] if values else 0))
        parts = [f"{explainer.names[explained]} = {figure(total, '')}{remarks[row]}: base {figure(base, '')}"]
        for place, value in zip(places, values, strict=True):
            if (amount := figure(value, "+")) != "+0":
                parts.append(f"{amount} for {_fact(table, inputs[place], row)}")
        if (amount := figure(rest, "+")) != "+0":
            parts.append(f"{amount} for {counted(count, 'other')}")
        texts.append(", ".join(parts))
    return texts


def case_columns(explainer: ShapleyExplainer, table: Table) -> list[TextColumn]:
    """The first row's base, each tested attribute from the largest contribution down, and the total."""
    found = explainer.explain(table)
    schema, values = table.schema, found.values[0]
    order = np.argsort(-np.abs(values), kind="stable")
    order = order[np.isin(schema.inputs, explainer.model.tested_attributes())[order]]
    attributes = np.take(schema.inputs, order).tolist()
    places = _places(explainer, np.abs(values).max(initial=0))
    cells = [cell_text(schema.attributes[at], table.columns[at][0]) or "?" for at in attributes]
    figures = [
        f"{found.base[0]:z.{places}f}",
        *(f"{value:+z.{places}f}" for value in values[order]),
        f"{found.totals[0]:z.{places}f}",
    ]
    heading = "contribution"
    width = max(map(len, [heading, *figures]))
    columns = {
        "attribute": [
            "(base)",
            *(schema.attributes[at].name for at in attributes),
            f"= {explainer.names[found.explained[0]]}",
        ],
        "value": ["", *cells, ""],
        heading: [text.rjust(width) for text in figures],
    }
    return [TextColumn(name, texts, np.arange(len(texts), dtype=np.int32)) for name, texts in columns.items()]


def _places(explainer: ShapleyExplainer, largest: float) -> int:
    if not (explainer.model.schema.regression and largest):
        return DIGITS
    return min(max(DIGITS - 1 - math.floor(math.log10(abs(largest))), 0), MOST_PLACES)


def _figure(places: int, number: float, sign: str) -> str:
    return trimmed(f"{number:{sign}z.{places}f}")


def _fact(table: Table, at: int, row: int) -> str:
    attribute = table.schema.attributes[at]
    value = cell_text(attribute, table.columns[at].item(row))
    return f"{attribute.name} missing" if value is None else f"{attribute.name} = {quoted_if_signed(value)}"
