"""One tree's Shapley values, leaf by leaf, worked out once for all the rows that look alike from there.

A leaf's conditions are on a few players. Of each, it matters only whether a row meets them all, fails one, or
has no value. Many rows have the same such pattern (Yang, 2021, "Fast TreeSHAP").

Let `share` be the product of the shares of a player's branches on the path, and `own` the part of the row
that gets through them if it is known: 1, 0 or `share`. If each player is known with the chance t, the row
reaches the leaf with the product of their factors, share + t (own - share). A player's value is the integral,
over t from 0 to 1, of (own - share) times the other players' factors, times the leaf's answer.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong, ulonglong

from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.router import Router
from dtcli.shapley.quadrature import rules

MOST_PLAYERS = 24  # on a path. A pattern's cost grows as their square, and past this walk.py is quicker.
# Bit j of a pattern says that the row doesn't meet player j, and bit LACKS + j that it has no value.
LACKS = cython.declare(cython.const[cython.int], 24)
SCATTER = cython.declare(ulonglong, 0x9E3779B97F4A7C15)  # for Fibonacci hashing


class Patterns(Router):
    """The path's players are numbered in the order that it meets them."""

    def __init__(self, game: Any, cells: Cells, answers: Any, contributions: Any) -> None:
        """It adds to `contributions`, which are by attribute and row. `answers` are by node."""
        Router.__init__(self, game.tree, cells)
        self.shares, self.node_answers, self.contributions = map(view, (game.shares, answers, contributions))
        self.matters = view(game.tree.over_leaves(abs(answers)))
        self.points, self.weights = map(view, rules(MOST_PLAYERS // 2))
        size = self.size = contributions.shape[1]
        self.rows = view(np.arange(size, dtype=np.int32))
        self.patterns = view(np.zeros((game.depth + 1, size), np.int64))
        self.taken = view(np.empty((game.depth, size), np.int32))
        self.node, self.child, self.player, self.players = map(view, np.zeros((4, game.depth + 1), np.int32))
        self.share_above = view(np.empty(game.depth))
        self.attribute, self.share = view(np.empty(MOST_PLAYERS, np.int32)), view(np.empty(MOST_PLAYERS))
        self.distinct = view(np.empty(size, np.int64))
        self.group, self.used = map(view, np.empty((2, size), np.int32))
        self.table = view(np.full(4 << int(size).bit_length(), -1, np.int32))
        self.own, self.worth = map(view, np.empty((2, game.most_players, size)))
        self.reach, self.failing = map(view, np.empty((2, size)))
        self.level = 0
        self._enter(0)

    def explain(self, work: Index) -> bool:
        """False once every leaf is done."""
        with cython.nogil:
            while self.level >= 0 and work > 0:
                level = self.level
                child: Index = self.child[level]
                self.child[level] += 1
                if child == self.first_child[self.node[level]] + self.branches[self.node[level]]:
                    self.share[self.player[level]] = self.share_above[level]
                    self.level -= 1
                elif self.matters[child]:  # or all the leaves below answer 0
                    self._descend(level, child)
                    work -= self.size * self.players[level + 1]
        return self.level >= 0

    def _enter(self, node: Index) -> None:
        level = self.level
        self.node[level], self.child[level] = node, self.first_child[node]
        self.assign(node, self.rows, 0, self.size, self.group)
        for i in range(self.size):
            self.taken[level, i] = self.group[i]
        attribute = cython.cast(cython.int, self.records[self.test_start[node] + 1])
        player: Index = 0
        while player < self.players[level] and self.attribute[player] != attribute:
            player += 1
        if player == self.players[level]:
            self.attribute[player], self.share[player] = attribute, 1.0
        self.player[level], self.share_above[level] = player, self.share[player]
        self.players[level + 1] = max(self.players[level], player + 1)

    def _descend(self, level: Index, child: Index) -> None:
        node, player = self.node[level], self.player[level]
        branch: cython.int = child - self.first_child[node]
        missing = self.branches[node]
        fails: longlong = cython.cast(longlong, 1) << player
        lacks: longlong = fails << LACKS
        for i in range(self.size):
            taken = self.taken[level, i]
            news = (fails & -cython.cast(longlong, taken != branch)) | (
                lacks & -cython.cast(longlong, taken == missing)
            )
            self.patterns[level + 1, i] = self.patterns[level, i] | news
        self.share[player] = self.share_above[level] * self.shares[child]
        if self.branches[child]:
            self.level += 1
            self._enter(child)
            return
        players: Index = self.players[level + 1]
        self._value(players, self._find_distinct(level + 1), self.node_answers[child])
        for j in range(players):
            attribute = self.attribute[j]
            for i in range(self.size):
                self.contributions[attribute, i] += self.worth[j, self.group[i]]

    def _find_distinct(self, level: Index) -> Index:
        """List the `distinct` patterns, with each row's position among them in `group`. Returns how many."""
        mask: Index = self.table.shape[0] - 1
        count: Index = 0
        for i in range(self.size):
            pattern = self.patterns[level, i]
            slot = cython.cast(Index, cython.cast(ulonglong, pattern) * SCATTER >> 44 & mask)
            while self.table[slot] >= 0 and self.distinct[self.table[slot]] != pattern:
                slot = (slot + 1) & mask
            if self.table[slot] < 0:
                self.table[slot], self.distinct[count], self.used[count] = count, pattern, slot
                count += 1
            self.group[i] = self.table[slot]
        for p in range(count):
            self.table[self.used[p]] = -1
        return count

    def _value(self, players: Index, count: Index, answer: double) -> None:
        """Fill `worth`, by player and distinct pattern."""
        for j in range(players):
            share = self.share[j]
            for p in range(count):
                bits = cython.cast(cython.int, self.distinct[p] >> j & (1 | 1 << LACKS))
                self.own[j, p] = (1 - (bits & 1)) + (bits >> LACKS) * share
                self.worth[j, p] = 0.0
        for p in range(count):
            self.failing[p] = 0.0
        rule: Index = (players - 1) >> 1
        for q in range(rule + 1):
            t, weight = self.points[rule, q], self.weights[rule, q] * answer
            for p in range(count):
                self.reach[p] = weight
            for j in range(players):
                unknown = (1 - t) * self.share[j]
                for p in range(count):
                    self.reach[p] *= unknown + t * self.own[j, p]
            for j in range(players):  # as if it were met
                gain = (1 - self.share[j]) / ((1 - t) * self.share[j] + t)
                for p in range(count):
                    self.worth[j, p] += gain * self.reach[p]
            loss = 1 / (1 - t)  # the same for every player that fails
            for p in range(count):
                self.failing[p] -= loss * self.reach[p]
        for j in range(players):
            for p in range(count):
                bits = cython.cast(cython.int, self.distinct[p] >> j & (1 | 1 << LACKS))
                fails, lacks = bits & 1, bits >> LACKS
                self.worth[j, p] = (1 - fails) * self.worth[j, p] + (fails - lacks) * self.failing[p]
