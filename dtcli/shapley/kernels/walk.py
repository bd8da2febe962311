"""One tree's Shapley values for a batch of rows, in one walk over its nodes. It serves any tree.

Let each player be known with the chance t. A player's Shapley value is the integral, over t from 0 to 1, of
what knowing it adds to the expected answer. That is a polynomial in t, so a few points give it exactly.

At a test, a row takes its own branch if the player is known, and is otherwise spread by the branches'
shares. Tests of the same player further up tell something about which it is, and Bayes' rule keeps track.
So every step is a weighted mean, and rounding errors stay small at any depth.

The walk has a level for each test on the path. For each point t and row, a level holds:

    reach    the chance of getting here, times the point's weight
    known    the chance that the player is known, having got here
    spread   the expected answer from here if it isn't
    change   what taking the row's own branch adds to that

Every row visits every node, so the inner loops run over the rows, and the compiler does several at once.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import splits
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.router import Router
from dtcli.shapley.quadrature import quadrature

HEADER = cython.declare(Index, splits.HEADER)
ALWAYS = cython.declare(Index, splits.SplitKind.ALWAYS)
OBLIQUE = cython.declare(Index, splits.SplitKind.OBLIQUE)
EVEN = cython.declare(double, 0.5)
MOST_ROWS = 64  # in a batch
MOST_HELD = 1 << 19  # of each of the four quantities


class Walk(Router):
    def __init__(self, game: Any, cells: Cells, answers: Any, contributions: Any) -> None:
        """It adds to `contributions`, which are by attribute and row. `answers` are by node."""
        Router.__init__(self, game.tree, cells)
        self.shares, self.portions, self.node_answers = map(view, (game.shares, game.portions, answers))
        rows = np.arange(contributions.shape[1], dtype=np.int32)
        self.rows, self.contributions = view(rows), view(contributions)
        points, weights = quadrature((game.most_players + 1) // 2)
        self.points, self.has_surrogates = view(points), game.has_surrogates
        self.batch = batch = max(min(len(rows), MOST_ROWS, MOST_HELD // (game.depth * len(points))), 1)
        vectors = np.zeros((4, game.depth, len(points), batch))
        # `known` grows with t by known (1 - known) / (t (1 - t)).
        vectors[0, 0] = (weights / (points * (1 - points)))[:, np.newaxis]
        self.reach, self.known, self.spread, self.change = map(view, vectors)
        self.prior, self.own, self.leaf_spread, self.leaf_change = map(view, np.zeros((4, game.depth, batch)))
        self.taken, self.test, self.player = map(view, np.zeros((3, game.depth, batch), np.int32))
        self.node, self.child = map(view, np.zeros((2, game.depth), np.int32))
        self.branch, self.amounts = view(np.empty(batch, np.int32)), view(np.empty(batch))
        # By player, `known` at t = 1/2. The last is a spare, for tests that tell nothing about later ones.
        self.beliefs = view(np.full((len(contributions) + 1, batch), EVEN))
        self.start = 0

    def explain(self, work: Index) -> bool:
        """False once all the rows are done."""
        with cython.nogil:
            while self.start < self.rows.shape[0] and work > 0:
                self.size = min(self.batch, self.rows.shape[0] - self.start)
                self._explain_batch()
                self.start += self.size
                work -= self.size * self.branches.shape[0] * self.points.shape[0]
        return self.start < self.rows.shape[0]

    def _explain_batch(self) -> None:
        level: Index = 0
        self._enter(0, 0)
        while level >= 0:
            child: Index = self.child[level]
            if child == self.first_child[self.node[level]] + self.branches[self.node[level]]:
                self._credit(level)
                if level:
                    self._hand_up(level)
                level -= 1
                continue
            self.child[level] += 1
            for i in range(self.size):
                self.own[level, i] = self.taken[level, i] == child
            if self.branches[child]:
                self._descend(level, self.shares[child])
                level += 1
                self._enter(level, child)
            else:
                self._add_leaf(level, child)

    def _enter(self, level: Index, node: Index) -> None:
        self.node[level], self.child[level] = node, self.first_child[node]
        self._route(level, node)
        for i in range(self.size):
            self.leaf_spread[level, i] = self.leaf_change[level, i] = 0.0
        for q in range(self.points.shape[0]):
            t = self.points[q]
            for i in range(self.size):
                prior = self.prior[level, i]
                self.known[level, q, i] = t * prior / (t * prior + (1 - t) * (1 - prior))
                self.spread[level, q, i] = self.change[level, q, i] = 0.0

    def _route(self, level: Index, node: Index) -> None:
        """Find each row's own branch, and the test and the player that chose it."""
        self.assign(node, self.rows, self.start, self.size, self.branch)
        spare: Index = self.contributions.shape[0]
        first, missing = self.first_child[node], self.branches[node]
        at: Index = self.test_start[node]
        player = self._player(at)
        for i in range(self.size):
            if self.has_surrogates:
                at = self._deciding_test(node, self.rows[self.start + i])
                player = self._player(at)
            answered: cython.bint = self.branch[i] < missing  # or the row is spread whatever is known
            self.test[level, i], self.taken[level, i] = at, first + self.branch[i]
            self.player[level, i] = player if answered else spare
            self.prior[level, i] = answered * (EVEN if player == spare else self.beliefs[player, i])

    def _player(self, at: Index) -> Index:
        if self.records[at] == OBLIQUE:
            return self.contributions.shape[0]
        return cython.cast(Index, self.records[at + 1])

    def _deciding_test(self, node: Index, row: Index) -> Index:
        at: Index = self.test_start[node]
        while at < self.test_stop[node] and self.records[at] != ALWAYS:
            if self.answer(at, row) >= 0:
                return at
            at += HEADER + cython.cast(Index, self.records[at + 2])
        return self.test_start[node]

    def _add_leaf(self, level: Index, leaf: Index) -> None:
        share, answer = self.shares[leaf], self.node_answers[leaf]
        for i in range(self.size):
            self.leaf_spread[level, i] += share * answer
            self.leaf_change[level, i] += (self.own[level, i] - share) * answer

    def _descend(self, level: Index, share: double) -> None:
        for i in range(self.size):
            by_knowing = self.prior[level, i] * self.own[level, i]
            chance = by_knowing + (1 - self.prior[level, i]) * share
            self.beliefs[self.player[level, i], i] = by_knowing / (chance + (chance == 0))
        for q in range(self.points.shape[0]):
            for i in range(self.size):
                chance = share + self.known[level, q, i] * (self.own[level, i] - share)
                self.reach[level + 1, q, i] = self.reach[level, q, i] * chance

    def _credit(self, level: Index) -> None:
        """Give the test's player what knowing it adds here."""
        for i in range(self.size):
            self.beliefs[self.player[level, i], i], self.amounts[i] = self.prior[level, i], 0.0
        for q in range(self.points.shape[0]):
            for i in range(self.size):
                known = self.known[level, q, i]
                change = self.change[level, q, i] + self.leaf_change[level, i]
                self.amounts[i] += self.reach[level, q, i] * known * (1 - known) * change
        for i in range(self.size):
            at: Index = self.test[level, i]
            if self.player[level, i] < self.contributions.shape[0]:
                self.contributions[self.player[level, i], self.start + i] += self.amounts[i]
            elif self.records[at] == OBLIQUE:
                first = at + HEADER + 1
                for term in range(first, first + (cython.cast(Index, self.records[at + 2]) >> 1)):
                    player = cython.cast(Index, self.records[term])
                    self.contributions[player, self.start + i] += self.portions[term] * self.amounts[i]

    def _hand_up(self, level: Index) -> None:
        """Add the expected answer to the level above."""
        share = self.shares[self.node[level]]
        for q in range(self.points.shape[0]):
            for i in range(self.size):
                change = self.change[level, q, i] + self.leaf_change[level, i]
                spread = self.spread[level, q, i] + self.leaf_spread[level, i]
                self.amounts[i] = spread + self.known[level, q, i] * change
            for i in range(self.size):
                expected = self.amounts[i]
                self.spread[level - 1, q, i] += share * expected
                self.change[level - 1, q, i] += (self.own[level - 1, i] - share) * expected
