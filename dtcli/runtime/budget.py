"""The memory budget: how much memory is in use, and how much may be."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from dtcli.errors import DtreeError, SettingsError
from dtcli.runtime import memory, threads
from dtcli.runtime.memory import MEGA, size_text

BLOCK_BYTES = 2 * MEGA  # the largest block of work, which the budget doesn't count
BASE = 64 * MEGA  # Python, its libraries, and the blocks being read
PER_ROW = 16  # bytes: the class list while a tree grows, and a column or two at other times
PER_LABEL = 450  # bytes, for each distinct text of a column, in all the forms that reading it takes
USABLE = 0.85  # of the rest: small arrays and fragmentation take some
SURELY_FREE = 256 * MEGA  # below this, free memory is looked up only under a small limit
FEW_ROWS = 500  # a smaller subtree lies on so few pages that it isn't worth copying into memory
TREE_COPIES = 5  # at one time, while a grown tree is joined up and pruned


class Budget:
    """In bytes, but for `rows` and `labels`."""

    def __init__(self, stated: int | None = None) -> None:
        self.stated = stated  # by --memory
        self.detected: int | None = None  # the memory available, if none is stated
        self.reserved = 0  # for a library, such as Dask
        self.rows = self.labels = 0
        self.in_memory = self.on_disk = 0

    @property
    def allowance(self) -> float:
        """The bytes that arrays may take."""
        if self.stated:
            return USABLE * (self.stated - self.reserved - PER_LABEL * self.labels - BASE)
        return USABLE * ((self.detected or math.inf) - BASE)

    def admits(self, size: int, priority: bool) -> bool:
        """Whether an array fits in memory. One without priority must leave room for those with it."""
        total = self.in_memory + size
        if not (self.stated or self.detected) and (total > SURELY_FREE or memory.has_small_limit()):
            self.detected = self.in_memory + memory.available()
        limit = self.allowance if priority else min(self.allowance / 2, self.allowance - PER_ROW * self.rows)
        return total <= limit

    def add(self, in_memory: int, on_disk: int) -> None:
        with _lock:
            self.in_memory += in_memory
            self.on_disk += on_disk
            if not (self.in_memory or self.on_disk):  # the next table finds the machine as it is then
                self.detected, self.rows = None, 0


_shared, _lock = Budget(), threading.RLock()  # by all calls that state no budget
_current = ContextVar("budget", default=_shared)


def claim(size: int, priority: bool) -> tuple[bool, Callable[[], None]]:
    """Count a new array. Returns whether it may be in memory, and what to call when it is freed."""
    current = _current.get()
    with _lock:
        in_memory, on_disk = (size, 0) if current.admits(size, priority) else (0, size)
        current.add(in_memory, on_disk)
    return in_memory > 0, partial(current.add, -in_memory, -on_disk)


@contextmanager
def budget(size: int) -> Iterator[None]:
    """Inside the block the work keeps to `size` bytes, besides the file cache."""
    jobs = min(threads.jobs(), max(size // memory.PER_THREAD, 2))
    with threads.setting(_current, Budget(size)), threads.limit(jobs):
        yield


def reserve(size: int, option: str) -> None:
    """Keep part of a stated budget for a library whose memory can't be counted here."""
    current = _current.get()
    current.reserved = size
    if current.stated and current.stated < memory.LEAST + size:
        raise SettingsError(
            f"--memory {size_text(current.stated)} is too little, since {option} takes "
            f"{size_text(size)}. Give {size_text(memory.LEAST + size)} or more."
        )


def expect(rows: int, likely: int = 0) -> None:
    """Say how many rows have been read, and how many there seem to be.

    A budget is refused as soon as it is too small for the first, or for half the second.
    """
    current = _current.get()
    current.rows = max(current.rows, rows, likely)
    if current.stated and current.allowance < PER_ROW * max(rows, likely // 2):
        millions = math.ceil(max(rows, likely) / 1e5) / 10
        raise DtreeError(
            f"--memory {size_text(current.stated)} is too little: about {millions:g} million rows need "
            f"{size_text(_needed(millions * 1e6))}. Give {size_text(_needed(0))}, and "
            f"{size_text(_needed(1e6) - _needed(0))} for each million."
        )


def _needed(rows: float) -> int:
    current = _current.get()
    return BASE + current.reserved + PER_LABEL * current.labels + math.ceil(PER_ROW * rows / USABLE)


def expect_labels(count: int) -> None:
    """Say how many distinct texts have been read. They have to stay in memory."""
    current = _current.get()
    current.labels = max(current.labels, count)
    if current.stated and current.allowance <= 0:
        raise DtreeError(
            f"--memory {size_text(current.stated)} is too little for over {count:,} different labels. "
            "Give it more, or leave out the columns of free text with --ignore."
        )


def expect_tree(size: int) -> None:
    """Say how many bytes of nodes have been grown. They have to stay in memory."""
    current = _current.get()
    if current.stated and TREE_COPIES * size > current.allowance:
        raise DtreeError(
            f"The tree has outgrown --memory {size_text(current.stated)} before pruning. Give it more, or "
            "grow less with --min-leaf or --max-depth."
        )


def stated() -> bool:
    """Whether the user has set a budget."""
    return bool(_current.get().stated)


def spilling() -> bool:
    """Whether any array is on disk."""
    return _current.get().on_disk > 0


def unused() -> float:
    """The bytes that arrays with priority may still take."""
    current = _current.get()
    return current.allowance - current.in_memory


def share(parts: int) -> float:
    """The bytes that each of so many pieces of work may bring into memory, beside the class list."""
    return _current.get().allowance / 2 / parts


def fitting_rows(row_bytes: int) -> range:
    """The sizes of subtree that are worth bringing into memory, one on each thread; none if all is there."""
    return range(FEW_ROWS, int(share(threads.jobs()) / row_bytes) if spilling() else 0)


def at_once(most: int, item_bytes: int) -> int:
    """The items in a block of work: `most`, unless memory is short and they are large."""
    return min(most, max(BLOCK_BYTES // item_bytes, 1)) if _current.get().stated or spilling() else most
