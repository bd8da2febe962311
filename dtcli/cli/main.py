"""The `dtree` process: how it starts, and how it ends on a signal."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress

from dtcli import shell
from dtcli.cli.console import discard, prepare_streams

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # glibc's settings
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

_received: list[int] = []


def run() -> None:
    """Run the command, without the costs that only a long-lived process repays."""
    atexit.register(_end_by_received_signal)  # before any library's handler, so it runs after them
    for number in ENDINGS:
        if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
            signal.signal(number, _unwind)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads that we never use
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool holds 45 MB more
    gc.set_threshold(100_000)  # imports make many objects and little garbage: 6% of a small run
    if sys.platform == "linux" and len(sys.argv) > 2:
        _reuse_freed_memory()
    prepare_streams()
    from dtcli.cli.group import main  # only now, or importing click would set off the collector

    try:
        main(shell.expanded(sys.argv[1:]) if shell.WINDOWS else None, windows_expand_args=False)
    finally:
        gc.freeze()  # or exiting would search them all for cycles: 6% again


def _reuse_freed_memory() -> None:
    """Memory that goes back to the system costs a fault for each page when it is next needed."""
    import ctypes

    with suppress(AttributeError):  # only glibc has it
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)  # so that one thread reuses what another freed
        mallopt(M_MMAP_THRESHOLD, 32 << 20)  # glibc would raise both this far, but only step by step
        mallopt(M_TRIM_THRESHOLD, 64 << 20)


def _unwind(number: int, _frame: object) -> None:
    """End as on Ctrl-C, so that temporary files are removed."""
    if not _received:  # a second signal would cut the tidying short
        _received.append(number)
        discard(sys.stdout)  # or a full pipe would hold us up
        raise SystemExit(128 + number)


def _end_by_received_signal() -> None:
    """Once all is tidy, let the parent see what ended us."""
    for number in _received:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
