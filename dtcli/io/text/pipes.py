"""Telling a pipe from a file, and whether it has anything to read."""

import os
import stat
import sys
import time
from contextlib import suppress
from typing import Any


def is_pipe(file: Any) -> bool:
    """Or a terminal: whatever can't be read twice. On Windows these claim to be seekable."""
    with suppress(AttributeError, OSError):  # it is in memory
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return True
    return not file.seekable()


def widen(pipe: Any, size: int) -> None:
    """Let the pipe hold so many bytes, where the system allows, so that its writer seldom has to wait."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError, AttributeError):  # it is no real pipe, or past the user's limit
            fcntl.fcntl(pipe.fileno(), fcntl.F_SETPIPE_SZ, size)


def has_input(pipe: Any, patience: float) -> bool:
    """Whether something comes within so many seconds."""
    if sys.platform == "win32":  # where select takes only sockets
        import _winapi
        import msvcrt

        deadline = time.perf_counter() + patience
        with suppress(OSError):  # a console, or a pipe that has ended
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
                if time.perf_counter() >= deadline:
                    return False
                time.sleep(0)
            return True
        return False
    import select

    return bool(select.select([pipe], [], [], patience)[0])
