"""Threads that stay, for work that comes in pieces too short to repay starting any."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from dtcli.runtime import threads

Item = TypeVar("Item")
Result = TypeVar("Result")

_calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
_members: list[threading.Thread] = []


def each(function: Callable[[Item], Result], items: Sequence[Item], parallel: bool = True) -> list[Result]:
    """Like `threads.each`, but the caller works too, and doesn't wait for a member that hasn't yet begun."""
    threads.checkpoint()
    if not parallel or len(items) < 2 or (count := min(threads.jobs(), len(items))) == 1:
        return [function(item) for item in items]

    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}
    errors: dict[int, BaseException] = {}

    def work(busy: "threading.Lock") -> None:
        with busy, threads.limit(1), suppress(IndexError):  # no item is left
            while True:
                at, item = waiting.popleft()
                try:
                    results[at] = function(item)
                except BaseException as error:
                    errors[at] = error
                    waiting.clear()

    _hire(count - 1)
    locks = [threading.Lock() for _ in range(count)]
    try:
        for lock in locks[1:]:
            _calls.put(partial(copy_context().run, work, lock))
        work(locks[0])
    finally:
        waiting.clear()
        for lock in locks[1:]:
            with lock:
                pass
    if errors:
        raise errors[min(errors)]
    return [results[at] for at in range(len(items))]


def _hire(count: int) -> None:
    _members[:] = filter(threading.Thread.is_alive, _members)  # none outlives a fork
    while len(_members) < count:
        member = threading.Thread(target=_serve, daemon=True)
        member.start()
        _members.append(member)


def _serve() -> None:
    while True:
        _calls.get()()
