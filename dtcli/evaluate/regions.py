"""What a tree answers over the plane of two attributes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.learn.learner import Learner
from dtcli.learn.monotone import MonotoneLearner
from dtcli.learn.training import counted_rows, ignoring
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.base import Model
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree_model import TreeModel

T = TypeVar("T")
STEPS = 300
MOST_THRESHOLDS = 100  # on an axis: those that the most rows meet
OVERHANG = 0.04  # of a numeric attribute's range, so that no row lies on the frame


class Side(NamedTuple):
    attribute: Attribute
    edges: Floats  # of the grid's cells
    middles: Column  # a nominal attribute has a cell for each value
    seen: Column  # in the rows that have both attributes and a class
    thresholds: Sequence[float] = ()  # of the borders that cross it, the weightiest first


class Regions(NamedTuple):
    model: Model
    x: Side
    y: Side
    answers: Column  # by y and x
    actual: Column  # of the rows seen
    borders: Floats  # straight lines between leaves, each as two points
    held: dict[int, float]  # the value of each other attribute that the model tests


def learnt_regions(table: Table, learner: Learner, names: Sequence[str] = ()) -> Regions:
    """Of a tree that learns from the two named attributes alone; by default, from the two most tested."""
    schema = table.schema
    pair = _named(schema, names) or _most_tested(learner.train(table))
    rows, others = _complete_rows(table, pair), set(schema.inputs) - set(pair)
    return _regions(_without(learner, schema, others).train(ignoring(table, others)), table, pair, rows)


def saved_regions(model: Model, table: Table, names: Sequence[str] = ()) -> Regions:
    """Any other attribute that the model tests is held at its median or commonest value in the table."""
    pair = _named(model.schema, names) or _most_tested(model)
    return _regions(model, table, pair, _complete_rows(table, pair))


def _named(schema: Schema, names: Sequence[str]) -> list[int]:
    if len(schema.inputs) < 2:
        raise DtreeError(
            f"A boundary needs two attributes that a tree may test, but the data has {len(schema.inputs)}."
        )
    pair = [schema.input_named(name, "--attributes") for name in names]
    if len({*pair}) < len(pair):
        raise DtreeError("--attributes takes two different attributes.")
    return pair


def _complete_rows(table: Table, pair: list[int]) -> Ints:
    rows = counted_rows(table, None)
    rows = rows[~(table.missing(pair[0]) | table.missing(pair[1]))[rows]]
    if not len(rows):
        both = " and ".join(repr(table.schema.attributes[at].name) for at in pair)
        raise DtreeError(f"No row has a class and values for both {both}. Choose others with --attributes.")
    return rows


def _regions(model: Model, table: Table, pair: list[int], rows: Ints) -> Regions:
    held = {at: _typical(table, at) for at in model.tested_attributes() if at not in pair}

    def crossed(across: Column, up: Column) -> Table:
        """A row for each pair of values, by `up` and then `across`."""
        unread = np.zeros(len(across) * len(up))
        columns = {at: np.full(len(unread), value, table.columns[at].dtype) for at, value in held.items()}
        columns |= {at: it.ravel() for at, it in zip(pair, np.meshgrid(across, up), strict=True)}
        return Table(model.schema, tuple(columns.get(at, unread) for at in range(len(table.columns))), unread)

    x, y = (_side(model.schema.attributes[at], table.columns[at][rows]) for at in pair)
    answers = model.predict(crossed(x.middles, y.middles)).reshape(len(y.middles), -1)
    place = model.leaf_nodes if isinstance(model, TreeModel) else model.predict
    upright = _borders(
        _cuts(model, pair[0], x), y, lambda ends: place(crossed(ends, y.middles)).reshape(-1, 2).T
    )
    level = _borders(_cuts(model, pair[1], y), x, lambda ends: place(crossed(x.middles, ends)).reshape(2, -1))
    x, y = (
        it._replace(thresholds=[*dict.fromkeys(lines[:, 0, 0].tolist())])
        for it, lines in [(x, upright), (y, level)]
    )
    return Regions(model, x, y, answers, table.target[rows], np.vstack([upright, level[:, :, ::-1]]), held)


def _typical(table: Table, attribute: int) -> float:
    """A value that some row has; or a missing value, if all are."""
    column = table.columns[attribute]
    known = column[~table.missing(attribute)]
    if not len(known):
        return float(column[0])
    return float(
        np.sort(known)[(len(known) - 1) // 2] if known.dtype.kind == "f" else np.bincount(known).argmax()
    )


def _cuts(model: Model, attribute: int, side: Side) -> list[float]:
    """The thresholds within view. An ensemble has too many to mean anything."""
    met: defaultdict[float, float] = defaultdict(float)
    for test, weight in _tests(model) if not model.is_ensemble and side.attribute.kind != "nominal" else ():
        if (test.kind, test.attribute) == (SplitKind.CUTS, attribute):
            for cut in test.parameters:
                met[cut] += weight
    in_view = [cut for cut in met if side.edges[0] < cut < side.edges[-1]]
    return sorted(in_view, key=lambda cut: -met[cut])[:MOST_THRESHOLDS]


def _borders(cuts: list[float], along: Side, places: Callable[[Floats], Column]) -> Floats:
    """The stretches where a cut matters. `places` gives, for two values, where each cell along it ends up."""
    lines = []
    for cut in cuts:
        below, above = places(np.array([cut, np.nextafter(cut, np.inf)]))
        ends = along.edges[np.flatnonzero(np.diff(below != above, prepend=False, append=False))]
        lines += [[(cut, start), (cut, stop)] for start, stop in ends.reshape(-1, 2)]
    return np.array(lines, float).reshape(-1, 2, 2)


def _without(learner: Learner, schema: Schema, dropped: set[int]) -> Learner:
    """With options that name none of the `dropped` attributes."""

    def kept(pairs: tuple[tuple[str, T], ...], option: str) -> tuple[tuple[str, T], ...]:
        return tuple(it for it in pairs if schema.input_named(it[0], option) not in dropped)

    if isinstance(learner, MonotoneLearner):
        return replace(learner, monotone=kept(learner.monotone, "--monotone"))
    if not isinstance(learner, GreedyTree):
        return learner
    prices = kept(learner.attribute_costs, "--attribute-cost")
    prefer = tuple(schema.attributes[at].name for at in learner.preferred(schema) if at not in dropped)
    return replace(learner, attribute_costs=prices, prefer=prefer)


def _most_tested(model: Model) -> list[int]:
    """By the weight of the rows that meet their tests."""
    met = np.zeros(len(model.schema.attributes))
    for test, weight in _tests(model):
        met[test.attributes()] += weight
    return sorted(sorted(model.schema.inputs, key=lambda at: -met[at])[:2])


def _tests(model: Model) -> Iterator[tuple[Split, float]]:
    yield from ((test, rule.rows) for rule in model.rules for test, _ in rule.premises)
    for tree in (it.tree for it in model.trees):
        yield from ((tree.tests(at)[0], tree.weights[at]) for at in np.flatnonzero(tree.branches).tolist())


def _side(attribute: Attribute, seen: Column) -> Side:
    if attribute.kind == "nominal":
        count = len(attribute.values)
        if count > STEPS:
            raise DtreeError(
                f"{attribute.name!r} has {count:,} values, and an axis has room for {STEPS}. "
                "Choose others with --attributes."
            )
        return Side(
            attribute, np.arange(-0.5, count, dtype=np.float64), np.arange(count, dtype=np.int32), seen
        )
    room = OVERHANG * (np.ptp(seen) or abs(seen[0]) or 1)
    edges: Floats = np.linspace(seen.min() - room, seen.max() + room, STEPS + 1)
    return Side(attribute, edges, (edges[:-1] + edges[1:]) / 2, seen)
