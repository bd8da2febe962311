"""Arrays that go to disk when memory runs short.

Whatever grows with the number of rows is allocated here. Past the budget, an array is a mapped file that has
no name, so nobody else can open it, and it is deleted however the process ends. The system keeps
as much of it in the file cache as there is room for.
"""

import math
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dtcli.errors import DtreeError
from dtcli.runtime import budget, threads

SMALL = 32 << 10  # bytes: a smaller array isn't worth counting, even if each column has one
BLOCK_ROWS = 1 << 18
MAC_OPEN_FILES = 10_240  # it may refuse more, whatever the hard limit says

_priority = ContextVar("priority", default=False)


def in_memory() -> AbstractContextManager[None]:
    """What is allocated inside the block is read out of order, so it has first claim on memory."""
    return threads.setting(_priority, True)


def empty(shape: int | tuple[int, ...], dtype: DTypeLike = float, make: Any = np.empty) -> NDArray[Any]:
    size = math.prod(shape if isinstance(shape, tuple) else [shape]) * np.dtype(dtype).itemsize
    if size < SMALL:
        return make(shape, dtype)  # type: ignore[no-any-return]
    fits, release = budget.claim(size, _priority.get())
    try:
        array: NDArray[Any] = make(shape, dtype) if fits else np.ndarray(shape, dtype, _mapped(size))
    except BaseException:
        release()
        raise
    weakref.finalize(array, release)
    return array


def zeros(shape: int | tuple[int, ...], dtype: DTypeLike = float) -> NDArray[Any]:
    return empty(shape, dtype, np.zeros)


def full(size: int, value: float, dtype: DTypeLike = float) -> NDArray[Any]:
    array = empty(size, dtype)
    array.fill(value)
    return array


def arange(size: int) -> NDArray[np.int32]:
    numbers = empty(size, np.int32)
    for block in blocks(size):
        numbers[block] = np.arange(block.start, block.stop, dtype=np.int32)
    return numbers


def copy(array: NDArray[Any], dtype: DTypeLike | None = None) -> NDArray[Any]:
    target = empty(array.shape, dtype or array.dtype)
    target[...] = array
    return target


def take(array: NDArray[Any], rows: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]:
    """`array[rows]`, where row -1 is the last."""
    out = empty((len(rows), *array.shape[1:]), array.dtype) if out is None else out
    for block in blocks(len(rows)):
        array.take(rows[block], axis=0, out=out[block], mode="wrap")
    return out


def compress(array: NDArray[Any], chosen: NDArray[np.bool_]) -> NDArray[Any]:
    """`array[chosen]`."""
    out, at = empty(int(np.count_nonzero(chosen)), array.dtype), 0
    for block in blocks(len(array)):
        kept = array[block][chosen[block]]
        out[at : at + len(kept)] = kept
        at += len(kept)
    return out


def blocks(rows: int) -> Iterator[slice]:
    """Few enough rows at a time that numpy's temporary arrays don't count."""
    return (slice(start, min(start + BLOCK_ROWS, rows)) for start in range(0, rows, BLOCK_ROWS))


def folder() -> str:
    """Not /tmp, which is often held in memory."""
    from tempfile import gettempdir

    on_disk = os.name == "posix" and os.access("/var/tmp", os.W_OK)
    return os.environ.get("TMPDIR") or ("/var/tmp" if on_disk else gettempdir())


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DtreeError(
            f"{folder()}: can't keep the scratch files here: {error.strerror or error}. Free some space, or "
            "name another folder in TMPDIR."
        ) from error


def _mapped(size: int) -> Any:
    import mmap
    from tempfile import TemporaryFile

    with writing(), TemporaryFile(dir=folder()) as file:
        file.truncate(size)
        if sys.platform == "linux":
            os.posix_fallocate(file.fileno(), 0, size)  # or a full disk would show only later, as a crash
        _allow_open_files()
        return mmap.mmap(file.fileno(), size)


def _allow_open_files() -> None:
    """Each mapping holds its file open, and macOS starts a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = min(most, MAC_OPEN_FILES) if sys.platform == "darwin" else most
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
