"""The one way that folds are run. A task is a module-level function of a Trainer and picklable arguments."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from dtcli import feedback, threads
from dtcli.learn.trainer import Trainer

Result = TypeVar("Result")


def run(
    trainer: Trainer, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]], count: int, title: str
) -> list[Result]:
    """`task(trainer, *arguments)` for each of the `count` calls, in their order."""
    # Each worker draws the next call as it becomes free, so that only the folds in use take up memory.
    pending, drawing = enumerate(calls), threading.Lock()
    results: dict[int, Result] = {}
    with feedback.stage(title, count) as progress:

        def work(_: int) -> None:
            while True:
                threads.checkpoint()
                with drawing:
                    drawn = next(pending, None)
                if drawn is None:
                    return
                results[drawn[0]] = task(trainer, *drawn[1])
                progress.done = len(results)

        threads.each(work, range(min(count, threads.jobs())))
    return [results[number] for number in range(count)]
