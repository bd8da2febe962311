"""The game whose Shapley values are one tree's contributions.

A set of players is worth the tree's answer when only they are known. At the test of any other player, the
row is spread over the branches by their training weights. A test's player is the attribute that chose the
branch, which may be a surrogate's. A weighted sum is a player of its own, whose value its terms divide.
"""

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.model import buffers
from dtcli.model.cells import Cells
from dtcli.model.paths import shares
from dtcli.model.splits import HEADER, SplitKind
from dtcli.model.tree import Tree, ranges
from dtcli.shapley.kernels.patterns import MOST_PLAYERS, Patterns
from dtcli.shapley.kernels.walk import Walk

MOST_DEPTH = 200  # for patterns, which are kept for every level and row


class Game:
    def __init__(self, schema: Schema, tree: Tree, answers: Floats) -> None:
        """`answers` are by node, with a column for each thing that may be explained."""
        self.tree, self.answers, self.shares = tree, answers, shares(tree)
        self.depth = int(tree.depths.max())
        self.portions = _portions(schema, tree)
        self.most_players = max(_most_players(tree, len(schema.attributes) - 1), 1)
        nodes, starts = tree.test_records()
        is_first = starts == tree.test_start[nodes]
        firsts, later = tree.records[starts[is_first]], tree.records[starts[~is_first]]
        self.has_surrogates = bool(np.any(later != SplitKind.ALWAYS))
        # For patterns, each test has one player, whose tests all have an answer for a row or all have none.
        kinds = [SplitKind.VALUES, SplitKind.EQUALS, SplitKind.CUTS]
        always_answers = np.array_equal(nodes[is_first], nodes[~is_first])
        self.has_patterns = (
            not self.has_surrogates
            and (always_answers or not len(later))
            and {*firsts.tolist()} <= ({*kinds, SplitKind.GROUPS} if always_answers else {*kinds})
            and self.most_players <= MOST_PLAYERS
            and self.depth <= MOST_DEPTH
        )

    def base(self) -> Floats:
        """The answers when nothing is known."""
        reach, above = np.append(1.0, self.shares[1:]), self.tree.parents
        while above.any():
            reach, above = reach * reach[above], above[above]
        leaves = self.tree.branches == 0
        return np.asarray((reach[leaves, np.newaxis] * self.answers[leaves]).sum(axis=0))

    def add_to(self, contributions: Floats, cells: Cells, column: int) -> None:
        """Add the Shapley values of this column of the answers, by attribute and row."""
        if self.depth:
            kernel = Patterns if self.has_patterns else Walk
            buffers.run(kernel(self, cells, self.answers[:, column].copy(), contributions).explain)


def _portions(schema: Schema, tree: Tree) -> Floats:
    """Beside each term of a sum in the records: its part of how far all the terms could move the sum."""
    _, starts = tree.test_records()
    sums = starts[tree.records[starts] == SplitKind.OBLIQUE]
    if not len(sums):
        return np.zeros(1)
    terms, attributes = tree.attributes_read(sums)
    places, owners = ranges(sums + HEADER + 1, terms), np.repeat(np.arange(len(sums)), terms)
    spans = np.array([it.range[1] - it.range[0] if it.range else 1.0 for it in schema.attributes])
    moves = np.abs(tree.records[places + terms[owners]]) * spans[attributes]
    totals, portions = np.bincount(owners, moves)[owners], np.zeros(len(tree.records))
    portions[places] = np.divide(moves, totals, out=1 / terms[owners], where=totals > 0)
    return portions


def _most_players(tree: Tree, attributes: int) -> int:
    """No row meets more on one path. The polynomials' degree is below that."""
    nodes, starts = tree.test_records()
    kinds = tree.records[starts]
    sums = np.bincount(nodes[kinds == SplitKind.OBLIQUE], minlength=len(tree)) > 0
    plain = (np.bincount(nodes[kinds != SplitKind.ALWAYS], minlength=len(tree)) == 1) & ~sums
    tested = np.full(len(tree), -1.0)
    tested[plain] = tree.records[tree.test_start[plain] + 1]
    is_new = (tree.branches > 0).astype(float)
    nodes = above = np.asarray(np.flatnonzero(plain[1:]) + 1, np.int32)
    while len(nodes):
        above = tree.parents[above]
        again = tested[above] == tested[nodes]
        is_new[nodes[again]] = 0
        nodes, above = nodes[~again & (above > 0)], above[~again & (above > 0)]
    return int(min(tree.along_paths(is_new).max(), attributes + tree.along_paths(sums.astype(float)).max()))
