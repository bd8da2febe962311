"""Passes over a tree's arrays. Parents come before their children, so none of them recurses."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model.splits import HEADER


def add_downwards(parents: cython.const[cython.int][::1], sums: double[::1]) -> None:
    for node in range(1, parents.shape[0]):
        sums[node] += sums[parents[node]]


def add_upwards(
    first_child: cython.const[cython.int][::1], branches: cython.const[cython.int][::1], sums: double[::1]
) -> None:
    for node in range(branches.shape[0] - 1, -1, -1):
        for child in range(first_child[node], first_child[node] + branches[node]):
            sums[node] += sums[child]


def renumber(
    first_child: cython.const[cython.int][::1],
    branches: cython.const[cython.int][::1],
    order: cython.int[::1],
    new_first_child: cython.int[::1],
    stack: cython.int[::1],
) -> int:
    """List in `order` the nodes that the root reaches, siblings together, depth first. Returns how many."""
    order[0] = stack[0] = 0
    size: Index = 1
    waiting: Index = 1
    while waiting:
        waiting -= 1
        new = stack[waiting]
        old = order[new]
        count = branches[old]
        if count:
            new_first_child[new] = size
        for branch in range(count):
            order[size + branch] = first_child[old] + branch
            stack[waiting + count - 1 - branch] = size + branch
        size += count
        waiting += count
    return size


def gather_tests(
    nodes: cython.const[cython.int][::1],
    branches: cython.const[cython.int][::1],
    starts: cython.const[cython.int][::1],
    stops: cython.const[cython.int][::1],
    records: cython.const[double][::1],
    new: cython.int[:, ::1],
) -> Any:
    """These nodes' records, end to end. The three rows of `new` get their branches, starts and stops."""
    length: Index = 0
    for i in range(nodes.shape[0]):
        node = nodes[i]
        new[0, i], new[1, i] = branches[node], length
        length += (stops[node] - starts[node]) * (branches[node] > 0)
        new[2, i] = length
    gathered = np.empty(length)
    target: double[::1] = memoryview(gathered)
    for i in range(nodes.shape[0]):
        shift: Index = starts[nodes[i]] - new[1, i]
        for at in range(new[1, i], new[2, i]):
            target[at] = records[at + shift]
    return gathered


def list_records(
    branches: cython.const[cython.int][::1],
    starts: cython.const[cython.int][::1],
    stops: cython.const[cython.int][::1],
    records: cython.const[double][::1],
    found: cython.int[:, ::1],
) -> int:
    """Put each record's node and start in the two rows of `found`. Returns how many there are."""
    header: Index = HEADER
    count: Index = 0
    for node in range(starts.shape[0]):
        at: Index = starts[node]
        while branches[node] and at < stops[node]:
            found[0, count], found[1, count] = node, at
            at += header + cython.cast(Index, records[at + 2])
            count += 1
    return count
