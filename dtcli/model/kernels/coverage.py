"""Which rows each rule applies to."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index

from dtcli.model.buffers import enlarged, view

if cython.compiled:
    from cython.cimports.dtcli.model.kernels.router import Router
else:
    from dtcli.model.kernels.router import Router


@cython.final
@cython.cclass
class Coverage(Router):
    """Keeps the rows that passed each of the last rule's conditions, since the next often starts alike."""

    rows: cython.int[::1]
    ends: list  # type: ignore[type-arg]
    conditions: list  # type: ignore[type-arg]

    def __init__(self, tests: Any, cells: Any, rows: Any) -> None:
        Router.__init__(self, tests, cells)
        self.rows, self.ends, self.conditions = view(np.array(rows, np.int32)), [0, len(rows)], []

    def of(self, conditions: list[tuple[int, int]]) -> Any:
        """Each is where a test's record starts, and the answer it must give. Good until the next call."""
        shared = 0
        while (
            shared < min(len(conditions), len(self.conditions))
            and conditions[shared] == self.conditions[shared]
        ):
            shared += 1
        self.conditions, self.ends = conditions, self.ends[: shared + 2]
        for level in range(shared, len(conditions)):
            start, stop = self.ends[level], self.ends[level + 1]
            if 2 * stop - start > self.rows.shape[0]:
                self.rows = enlarged(self.rows, 2 * stop - start, stop)
            self.ends.append(self.narrow_down(start, stop, conditions[level][0], conditions[level][1]))
        return np.asarray(self.rows)[self.ends[len(conditions)] : self.ends[len(conditions) + 1]]

    @cython.cfunc
    @cython.exceptval(check=False)
    def narrow_down(self, start: Index, stop: Index, record: Index, answer: Index) -> Index:
        end: Index = stop
        with cython.nogil:
            for i in range(start, stop):
                self.rows[end] = self.rows[i]
                end += self.answer(record, self.rows[i]) == answer
        return end
