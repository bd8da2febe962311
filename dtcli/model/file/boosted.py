"""Boosted trees in the model file. Kernels check nothing, so reading checks it all."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Flags, Ints
from dtcli.errors import DtreeError
from dtcli.model.boosted.bins import MOST_BINS, Binning
from dtcli.model.boosted.trees import COLUMN, FIRST, NEW, OLD, OTHERS, Trees
from dtcli.model.file.fields import MAX_COUNT, picked, read_array, shortest

if TYPE_CHECKING:
    from dtcli.model.boosted.model import BoostedTrees

MOVE_KEYS = "from_leaf", "to_leaf", "column", "first_bin", "more_bins"
LARGEST_SCORE = 1e308  # of all the trees together
MOST_LEAVES = 256  # of a tree


def boosted_json(model: "BoostedTrees") -> dict[str, Any]:
    """Only what some split needs: bins that no move tells apart become one."""
    moves = np.concatenate([trees.moves for trees in model.sums])
    merged = _merged_bins(moves, len(model.binnings))
    first = merged[moves[:, COLUMN], moves[:, FIRST]]
    last = merged[moves[:, COLUMN], (moves[:, FIRST] + moves[:, OTHERS]) & 255]
    moves[:, FIRST], moves[:, OTHERS] = first, (last - first) & 255
    moves[:, COLUMN] = np.searchsorted(model.tested_columns, moves[:, COLUMN])
    held = [(trees, _is_leaf(trees.leaf_counts, trees.values.shape[1])) for trees in model.sums]
    return {
        "classes": [model.schema.classes[label] for label in model.classes],
        "first_scores": model.first_scores.tolist(),
        "columns": [
            _column_json(model.binnings[at], merged[at], model.schema) for at in model.tested_columns
        ],
        "trees": {
            "move_counts": np.concatenate([np.diff(trees.ends, prepend=0) for trees in model.sums]),
            **dict(zip(MOVE_KEYS, np.ascontiguousarray(moves.T), strict=True)),
            "scores": np.concatenate([trees.values[leaves] for trees, leaves in held]),
            "weights": shortest(np.concatenate([trees.weights[leaves] for trees, leaves in held])),
        },
    }


def _merged_bins(moves: Ints, columns: int) -> Ints:
    """By column and bin: its new number."""
    starts = np.zeros((columns, 256), bool)
    starts[moves[:, COLUMN], moves[:, FIRST]] = True
    starts[moves[:, COLUMN], (moves[:, FIRST] + moves[:, OTHERS] + 1) & 255] = True
    starts[:, :2] = False, True
    return np.cumsum(starts, axis=1, dtype=np.int32)


def _column_json(binning: Binning, merged: Ints, schema: Schema) -> dict[str, Any]:
    name = schema.attributes[binning.attribute].name
    if not binning.ordered:
        return {"attribute": name, "bins": merged[binning.bin_of].tolist()}
    needed = np.diff(merged[1 : binning.size]) > 0
    return {"attribute": name, "thresholds": binning.thresholds[needed].tolist()}


def _is_leaf(leaf_counts: Ints, width: int) -> Flags:
    return np.arange(width) < leaf_counts[:, np.newaxis]


def read_boosted(document: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The model's own fields."""
    classes = _read_classes(document.get("classes"), schema)
    first_scores = read_array(document, "first_scores", len(classes) if len(classes) > 2 else 1)
    columns, lists = document.get("columns"), document.get("trees")
    if not (isinstance(columns, list) and isinstance(lists, dict)):
        raise DtreeError('it needs a list of "columns", and an object of arrays in "trees"')
    binnings = tuple(_read_columns(columns, schema))
    trees = _read_trees(lists, binnings, len(first_scores))
    with np.errstate(over="ignore"):
        if abs(first_scores).max() + abs(trees.values).max(initial=0) > LARGEST_SCORE:
            raise DtreeError("a score is too large")
    each = len(trees.ends) // len(first_scores)
    sums = tuple(trees.part(output * each, (output + 1) * each) for output in range(len(first_scores)))
    return {"binnings": binnings, "sums": sums, "first_scores": first_scores, "classes": classes}


def _read_classes(names: Any, schema: Schema) -> tuple[int, ...]:
    if isinstance(names, list) and bool(names) != schema.regression:
        given = {name for name in names if isinstance(name, str)}
        classes = tuple(label for label, name in enumerate(schema.classes) if name in given)
        if names == [schema.classes[label] for label in classes]:
            return classes
    raise DtreeError('"classes" must list some values of the class in their order, or none for a number')


