"""The suites for --memory and --cluster. They read /proc, so they need Linux."""

import math
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from report import ABSENT, ratio, table, under, verdict
from suites import MILLION, WORKLOADS, titled
from timing import run_once
from tools import DTREE, HERE, Bench

BUDGET = 512  # MiB
ON_DISK = ["--memory", f"{BUDGET}M"]
PAST_MEMORY = 8 * MILLION, 20 * MILLION  # rows
MOST_READ = 8  # GB
CLUSTER_JOBS = [
    ("train", "agrawal", 2 * MILLION),
    ("eval", "agrawal", MILLION),
    ("train --forest 20", "flights", WORKLOADS["flights"]),
    ("eval --boost 10", "flights", 50_000),
]


@contextmanager
def watching() -> Iterator[dict[tuple[bool, int], float]]:
    """The peak MiB, other than file cache, of each process started inside; by whether it is a Dask worker."""
    import psutil

    peaks, finished = {}, threading.Event()

    def watch() -> None:
        while not finished.wait(0.02):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    key, use = ("spawn_main" in " ".join(child.cmdline()), child.pid), child.memory_info()
                    peaks[key] = max(peaks.get(key, 0), (use.rss - use.shared) / 2**20)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        finished.set()
        watcher.join()


def tables(bench: Bench) -> Iterator[tuple[str, Path]]:
    for rows in PAST_MEMORY:
        if bench.wants(f"train {(title := titled(bench, 'agrawal', rows))}"):
            yield title, bench.data("agrawal", rows, arff=False)


def memory(bench: Bench) -> None:
    jobs, rows = [("train -o -", *it) for it in tables(bench)], []
    if bench.wants("eval"):
        size = "agrawal", PAST_MEMORY[-1]
        jobs.append(("eval --folds 3", titled(bench, *size), bench.data(*size, arff=False)))
    for command, title, csv in jobs:
        timings, peaks, outputs = [], [], []
        for options in [], ON_DISK:
            with watching() as seen:
                timings.append(bench.dtree(*command.split(), csv, *options))
            peaks.append(max(seen.values(), default=math.nan))
            outputs.append(bench.output.read_bytes())
        slower = ratio(timings[1], timings[0]).at_most(3)
        same = verdict(outputs[0] == outputs[1]) if all(it.finished for it in timings) else ABSENT
        sizes = [f"{peak:.0f}" for peak in peaks]
        rows.append([f"`{command}`", title, *timings, slower, *sizes, under(peaks[1], BUDGET), same])
    header = ["Command", "Data, rows", "In memory, s", "On disk, s", "Ratio (3×)", "In memory, MiB"]
    table(f"With --memory {BUDGET}M", [*header, "On disk, MiB", "Within it", "Same bytes"], rows)
    little_cache(bench)


def little_cache(bench: Bench) -> None:
    """If --leave asks for it. The CSV file itself is read from the disk too."""
    if bench.leave is None:
        return
    sides, rows = {"This": DTREE} | ({"Other": bench.other} if bench.other else {}), []
    for (title, csv), side in product(tables(bench), sides):
        with csv.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        with ballast(bench.leave):
            command = [sides[side], "train", csv, "-o", bench.model, "--quiet", *ON_DISK]
            run = run_once(command, bench.output, bench.limit)
        read = f"{run.gigabytes_read:.1f}" if run.finished else ABSENT
        rows.append([title, side, run, read, under(run.gigabytes_read, MOST_READ)])
    title = f"`train --memory {BUDGET}M`, with {bench.leave:,} MiB left for it and the file cache"
    table(title, ["Data, rows", "dtree", "Seconds", "Read from disk, GB", f"Below {MOST_READ}"], rows)


@contextmanager
def ballast(leave: int) -> Iterator[None]:
    """Inside the block, another process holds all the available memory but so many MiB."""
    command = [sys.executable, HERE / "ballast.py", str(leave)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(process.stdout.readline(), end="", file=sys.stderr)
        yield
        if process.poll() is not None:
            sys.exit("The ballast ended early, so the figures would be wrong. Give --leave more.")


def loopback_bytes() -> int:
    return int(Path("/proc/net/dev").read_text().partition(" lo:")[2].split()[0])


def cluster(bench: Bench) -> None:
    rows = []
    for command, name, size in CLUSTER_JOBS:
        words = [*command.split(), bench.data(name, size, arff=False)]
        alone, before = bench.dtree(*words), loopback_bytes()
        with watching() as seen:
            shared = bench.dtree_once(*words, "--cluster", "local")
        moved, workers = (loopback_bytes() - before) / 2**20, [mib for key, mib in seen.items() if key[0]]
        peaks = ", ".join(f"{mib:.0f}" for mib in workers)
        rows.append([f"`{command}`", f"{name}, {bench.scaled(size):,}", alone, shared, f"{moved:.0f}", peaks])
    with watching() as seen:
        idle = bench.dtree_once("train", HERE.parent / "datasets/weather.arff", "--cluster", "local")
    rows.append(["`train`", "weather", "", idle, "", ", ".join(f"{v:.0f}" for k, v in seen.items() if k[0])])
    header = ["Command", "Data, rows", "Threads, s", "Cluster, s", "Moved, MiB", "Each worker's peak, MiB"]
    table("--cluster local", header, rows)


SUITES = {"memory": memory, "cluster": cluster}
