"""Requests arrive on many threads, and their work is done on one, in turn."""

import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Answer = TypeVar("Answer")

WAKE_SECONDS = 0.1  # on Windows, Ctrl-C can't end a wait


class Turns:
    """No two calls overlap. On the main thread, Ctrl-C stops a long one as it stops any command."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()

    def call(self, work: Callable[[], Answer]) -> Answer:
        """Wait for `run` to do the work. Returns what it returns, and raises what it raises."""
        answer: Future[Answer] = Future()
        self._waiting.put((work, answer))
        return answer.result()

    def run(self) -> None:
        """Do the work that comes, until `stop`."""
        while True:
            try:
                turn = self._waiting.get(timeout=WAKE_SECONDS)
            except queue.Empty:
                continue
            if turn is None:
                return
            work, answer = turn
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)

    def stop(self) -> None:
        self._waiting.put(None)
