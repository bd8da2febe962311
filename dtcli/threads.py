"""Running callables on all cores, and stopping them promptly."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _State(threading.local):
    jobs: int | None = None
    stop: threading.Event | None = None


_state = _State()


def jobs() -> int:
    """How many threads the caller may use. Inside a worker that is one."""
    if _state.jobs:
        return _state.jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def limit(count: int | None) -> Iterator[None]:
    """Use `count` threads inside the block; None changes nothing."""
    before = _state.jobs
    _state.jobs = count or before
    try:
        yield
    finally:
        _state.jobs = before


def checkpoint() -> None:
    """End this worker if a sibling failed or the user pressed Ctrl-C. Call it between bursts of work."""
    if _state.stop is not None and _state.stop.is_set():
        raise CancelledError


def each(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of every item, in order, computed on as many threads as allowed."""
    pending = list(items)
    if jobs() == 1 or len(pending) < 2:
        return [_unless_stopped(function, item) for item in pending]

    stop = threading.Event()
    with ThreadPoolExecutor(jobs(), initializer=_become_worker, initargs=(stop,)) as pool:
        try:
            futures = [pool.submit(_unless_stopped, function, item) for item in pending]
            finished = wait(futures, return_when=FIRST_EXCEPTION).done
            return [future.result() for future in futures if future in finished]
        finally:
            stop.set()


def _become_worker(stop: threading.Event) -> None:
    _state.jobs, _state.stop = 1, stop


def _unless_stopped(function: Callable[[Item], Result], item: Item) -> Result:
    checkpoint()
    return function(item)