def _read_columns(entries: list[Any], schema: Schema) -> Iterator[Binning]:
    inputs = {schema.attributes[index].name: index for index in schema.inputs}
    for number, entry in enumerate(entries):
        try:
            name = entry.get("attribute") if isinstance(entry, dict) else None
            if not isinstance(name, str) or name not in inputs:
                raise DtreeError('it must name an input "attribute" that no other column has')
            yield _read_column(entry, inputs.pop(name), schema)
        except DtreeError as error:
            raise DtreeError(f"column {number}: {error}") from error


def _read_column(entry: dict[str, Any], index: int, schema: Schema) -> Binning:
    attribute = schema.attributes[index]
    if attribute.kind == "nominal" and not attribute.ordered:
        bins = read_array(entry, "bins", len(attribute.values), whole=True)
        if not 1 <= bins.max(initial=0) <= MOST_BINS:
            raise DtreeError(f"its highest bin must be from 1 to {MOST_BINS}")
        return Binning(index, False, np.zeros(0), bins.astype(np.uint8))
    thresholds = read_array(entry, "thresholds")
    if len(thresholds) >= MOST_BINS or (thresholds[1:] <= thresholds[:-1]).any():
        raise DtreeError(f'its "thresholds" must rise, and be fewer than {MOST_BINS}')
    if attribute.ordered and ((thresholds < 0) | (thresholds >= len(attribute.values) - 1)).any():
        raise DtreeError('its "thresholds" must lie between the positions of its values')
    return Binning.at_thresholds(index, thresholds, len(attribute.values))


def _read_trees(lists: dict[str, Any], binnings: tuple[Binning, ...], outputs: int) -> Trees:
    """Those of all the outputs, one after another."""
    counts = read_array(lists, "move_counts", whole=True)
    if len(counts) % outputs:
        raise DtreeError(f'"move_counts" must give each of the {outputs} scores equally many trees')
    total = int(counts.sum(dtype=np.int64))
    moves = np.column_stack([read_array(lists, key, total, whole=True) for key in MOVE_KEYS])
    trees = Trees(moves, np.cumsum(counts, dtype=np.int32), np.zeros(0), np.zeros(0))
    _check_moves(trees, binnings)
    is_leaf = _is_leaf(trees.leaf_counts, trees.leaf_counts.max(initial=1))
    values, weights = np.zeros((2, *is_leaf.shape))
    values[is_leaf], weights[is_leaf] = (
        read_array(lists, key, int(is_leaf.sum())) for key in ("scores", "weights")
    )
    if ((weights < 0) | (weights > MAX_COUNT)).any() or not weights.any(axis=1).all():
        raise DtreeError('"weights" may not be negative, too large, or 0 throughout a tree')
    return trees._replace(values=values, weights=weights)


def _check_moves(trees: Trees, binnings: tuple[Binning, ...]) -> None:
    moves, owners = trees.moves, trees.owners

    def refuse(wrong: Column, problem: str) -> None:
        for move in picked(wrong)[:1]:
            raise DtreeError(f"move {move}: {problem}")

    refuse(moves[:, COLUMN] >= len(binnings), "it must name one of the columns")
    refuse(moves[:, FIRST:].max(axis=1) > MOST_BINS, f"a bin is at most {MOST_BINS}")
    refuse(moves[:, NEW] >= MOST_LEAVES, f"a tree has at most {MOST_LEAVES} leaves")
    refuse(moves[:, OLD] >= moves[:, NEW], "it must go to a later leaf than it comes from")
    before = np.roll(moves, 1, axis=0)
    before[np.diff(owners, prepend=-1) > 0] = 0
    same_split = (moves[:, :FIRST] == before[:, :FIRST]).all(axis=1)
    refuse(
        ~same_split & (moves[:, NEW] != before[:, NEW] + 1),
        "it must make the next leaf, or have the leaves and the column of the move before",
    )
    ordered = np.array([it.ordered for it in binnings], bool)[moves[:, COLUMN]]
    sizes = np.array([it.size for it in binnings], int)[moves[:, COLUMN]]
    edges = np.array([moves[:, FIRST], (moves[:, FIRST] + moves[:, OTHERS] + 1) & 255])
    cuts_twice = ((edges > 1) & (edges < sizes)).all(axis=0)
    refuse(
        ordered & (same_split | cuts_twice), "a split of a column with thresholds is one move, at one of them"
    )
