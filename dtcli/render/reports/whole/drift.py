"""What has moved since training, as JSON and as a part of the report."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from textwrap import shorten
from typing import Any

import numpy as np

from dtcli.evaluate.drift.columns import ColumnShift
from dtcli.evaluate.drift.leaves import LeafShift
from dtcli.evaluate.drift.shifts import Shifts
from dtcli.evaluate.drift.stability import CHANCE, MAJOR, MODERATE, Stability
from dtcli.messages import listed
from dtcli.model.base import Model
from dtcli.model.tree_model import TreeModel
from dtcli.render.conditions import leaf_conditions
from dtcli.render.rates import rate
from dtcli.render.reports.document import Block, Figures, Prose, Remark
from dtcli.render.text import counted, decimal
from dtcli.render.words import exact_threshold

MOST_LISTED = 40  # columns or leaves
FEW_COLUMNS = 8  # up to so many have their shares shown, even if they are stable
LONGEST_CONDITIONS = 300  # the segments have them in full
SCALE = (
    f"PSI is the population stability index. From {MODERATE} it is a moderate shift, and from {MAJOR} a "
    "major one, unless so few rows could differ that much by chance."
)
NO_PROFILES = (
    "This model was saved without the spread of its training columns, so they have no stability index. "
    "Train it again to get one."
)


def drift_json(model: Model, shifts: Shifts) -> dict[str, Any]:
    return {
        "leaves": shifts.leaves and _leaves_json(model.trees[0], shifts.leaves),
        "columns": [_column_json(column) for column in shifts.columns],
    }


def _stability_json(stability: Stability | None) -> dict[str, Any]:
    if stability is None:
        return dict.fromkeys([*Stability._fields, "shifted"])
    return stability._asdict() | {"shifted": stability.shifted}


def _leaves_json(model: TreeModel, shift: LeafShift) -> dict[str, Any]:
    tree = model.tree
    top = replace(model, tree=tree.cut(np.isin(np.arange(len(tree)), shift.nodes)))
    firsts = [int(first) + 1 for first in tree.leaves_before[shift.nodes]]
    bins = [
        {"first": first, "last": after - 1, "conditions": words, "training": then, "now": now}
        for (first, after), words, then, now in zip(
            pairwise([*firsts, tree.leaves + 1]),
            leaf_conditions(top).values(),
            shift.before.tolist(),
            shift.after.tolist(),
            strict=True,
        )
    ]
    return _stability_json(shift.stability) | {"bins": bins}


def _column_json(column: ColumnShift) -> dict[str, Any]:
    nominal, profile = column.attribute.kind == "nominal", column.profile
    shares = zip(_bin_names(column), column.before.tolist(), column.after.tolist(), strict=True)
    return {
        "name": column.attribute.name,
        **_stability_json(column.stability),
        "missing_in_training": profile and profile.missing,
        "missing": column.missing,
        "unseen": column.novel if nominal else None,
        "unseen_values": column.unseen,
        "outside_range": column.novel if column.attribute.range else None,
        "bins": [{"bin": name, "training": then, "now": now} for name, then, now in shares if then or now],
    }


def _bin_names(column: ColumnShift) -> list[str]:
    attribute = column.attribute
    if column.profile is None:
        return []
    if attribute.kind == "nominal":
        values = [attribute.values[int(code)] for code in column.profile.bounds]
        return [*values, "(other values)", "(missing)", "(unseen values)"]
    cuts = [exact_threshold(attribute, it) for it in column.profile.bounds]
    between = [f"over {low} to {high}" for low, high in pairwise(cuts)]
    ranges = [f"up to {cuts[0]}", *between, f"over {cuts[-1]}"] if cuts else ["(any value)"]
    ends = " to ".join(exact_threshold(attribute, it) for it in attribute.range)
    return [*ranges, "(missing)", f"(outside {ends})"]


def drift_report(figures: dict[str, Any]) -> Iterator[Block]:
    leaves, columns = figures["leaves"], figures["columns"]
    if not columns:
        yield Prose("The model tests no column, so there is nothing to compare.")
        return
    profiled = [it for it in columns if it["verdict"]]
    if leaves:
        yield Prose(f"The leaves' shares: {leaves['verdict']} (PSI {decimal(leaves['psi'])}).")
    yield Prose(_finding(profiled) if profiled else NO_PROFILES)
    yield _overview(columns[:MOST_LISTED])
    yield from _rest(len(columns), "column")
    if leaves or profiled:
        yield Remark(SCALE)
    for column in columns[:MOST_LISTED]:
        if column["unseen_values"]:
            yield Prose(
                f"The commonest unseen values of {column['name']}: {listed(column['unseen_values'])}."
            )
    if leaves:
        yield _leaf_table(leaves["bins"])
        yield from _rest(len(leaves["bins"]), "branch")
    for place, column in enumerate(profiled[:MOST_LISTED]):
        if column["shifted"] or place < FEW_COLUMNS:
            rows = [[it["bin"], *_side_by_side(it)] for it in column["bins"]]
            caption = f"{column['name']}: {column['verdict']}"
            yield Figures([column["name"], "training", "now", "change"], rows, caption=caption)


def _finding(columns: list[dict[str, Any]]) -> str:
    tested = counted(len(columns), "tested column")
    if shifted := [it["name"] for it in columns if it["shifted"]]:
        return f"{len(shifted)} of {tested} {'have' if shifted[1:] else 'has'} shifted: {listed(shifted)}."
    if any(it["verdict"] == CHANCE for it in columns):
        return "No tested column has moved by more than chance allows with so few rows."
    return "No tested column has shifted."


def _overview(columns: list[dict[str, Any]]) -> Figures:
    """A figure that no column has gets no place."""
    figures = {
        "PSI": [None if it["psi"] is None else decimal(it["psi"]) for it in columns],
        "verdict": [it["verdict"] for it in columns],
    }
    shares = {"was missing": "missing_in_training", "missing": "missing", "unseen": "unseen"}
    for title, key in (shares | {"out of range": "outside_range"}).items():
        figures[title] = [None if it[key] is None else rate(it[key]) for it in columns]
    figures = {title: cells for title, cells in figures.items() if any(cells)}
    rows = [[it["name"], *(cells[at] or "-" for cells in figures.values())] for at, it in enumerate(columns)]
    shifted = [at for at, it in enumerate(columns) if it["shifted"]]
    return Figures(["column", *figures], rows, words=[2] if "verdict" in figures else [], marked=shifted)


def _leaf_table(bins: list[dict[str, Any]]) -> Figures:
    rows = [
        [
            _leaf_numbers(it),
            *_side_by_side(it),
            shorten(it["conditions"], LONGEST_CONDITIONS, placeholder=" ..."),
        ]
        for it in sorted(bins, key=lambda it: -abs(it["now"] - it["training"]))[:MOST_LISTED]
    ]
    header, caption = ["leaf", "training", "now", "change", "conditions"], "The leaves, by how far they moved"
    return Figures(header, rows, words=[4], caption=caption, ends_in_prose=True)


def _leaf_numbers(part: dict[str, Any]) -> str:
    return str(part["first"]) if part["first"] == part["last"] else f"{part['first']} to {part['last']}"


def _side_by_side(shares: dict[str, Any]) -> list[str]:
    return [rate(shares["training"]), rate(shares["now"]), f"{shares['now'] - shares['training']:z.1%}"]


def _rest(count: int, noun: str) -> Iterator[Remark]:
    if count > MOST_LISTED:
        yield Remark(f"and {count - MOST_LISTED:,} more (--format json lists every {noun})")
