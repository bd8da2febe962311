"""The path that each row takes down a tree."""

from __future__ import annotations

from typing import Any

import cython
from cython import Py_ssize_t as Index

from dtcli.model import splits

if cython.compiled:
    from cython.cimports.dtcli.model.kernels.router import Router
else:
    from dtcli.model.kernels.router import Router

HEADER = cython.declare(Index, splits.HEADER)


def follow(
    router: Router, shared: cython.const[cython.uchar][::1], most: Index, codes: cython.int[::1]
) -> list[Any]:
    """The distinct paths of the rows, whose positions among them go in `codes`.

    Where each node's first test answers, a path is just its leaf. Any other lists the nodes that the row
    reaches, depth first, as (node, the test that answered or -1, whether the first one's value is missing).
    It ends after `most` leaves. A row with no answer goes on to each child that is `shared`.
    """
    paths: dict[Any, int] = {}
    row: Index
    for row in range(codes.shape[0]):
        node: Index = 0
        while router.branches[node]:
            branch: Index = router.answer(router.test_start[node], row)
            if branch < 0:
                break
            node = router.first_child[node] + branch
        path: Any = node
        if router.branches[node]:
            path = _visits(router, shared, most, node, row)
        codes[row] = paths.setdefault(path, len(paths))
    return list(paths)


@cython.cfunc
def _visits(
    router: Router, shared: cython.const[cython.uchar][::1], most: Index, start: Index, row: Index
) -> tuple:  # type: ignore[type-arg]
    """The path from `start`, whose first test has no answer for the row."""
    visits, waiting = [], [start]
    while waiting and most:
        node: Index = waiting.pop()
        if not router.branches[node]:
            visits.append((node, 0, False))
            most -= 1
            continue
        at: Index = router.test_start[node]
        value: cython.double = router.cell(cython.cast(Index, router.records[at + 1]), row)
        branch: Index = -1
        tried: Index = 0
        while branch < 0 and at < router.test_stop[node]:
            branch = router.answer(at, row)
            at += HEADER + cython.cast(Index, router.records[at + 2])
            tried += 1
        visits.append((node, tried - 1 if branch >= 0 else -1, value != value))
        first: Index = router.first_child[node]
        child: Index
        for child in range(first + router.branches[node] - 1, first - 1, -1):
            if child == first + branch or (branch < 0 and shared[child]):
                waiting.append(child)
    return tuple(visits)
