"""Threads that stay, for work that comes in pieces too short to repay starting any."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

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


def ahead(function: Callable[[Item], Result], items: Iterable[Item], most: int) -> Iterator[Result]:
    """Like `map`, but with up to `most` items in work at a time. The caller alone draws them, and works too.

    An error comes in its item's turn, so it is the same on any number of threads.
    """
    helpers, tasks = min(threads.jobs(), most) - 1, deque[_Task]()
    _hire(helpers)
    try:
        for task in _tasks(function, items):
            tasks.append(task)
            if helpers:
                _calls.put(partial(copy_context().run, task.run))
            while tasks and (len(tasks) >= most or tasks[0].is_done):
                yield _first_result(tasks)
        while tasks:
            yield _first_result(tasks)
    finally:
        for task in tasks:
            task.claim()


class _Task:
    """A call that is made once, by whichever thread comes to it first."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._calls, self.is_done = [call], False
        self._outcome: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

    def claim(self) -> Callable[[], Any] | None:
        with suppress(IndexError):
            return self._calls.pop()
        return None

    def run(self) -> None:
        if call := self.claim():
            try:
                self._outcome.put((call(), None))
            except Exception as error:
                self._outcome.put((None, error))
            self.is_done = True

    def result(self) -> Any:
        value, error = self._outcome.get()
        if error:
            raise error
        return value


def _tasks(function: Callable[[Item], Any], items: Iterable[Item]) -> Iterator[_Task]:
    def fail(error: Exception) -> None:
        raise error

    try:
        yield from (_Task(partial(function, item)) for item in items)
    except Exception as error:
        yield _Task(partial(fail, error))


def _first_result(tasks: deque[_Task]) -> Any:
    threads.checkpoint()
    for task in tasks:
        if tasks[0].is_done:
            break
        task.run()
    return tasks.popleft().result()


def _hire(count: int) -> None:
    _members[:] = filter(threading.Thread.is_alive, _members)  # none outlives a fork
    while len(_members) < count:
        member = threading.Thread(target=_serve, daemon=True)
        member.start()
        _members.append(member)


def _serve() -> None:
    while True:
        _calls.get()()
