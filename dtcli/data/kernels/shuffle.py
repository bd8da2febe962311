"""The row orders behind Weka's folds."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import longlong, ulonglong


class JavaRandom:
    """`java.util.Random`, as the Java SE API defines it."""

    def __init__(self, seed: int) -> None:
        self.state = (seed ^ 0x5DEECE66D) & 0xFFFFFFFFFFFF

    def mix(self, number: longlong) -> None:
        """Make all that follows depend on a number, from 0 up."""
        self.state ^= number
        self.state ^= self.next_31_bits()

    def next_31_bits(self) -> longlong:
        multiplier: ulonglong = 0x5DEECE66D
        mask: ulonglong = 0xFFFFFFFFFFFF
        self.state = (self.state * multiplier + 11) & mask
        return self.state >> 17

    def below(self, bound: longlong) -> longlong:
        """`nextInt(bound)`."""
        bits = self.next_31_bits()
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31
        while bits - bits % bound + bound - 1 > 0x7FFFFFFF:
            bits = self.next_31_bits()
        return bits % bound

    def draw(self, counts: cython.double[::1]) -> None:
        """Count as many draws, with replacement, as there are places."""
        with cython.nogil:
            for _ in range(counts.shape[0]):
                counts[self.below(counts.shape[0])] += 1

    def shuffle(self, rows: cython.int[::1]) -> None:
        for j in range(rows.shape[0] - 1, 0, -1):
            other = self.below(j + 1)
            rows[j], rows[other] = rows[other], rows[j]


def group_by_class(rows: cython.int[::1], classes: cython.const[cython.int][::1]) -> None:
    """Swap rows until each class is one run. The swaps decide the order inside a run, so no sort will do."""
    placed: Index = 1
    while placed < rows.shape[0]:
        current = classes[rows[placed - 1]]
        for j in range(placed, rows.shape[0]):
            if classes[rows[j]] == current:
                rows[placed], rows[j] = rows[j], rows[placed]
                placed += 1
        placed += 1
