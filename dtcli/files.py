"""Writing a file so that a failure or Ctrl-C leaves the old one whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dtcli.errors import DtreeError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe can't be replaced
            with path.open("wb") as file:
                yield file
        else:
            with _replacement(Path(os.path.realpath(path))) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DtreeError(f"{path}: can't write the file: {error.strerror or error}.") from error


@contextmanager
def _replacement(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".dtree-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
