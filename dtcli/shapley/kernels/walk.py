"""One tree's Shapley values for a row, in one walk over its nodes.

Let each player be known with the chance t. A player's Shapley value is the integral, over t from 0 to 1, of
what knowing it adds to the expected answer. That is a polynomial in t, so a few points give it exactly.

At a test, the row takes its own branch if the player is known, and is otherwise spread by the branches'
shares. Tests of the same player further up tell something about which it is, and Bayes' rule keeps track.
So every step is a weighted mean, and rounding errors stay small at any depth.

The walk has a level for each test on the path. For each point t, a level holds:

    reach    the chance of getting here, times the point's weight
    known    the chance that the player is known, having got here
    spread   the expected answer from here if it isn't
    change   what taking the row's own branch adds to that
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

HEADER = cython.declare(Index, splits.HEADER)
ALWAYS = cython.declare(Index, splits.SplitKind.ALWAYS)
OBLIQUE = cython.declare(Index, splits.SplitKind.OBLIQUE)
EVEN = cython.declare(double, 0.5)


class Walk(Router):
    def __init__(self, game: Any, cells: Cells, contributions: Any) -> None:
        """It adds to `contributions`, which are by row and attribute."""
        Router.__init__(self, game.tree, cells)
        self.shares, self.portions, self.node_answers = map(view, (game.shares, game.portions, game.answers))
        points, weights = game.quadrature
        self.points, self.contributions, self.size = view(points), view(contributions), len(points)
        vectors = np.zeros((4, game.depth, self.size))
        vectors[0, 0] = weights / (points * (1 - points))  # `known` grows with t by known (1 - known) / that
        self.reach, self.known, self.spread, self.change = map(view, vectors)
        self.prior, self.leaf_spread, self.leaf_change = map(view, np.zeros((3, game.depth)))
        levels = np.zeros((5, game.depth), np.int32)
        self.child, self.stop, self.taken, self.test, self.player = map(view, levels)
        # By player, `known` at t = 1/2. The last is a spare, for tests that tell nothing about later ones.
        self.beliefs = view(np.full(contributions.shape[1] + 1, EVEN))

    def explain(self, rows: cython.const[cython.int][::1], columns: cython.const[cython.int][::1]) -> None:
        """`columns` says, for every row, which of the answers is explained."""
        with cython.nogil:
            for i in range(rows.shape[0]):
                self.row, self.column = rows[i], columns[rows[i]]
                self._explain_row()

    def _explain_row(self) -> None:
        level: Index = 0
        self._enter(0, 0)
        while level >= 0:
            child: Index = self.child[level]
            if child == self.stop[level]:
                self._leave(level)
                level -= 1
                continue
            self.child[level] += 1
            if not self.branches[child]:
                answer, share = self.node_answers[child, self.column], self.shares[child]
                self.leaf_spread[level] += share * answer
                self.leaf_change[level] += ((child == self.taken[level]) - share) * answer
            elif self._descend(level, child):
                level += 1
                self._enter(level, child)

    def _enter(self, level: Index, node: Index) -> None:
        self.child[level] = self.first_child[node]
        self.stop[level] = self.first_child[node] + self.branches[node]
        self.leaf_spread[level] = self.leaf_change[level] = 0.0
        self._route(level, node)
        prior = self.prior[level]
        for q in range(self.size):
            t = self.points[q]
            self.known[level, q] = t * prior / (t * prior + (1 - t) * (1 - prior))
            self.spread[level, q] = self.change[level, q] = 0.0

    def _route(self, level: Index, node: Index) -> None:
        """Find the row's own branch, and the test and the player that chose it."""
        at: Index = self.test_start[node]
        branch: Index = self.answer(at, self.row)
        while branch < 0:
            at += HEADER + cython.cast(Index, self.records[at + 2])
            if at == self.test_stop[node]:
                break
            branch = self.answer(at, self.row)
        if branch < 0 or self.records[at] == ALWAYS:
            at = self.test_start[node]
        self.test[level], self.taken[level] = at, self.first_child[node] + branch
        self.player[level] = self.beliefs.shape[0] - 1
        if branch < 0:  # the row is spread whatever is known
            self.prior[level] = 0.0
        elif self.records[at] == OBLIQUE:
            self.prior[level] = EVEN
        else:
            self.player[level] = cython.cast(cython.int, self.records[at + 1])
            self.prior[level] = self.beliefs[self.player[level]]

    def _descend(self, level: Index, child: Index) -> cython.bint:
        """False if the row can't get to the child, whatever is known."""
        own: double = child == self.taken[level]
        prior, share = self.prior[level], self.shares[child]
        chance = prior * own + (1 - prior) * share
        if chance == 0:
            return False
        self.beliefs[self.player[level]] = prior * own / chance
        for q in range(self.size):
            self.reach[level + 1, q] = self.reach[level, q] * (share + self.known[level, q] * (own - share))
        return True

    def _leave(self, level: Index) -> None:
        """Credit the player, and hand the expected answer to the level above."""
        self.beliefs[self.player[level]] = self.prior[level]
        leaf_spread, leaf_change = self.leaf_spread[level], self.leaf_change[level]
        if self.prior[level] > 0:
            amount: double = 0.0
            for q in range(self.size):
                known = self.known[level, q]
                change = self.change[level, q] + leaf_change
                amount += self.reach[level, q] * known * (1 - known) * change
            self._credit(self.test[level], amount)
        if level:
            node: Index = self.child[level - 1] - 1
            own: double = node == self.taken[level - 1]
            share = self.shares[node]
            for q in range(self.size):
                change = self.change[level, q] + leaf_change
                expected = self.spread[level, q] + leaf_spread + self.known[level, q] * change
                self.spread[level - 1, q] += share * expected
                self.change[level - 1, q] += (own - share) * expected

    def _credit(self, at: Index, amount: double) -> None:
        if self.records[at] != OBLIQUE:
            self.contributions[self.row, cython.cast(Index, self.records[at + 1])] += amount
            return
        first = at + HEADER + 1
        for term in range(first, first + (cython.cast(Index, self.records[at + 2]) >> 1)):
            attribute = cython.cast(Index, self.records[term])
            self.contributions[self.row, attribute] += self.portions[term] * amount
