"""The parts that every calculation has: a node's counts, a split's counts, and what is taken off its gain."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.greedy.plan import attribute_costs
from dtcli.render.reports.document import Block, Figures, Formulas, Prose
from dtcli.render.reports.explain.formulas import (
    TITLES,
    figure,
    impurity_formulas,
    number_format,
    split_equations,
    weight,
)
from dtcli.render.reports.explain.verdict import branch_names
from dtcli.teach.counting import CountTable, RowCounter
from dtcli.teach.proposals import Proposal
from dtcli.teach.selection import AttributeScore, Selection, plain_gain

MOST_LINES = 12  # of values; a longer table keeps the largest


def node_formulas(counter: RowCounter) -> Formulas:
    return Formulas([[TITLES[name], *it] for name, it in impurity_formulas(counter, counter.total).items()])


def proposal_blocks(counter: RowCounter, proposal: Proposal, criterion: str) -> Iterator[Block]:
    split = proposal.scored(counter)
    yield from count_blocks(counter, split, True, [*proposal.branches, "?"])
    yield Formulas(split_equations(counter, split, criterion))


def rows_words(counter: RowCounter) -> str:
    rows, schema = "1 row" if counter.size == 1 else f"{weight(counter.size)} rows", counter.table.schema
    if counter.regression:
        return f"{rows}; the mean of {schema.target.name} is {number_format(counter)(counter.mean)}"
    counts = [f"{name}: {weight(n)}" for name, n in zip(counter.classes, counter.total, strict=True)]
    return f"{rows} ({', '.join(counts)})"


def adjustments(selection: Selection, entry: AttributeScore) -> Iterator[list[str]]:
    settings, schema = selection.plan.settings, selection.counter.table.schema
    if charged := entry.charged:
        bits, charge, net = f"log2({charged.mdl_cuts} cuts)", figure(charged.mdl_charge), figure(charged.gain)
        if not charged.mdl_cuts:
            groups = charged.split.branches(schema)
            bits = f"({len(charged.split.parameters) // 2} values - {groups} groups) × log2({groups})"
        yield ["MDL charge", f"{bits} / {weight(selection.counter.size)}", charge]
        if entry.usable:
            yield ["net gain", f"{figure(plain_gain(charged))} - {charge}", net]
        if entry.usable and selection.criterion.by_ratio:
            yield ["net ratio", f"{net} / {figure(charged.split_info)}", figure(charged.score)]
    if settings.attribute_costs and (candidate := selection.candidates.get(entry.attribute)):
        cost = attribute_costs(schema, settings)[entry.attribute]
        gain = figure(candidate.gain)
        tan, nunez = f"{gain}² / {cost:g}", f"(2^{gain} - 1) / ({cost:g} + 1)^{settings.cost_exponent:g}"
        yield ["merit", {"tan": tan, "nunez": nunez}[settings.cost_criterion], figure(candidate.merit)]


def count_blocks(
    counter: RowCounter, split: CountTable, in_full: bool, names: Sequence[str] = ()
) -> Iterator[Block]:
    """The `names` are for the branches of a split that has no test."""
    number, vectors = number_format(counter), split.with_missing
    names, sizes = branch_names(counter, split.test) if split.test else names, counter.sizes(vectors)
    shown = np.arange(len(split.branches))
    if len(shown) > MOST_LINES and not in_full:
        shown = np.sort(np.argsort(-sizes[:-1], kind="stable")[: MOST_LINES - 2])
    left_out = len(split.branches) - len(shown)
    shown = np.append(shown, len(split.branches)) if sizes[-1] else shown
    scored = np.append(sizes[:-1] > 0, counter.own_branch)
    impurities = counter.impurities(vectors[shown])
    rows = [
        [names[at], *count_cells(counter, vectors[at]), weight(sizes[at])]
        + [number(values[line]) if scored[at] else "-" for values in impurities.values()]
        for line, at in enumerate(shown.tolist())
    ]
    heads = ["mean"] if counter.regression else counter.classes
    yield Figures(["", *heads, "rows", *(TITLES[name] for name in impurities)], rows)
    if left_out:
        yield Prose(f"And {left_out:,} smaller branches. --attribute lists them all.")


def count_cells(counter: RowCounter, vector: Floats) -> list[str]:
    number = number_format(counter)
    return [number(float(counter.means(vector)))] if counter.regression else [*map(weight, vector.tolist())]
