"""What the explore page shows of a selected node, in words and figures that it has only to lay out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dtcli.data.table import Ints, Table
from dtcli.io.typed_rows import TypedRows
from dtcli.render.reports.document import Figures
from dtcli.render.reports.explain.choice import NOTES, criterion_columns
from dtcli.render.reports.explain.counts import adjustments, count_blocks, node_formulas
from dtcli.render.reports.explain.formulas import number_format, split_equations, weight
from dtcli.render.reports.explain.panel_charts import Bars, number_chart, value_chart
from dtcli.render.reports.explain.verdict import obstacle_words, question
from dtcli.render.text import counted
from dtcli.render.words import cell_text, quantity
from dtcli.teach.counting import CountTable
from dtcli.teach.selected_node import SelectedNode
from dtcli.teach.selection import AttributeScore
from dtcli.workbench import given_tests

PAGE_ROWS = 25


def node_panel(node: SelectedNode) -> dict[str, Any]:
    """The node's counts and impurity, and its attributes from best to worst."""
    counter, selection = node.counter, node.selection
    panel: dict[str, Any] = {
        "size": "No rows",
        "classes": [],
        "formulas": [],
        "columns": [],
        "attributes": [],
    }
    if not selection.attributes:
        return panel
    panel |= {"size": counted(counter.size, "row"), "formulas": node_formulas(counter).equations}
    if counter.regression:
        spread = counter.deviation
        scale = min(spread, abs(counter.mean)) or spread or abs(counter.mean)
        panel["size"] += f", mean {quantity(counter.mean, scale)}, SD {quantity(spread, spread)}"
    else:
        panel["classes"] = Bars(node).key()
    columns = criterion_columns(selection.criterion, with_fall=True)
    if selection.plan.settings.attribute_costs:
        columns["merit"] = "merit"
    ranked = node.ranked()
    most = max(map(node.merit, ranked))
    panel["columns"] = [*columns.values()]
    panel["attributes"] = [_ranked(node, entry, [*columns], most) for entry in ranked]
    return panel


def _ranked(node: SelectedNode, entry: AttributeScore, columns: list[str], most: float) -> dict[str, Any]:
    selection, test, number = node.selection, entry.split.test, number_format(node.counter)
    name, figures = node.schema.attributes[entry.attribute].name, dict(entry.split.figures)
    notes = [NOTES.get(entry.obstacle or "", "") if entry.usable else "not usable"]
    if entry.attribute in selection.ties:
        notes = ["best" if entry.attribute == selection.winner else "tie"]
    if entry.usable:
        figures["merit"] = entry.usable.merit
    if entry.usable and entry.charged:
        figures |= {"gain": entry.usable.gain, "ratio": entry.usable.score}
        notes.append("net of MDL")
    return {
        "name": name,
        "test": question(node.counter, test) if test else name,
        "figures": [number(figures[key]) if key in figures else "" for key in columns],
        "bar": max(node.merit(entry), 0) / most if most > 0 else 0,
        "note": "pure" if entry.obstacle == "pure" else ", ".join(filter(None, notes)),
        "eligible": not entry.obstacle,
        "tested": node.tests(entry.attribute),
        "can_split": test is not None,
    }


def attribute_panel(
    node: SelectedNode,
    attribute: str,
    threshold: float | str | None = None,
    groups: Sequence[Sequence[str]] | None = None,
) -> dict[str, Any]:
    """The calculation for one test: the one given, or else the node's own, or else the attribute's best."""
    index = node.schema.input_named(attribute, "Attribute")
    if (entry := node.selection.attributes.get(index)) is None:
        return {"name": attribute, "remarks": ["No row comes here."]}
    test = node.test if node.tests(index) else entry.split.test
    if groups is not None:
        test = given_tests.grouped(node.schema, index, groups, node.value_weights(index))
    elif threshold is not None:
        test = given_tests.cut_at(node.schema, index, threshold)
    panel: dict[str, Any] = {"name": attribute, "tested": node.tests(index), "remarks": []}
    if reason := obstacle_words(node.selection, entry):
        panel["remarks"].append(f"The learner would not take it: {reason}.")
    split = entry.split if test == entry.split.test else node.counter.split(index, test)
    if node.schema.attributes[index].kind == "nominal":
        assert test
        panel["values"] = value_chart(node, test)
    else:
        panel["chart"] = number_chart(node, index, split)
    if test:
        panel |= _calculation(node, entry, split, panel["remarks"])
    return panel


def _calculation(
    node: SelectedNode, entry: AttributeScore, split: CountTable, remarks: list[str]
) -> dict[str, Any]:
    counter, selection = node.counter, node.selection
    assert split.test
    formulas = split_equations(counter, split, selection.plan.settings.criterion)
    table, *more = count_blocks(counter, split, False)
    assert isinstance(table, Figures)
    if more:
        remarks = [*remarks, f"The table has the largest of {len(split.branches):,} branches."]
    best = entry.split
    if split.branches.shape == best.branches.shape and np.allclose(split.branches, best.branches, 1e-12):
        formulas += adjustments(selection, entry)  # the charge is the learner's, for choosing this test
        if best.test and (words := question(counter, best.test)) != question(counter, split.test):
            remarks = [*remarks, f"This test parts these rows just as {words} does."]
    elif not selection.allows(entry.attribute, split):
        remarks = [*remarks, "The learner would not allow branches this small."]
    return {
        "test": question(counter, split.test, written=True),
        "branches": {"header": table.header, "rows": table.rows},
        "formulas": formulas,
        "remarks": remarks,
    }


def rows_panel(node: SelectedNode, start: int = 0, typed: TypedRows | None = None) -> dict[str, Any]:
    """A page of the node's rows, the class first. A shared or weighted row has its weight here."""
    table, schema, total = node.table, node.schema, len(node.rows)
    start = min(max(start, 0), max(total - 1, 0)) // PAGE_ROWS * PAGE_ROWS
    rows, weights = node.rows[start : start + PAGE_ROWS], node.weights[start : start + PAGE_ROWS]
    in_data = rows if table.origins is None else table.origins[rows]
    columns = [("row", True, [*map(str, (in_data + 1).tolist())])]
    if (node.weights != 1).any():
        columns.append(("weight", True, [*map(weight, weights.tolist())]))
    numbers = {attribute.name for attribute in schema.attributes if attribute.kind == "numeric"}
    given = typed.columns(in_data) if typed else _as_read(table, rows)
    for name, cells in sorted(given, key=lambda column: column[0] != schema.target.name):
        columns.append((name, name in numbers, cells))
    names, numeric, texts = zip(*columns, strict=True)
    return {
        "header": names,
        "numeric": numeric,
        "rows": [*zip(*texts, strict=True)],
        "caption": f"{start + 1:,} to {start + len(rows):,} of {total:,}" if total else "No rows",
        "previous": start - PAGE_ROWS if start else None,
        "next": start + PAGE_ROWS if start + PAGE_ROWS < total else None,
    }


def _as_read(table: Table, rows: Ints) -> Iterator[tuple[str, list[str]]]:
    for index in [table.schema.class_index, *table.schema.inputs]:
        attribute = table.schema.attributes[index]
        texts = (cell_text(attribute, cell) for cell in table.columns[index][rows].tolist())
        yield attribute.name, ["?" if text is None else text for text in texts]
