"""Times whole processes. Imports nothing large, since a child's peak memory starts at its parent's."""

import math
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_RUNS = 9
ENOUGH_SECONDS = 3  # a command is repeated until its runs add up to this


@dataclass(frozen=True)
class Timing:
    """A figure that wasn't measured is NaN, and `problem` says why."""

    seconds: float = math.nan
    megabytes: float = math.nan
    cut_off: bool = False
    problem: str = ""
    gigabytes_read: float = math.nan  # from the disk, and not from the file cache

    @property
    def finished(self) -> bool:
        return not (self.problem or self.cut_off)


def run_once(command: Sequence[object], output: Path, limit: float) -> Timing:
    errors = output.with_suffix(".err")
    with output.open("wb") as stdout, errors.open("wb") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, process_group=0
        )
    alarm = threading.Timer(limit, os.killpg, [process.pid, signal.SIGKILL])
    alarm.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    finally:
        alarm.cancel()
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and seconds >= limit:
        return Timing(limit, cut_off=True)
    if process.returncode:
        print(errors.read_text(errors="replace")[-500:], file=sys.stderr)
        return Timing(problem="failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Timing(seconds, megabytes, gigabytes_read=usage.ru_inblock * 512 / 1e9)


def best_of_a_few(command: Sequence[object], output: Path, limit: float) -> Timing:
    print("$", shlex.join(map(str, command)), file=sys.stderr)
    runs = [run_once(command, output, limit)]
    while len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < min(ENOUGH_SECONDS, limit):
        runs.append(run_once(command, output, limit))
    return runs[-1] if runs[-1].problem else min(runs, key=lambda run: run.seconds)
