"""The best way to share a nominal attribute's values among branches."""

from __future__ import annotations

from typing import Any

import cython
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import records, tolerance

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.candidates import Candidates
    from cython.cimports.dtcli.grow.kernels.tally import Tally
else:
    from dtcli.grow.kernels.candidates import Candidates
    from dtcli.grow.kernels.tally import Tally

VALUES = cython.declare(Index, records.TestKind.VALUES)
EQUALS = cython.declare(Index, records.TestKind.EQUALS)
EPSILON = cython.declare(double, tolerance.EPSILON)


class SubsetFinder:
    def __init__(self, tally: Tally, candidates: Candidates, settings: Any) -> None:
        self.tally, self.scorer, self.candidates = tally, tally.scorer, candidates
        self.least = max(settings.min_leaf - EPSILON, EPSILON)
        self.binary = settings.nominal_splits == "binary"

    def propose(self, attribute: Index) -> None:
        self.tally.load(attribute, True)
        if self.tally.items < 2:
            return
        if self.binary:
            _one_against_the_rest(self, attribute)
        else:
            _branch_per_value(self, attribute)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _branch_per_value(finder: SubsetFinder, attribute: Index) -> cython.void:
    large: Index = 0
    for run in range(finder.tally.items):
        large += finder.scorer.pad[finder.tally.vectors[run]] > finder.least
    if large < 2:
        return
    after: double = 0.0
    spread: double = 0.0
    for run in range(finder.tally.items):
        at = finder.tally.vectors[run]
        after += finder.scorer.impurity(at, finder.scorer.zero)
        spread += finder.scorer.xlogx(finder.scorer.pad[at])
    finder.candidates.begin(VALUES, attribute)
    finder.candidates.offer(
        finder.tally.levels[attribute], finder.scorer.gain(after), finder.scorer.split_info(spread)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _one_against_the_rest(finder: SubsetFinder, attribute: Index) -> cython.void:
    known = finder.scorer.pad[finder.scorer.known]
    best: Index = -1
    best_gain: double = 0.0
    best_split_info: double = 0.0
    best_ratio: double = 0.0
    for run in range(finder.tally.items):
        at, code = finder.tally.vectors[run], finder.tally.codes[run]
        size = finder.scorer.pad[at]
        if min(size, known - size) <= finder.least:
            continue
        gain = finder.scorer.gain(finder.scorer.two_way(at, finder.scorer.known))
        split_info = finder.scorer.split_info(finder.scorer.xlogx(size) + finder.scorer.xlogx(known - size))
        ratio = finder.scorer.ratio(gain, split_info)
        if code == 0 or ratio - best_ratio > EPSILON:  # J48 takes the first declared value whatever it scores
            best, best_gain, best_split_info, best_ratio = code, gain, split_info, ratio
        elif best < 0:
            best = code
    if best >= 0:
        finder.candidates.begin(EQUALS, attribute)
        finder.candidates.add(best)
        finder.candidates.offer(2, best_gain, best_split_info)
