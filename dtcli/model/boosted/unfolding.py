"""Boosted trees as ordinary ones, for whatever reads a `Tree`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from dtcli.model.boosted.bins import MISSING_BIN, Binning
from dtcli.model.boosted.trees import COLUMN, FIRST, NEW, OLD, Trees
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind
from dtcli.model.tree import MEAN, Tree

Summary = tuple[float, float, float]  # of a node's leaves: their weight, mean score and squared error


def ordinary_trees(trees: Trees, binnings: tuple[Binning, ...]) -> Iterator[Tree]:
    """Regression trees of the score, in which no row is shared among branches."""
    tests: dict[tuple[int, ...], tuple[list[float], int]] = {}  # many splits are alike
    moves = trees.moves.tolist()
    for number, (start, stop) in enumerate(pairwise([0, *trees.ends.tolist()])):
        first_child, records, node_of = {}, {}, [0]  # by node, by node and by leaf
        for (old, _, column), group in groupby(moves[start:stop], itemgetter(OLD, NEW, COLUMN)):
            key = (column, *(field for move in group for field in move[FIRST:]))
            if key not in tests:
                tests[key] = _test(binnings[column], key[1:])
            node, child = node_of[old], 2 * len(node_of) - 1
            first_child[node], (records[node], moved) = child, tests[key]
            node_of[old] = child + 1 - moved
            node_of.append(child + moved)
        leaves = zip(node_of, trees.weights[number].tolist(), trees.values[number].tolist(), strict=False)
        yield _tree(first_child, records, {node: (weight, value, 0.0) for node, weight, value in leaves})


def _test(binning: Binning, runs: tuple[int, ...]) -> tuple[list[float], int]:
    """The records of a split that moves these runs of bins, and the branch of the rows that it moves."""
    moved = np.zeros(binning.size, bool)
    for first, others in zip(runs[::2], runs[1::2], strict=True):
        moved |= (np.arange(binning.size) - first) & 255 <= others
    known = np.flatnonzero(binning.bin_of)
    first_is_moved = bool(moved[1] if binning.ordered else moved[binning.bin_of[known[:1]]].any())
    branch = moved != first_is_moved
    if binning.ordered:
        cut = float(binning.thresholds[branch[2:]].min(initial=ANY_NUMBER))
        cut = min(cut // 1, len(binning.bin_of) - 1) if len(binning.bin_of) else cut  # a value's position
        test = Split(SplitKind.CUTS, binning.attribute, (cut,))
    else:
        groups = *known.tolist(), *branch[binning.bin_of[known]].astype(int).tolist()
        test = Split(SplitKind.GROUPS, binning.attribute, groups)
    missing = Split.always(int(branch[MISSING_BIN]))
    return test.record() + missing.record(), int(not first_is_moved)


def _tree(
    first_child: dict[int, int], records: dict[int, list[float]], summaries: dict[int, Summary]
) -> Tree:
    nodes = range(2 * len(first_child) + 1)
    for node, child in reversed(first_child.items()):
        summaries[node] = _joined(summaries[child], summaries[child + 1])
    counts = np.array([summaries[node] for node in nodes])
    children = [first_child.get(node, 0) for node in nodes]
    tree = Tree.binary(counts, children, [records.get(node, ()) for node in nodes], regression=True)
    return replace(tree, values=counts[:, MEAN, np.newaxis].copy())


def _joined(left: Summary, right: Summary) -> Summary:
    weight, difference = left[0] + right[0], right[1] - left[1]
    share = right[0] / weight if weight else 0.5
    return (
        weight,
        left[1] + share * difference,
        left[2] + right[2] + left[0] * share * difference * difference,
    )
