"""Each attribute's best split at the current node."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import splits
from dtcli.model.buffers import view

HEADER = cython.declare(Index, splits.HEADER)


class Candidates:
    """With no usable split, `branches` is 0. To offer one: `begin`, `add` its parameters, `offer`."""

    def __init__(self, levels: Any) -> None:
        self.branches = view(np.zeros(len(levels), np.int32))
        self.gains, self.split_infos, self.mdl_charges = map(view, np.zeros((3, len(levels))))
        self.starts, self.stops = map(view, np.zeros((2, len(levels)), np.int64))
        self.records = view(np.empty(int(levels.sum()) * 2 + (HEADER + 3) * len(levels) + 64))
        self.end = 0

    def begin(self, kind: Index, attribute: Index) -> None:
        self.attribute = attribute
        self.starts[attribute] = self.end
        self.records[self.end], self.records[self.end + 1] = kind, attribute
        self.end += HEADER

    def add(self, parameter: double) -> None:
        self.records[self.end] = parameter
        self.end += 1

    def offer(self, branches: Index, gain: double, split_info: double) -> None:
        attribute = self.attribute
        self.stops[attribute] = self.end
        self.records[self.starts[attribute] + 2] = self.end - self.starts[attribute] - HEADER
        self.branches[attribute] = branches
        self.gains[attribute], self.split_infos[attribute] = gain, split_info

    def copy(self, other: Candidates, attribute: Index) -> None:
        start = other.starts[attribute]
        self.begin(cython.cast(Index, other.records[start]), attribute)
        for at in range(start + HEADER, other.stops[attribute]):
            self.add(other.records[at])
        self.offer(other.branches[attribute], other.gains[attribute], other.split_infos[attribute])
