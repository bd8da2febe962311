"""What the library tells its user on the way: notes about guesses, and the progress of long work."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

log = logging.getLogger("dtcli")


def note(text: str) -> None:
    """Report, in one line, something that changes the result."""
    log.warning("%s", text)


@dataclass
class Stage:
    """Work under way. The worker adds to `done`, and a display may read it at any time."""

    title: str
    total: float | None
    done: float = 0


stages: list[Stage] = []  # those of the main thread, outermost first


@contextmanager
def stage(title: str, total: float | None = None) -> Iterator[Stage]:
    """Announce long work. Stages inside worker threads stay unseen: their caller has its own."""
    current = Stage(title, total)
    shown = stages if threading.current_thread() is threading.main_thread() else []
    shown.append(current)
    try:
        yield current
    finally:
        shown.pop()
