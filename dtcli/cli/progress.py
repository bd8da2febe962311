"""A progress bar for long work, on a terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dtcli.render.text import printable
from dtcli.runtime.feedback import stages

PATIENCE = 0.5  # seconds: quicker work shows no bar, and doesn't pay for loading one
FRAME = 0.1


@contextmanager
def progress() -> Iterator[None]:
    """Show the library's stages on standard error, and erase them at the end. Print results after that."""
    if not sys.stderr.isatty():
        yield
        return
    finished = threading.Event()
    painter = threading.Thread(target=_paint, args=(finished,), daemon=True)
    painter.start()
    try:
        yield
    finally:
        finished.set()
        painter.join()


def _paint(finished: threading.Event) -> None:
    # With no stage the command may be waiting for typed input, which a bar would write over.
    while not finished.wait(PATIENCE) and not stages:
        pass
    if finished.is_set():
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    title = TextColumn("{task.description}", markup=False)
    columns = title, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    screen = Console(stderr=True)
    with Progress(*columns, console=screen, auto_refresh=False, transient=True, redirect_stdout=False) as bar:
        shown = None
        while not finished.is_set():
            for stage in stages[:1]:
                if stage is not shown:
                    for old in bar.task_ids:
                        bar.remove_task(old)
                    shown, task = stage, bar.add_task(printable(stage.title), total=stage.total)
                bar.update(task, completed=stage.done, description=printable(stage.title))
            bar.refresh()
            finished.wait(FRAME)
