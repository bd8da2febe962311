"""When a search must stop: at its time limit, or once the user has pressed Ctrl-C."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    def __init__(self, seconds: float) -> None:
        self.end, self.interrupted = time.monotonic() + seconds, False

    @property
    def left(self) -> float:
        return 0 if self.interrupted else max(self.end - time.monotonic(), 0)

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Inside the block, only this part of the time is left."""
        end, self.end = self.end, time.monotonic() + part * self.left
        try:
            yield
        finally:
            self.end = end

    @contextmanager
    def stopped_by_ctrl_c(self) -> Iterator[None]:
        """Inside the block, the first Ctrl-C only ends the time. A program's own handler is left alone."""
        usual = signal.default_int_handler
        if (
            threading.current_thread() is not threading.main_thread()
            or signal.getsignal(signal.SIGINT) != usual
        ):
            yield
            return

        def stop(*_: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, usual)

        signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
