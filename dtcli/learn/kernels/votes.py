"""The errors that a set of voting rules makes, as rules join and leave it."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.model.buffers import view


@cython.final
@cython.cclass
class Ballot:
    """Votes are whole numbers, so that taking one back leaves no trace."""

    votes: longlong[:, ::1]
    classes: cython.const[cython.int][::1]
    weights: cython.const[double][::1]
    default = cython.declare(Index, visibility="public")

    def __init__(self, target: Any, weights: Any, width: int) -> None:
        self.votes = view(np.zeros((len(target), width), np.int64))
        self.classes, self.weights, self.default = view(target), view(weights), 0

    def cast(self, rows: cython.const[cython.int][::1], label: Index, vote: longlong) -> None:
        for i in range(rows.shape[0]):
            self.votes[rows[i], label] += vote

    def errors_saved(self, rows: cython.const[cython.int][::1], label: Index, vote: longlong) -> float:
        """If the vote were cast."""
        saved: double = 0.0
        with cython.nogil:
            for i in range(rows.shape[0]):
                row, truth = rows[i], self.classes[rows[i]]
                saved += self.weights[row] * (
                    (self.winner(row, label, vote) == truth) - (self.winner(row, 0, 0) == truth)
                )
        return saved

    def silent(self) -> Any:
        """By row, whether no rule votes."""
        return ~np.asarray(self.votes).any(axis=1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def winner(self, row: Index, label: Index, vote: longlong) -> Index:
        winner: Index = self.default
        most: longlong = 0
        for k in range(self.votes.shape[1]):
            votes: longlong = self.votes[row, k] + vote * (k == label)
            if votes > most:
                winner, most = k, votes
        return winner
