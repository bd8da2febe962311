"""Which attribute to test at the current node."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import tolerance
from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.candidates import Candidates
    from cython.cimports.dtcli.grow.kernels.cuts import CutFinder
    from cython.cimports.dtcli.grow.kernels.subsets import SubsetFinder
    from cython.cimports.dtcli.grow.kernels.tally import Tally
else:
    from dtcli.grow.kernels.candidates import Candidates
    from dtcli.grow.kernels.cuts import CutFinder
    from dtcli.grow.kernels.subsets import SubsetFinder
    from dtcli.grow.kernels.tally import Tally

EPSILON = cython.declare(double, tolerance.EPSILON)
SLACK = cython.declare(double, tolerance.SLACK)


class Chooser:
    def __init__(self, tally: Tally, plan: Any) -> None:
        self.tally, self.scorer = tally, tally.scorer
        self.candidates = Candidates(np.minimum(plan.ranking.levels, len(tally.label)))
        self.cuts = CutFinder(tally, self.candidates, plan.ranking, plan.settings)
        self.subsets = SubsetFinder(tally, self.candidates, plan.settings)
        self.attributes, self.nominal = view(plan.attributes), view(plan.nominal)
        self.averaged = view(plan.averaged)

    def choose(self) -> Index:
        """The winning attribute, whose split is among the `candidates`, or -1."""
        self.scorer.open_node()
        self.tally.count_narrow()
        self.candidates.end = 0
        for i in range(self.attributes.shape[0]):
            attribute = self.attributes[i]
            self.candidates.branches[attribute] = 0
            if self.nominal[attribute]:
                self.subsets.propose(attribute)
            else:
                self.cuts.propose(attribute)
        return _winner(self, _average_gain(self) - SLACK)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _average_gain(chooser: Chooser) -> double:
    """With nothing to average, more than any split can gain."""
    total: double = 0.0
    count: Index = 0
    for i in range(chooser.attributes.shape[0]):
        attribute = chooser.attributes[i]
        if chooser.candidates.branches[attribute] and chooser.averaged[attribute]:
            total += chooser.candidates.gains[attribute]
            count += 1
    return total / count if count else 1e300


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _winner(chooser: Chooser, least_gain: double) -> Index:
    winner: Index = -1
    best: double = 0.0
    for i in range(chooser.attributes.shape[0]):
        attribute = chooser.attributes[i]
        gain = chooser.candidates.gains[attribute]
        if chooser.candidates.branches[attribute] and gain >= least_gain:
            ratio = chooser.scorer.ratio(gain, chooser.candidates.split_infos[attribute])
            if ratio - best > EPSILON:
                winner, best = attribute, ratio
    return winner
