"""This checkout against another dtree. Their runs alternate, so that both meet the same load."""

import shlex
import statistics
import sys
from collections.abc import Iterable, Iterator, Sequence

import scale
from report import ABSENT, megabytes, table
from suites import SAMPLES, WORKLOADS, titled
from timing import Timing, run_once
from tools import DTREE, Bench

MIN_ROUNDS, MAX_ROUNDS = 5, 31
LONG_ROUNDS = 3  # of a job that takes many seconds
ENOUGH_SECONDS = 6  # for both sides of one job
MODEL = "{model}"  # each side has its own file, since their formats may differ

Job = tuple[str, Sequence[object]]  # a title, and dtree's arguments


def small(bench: Bench) -> None:
    race(bench, "Small jobs", small_jobs(bench))


def train(bench: Bench) -> None:
    race(bench, "File to saved model", large_jobs(bench))


def memory(bench: Bench) -> None:
    """Its megabytes count the scratch files' pages too."""
    jobs = (
        (title, ["train", csv, "-o", MODEL, "--quiet", *scale.ON_DISK]) for title, csv in scale.tables(bench)
    )
    race(bench, f"`train {shlex.join(scale.ON_DISK)}`", jobs, LONG_ROUNDS)
    scale.little_cache(bench)


def race(bench: Bench, title: str, jobs: Iterable[Job], least_rounds: int = MIN_ROUNDS) -> None:
    header = ["Job", "This, s", "Other, s", "This / other", "Median of the pairs", "This, MB", "Other, MB"]
    rows = [[name, *figures(*alternate(bench, arguments, least_rounds))] for name, arguments in jobs]
    table(f"{title}: best times, and a ratio below 1 means that this checkout is faster", header, rows)


def small_jobs(bench: Bench) -> Iterator[Job]:
    credit = SAMPLES / "credit-g.arff"
    jobs = [
        ["--version"],
        ["--help"],
        ["train", SAMPLES / "weather.arff"],
        ["train", SAMPLES / "weather.numeric.csv"],
        *(["eval", data] for data in (credit, bench.soybean) if data),
        ["train", credit, "-o", MODEL],
        ["show", MODEL],
        ["predict", MODEL, credit],
    ]
    if bench.wants("small"):
        for arguments in jobs:
            words = (getattr(word, "name", word).replace(MODEL, "MODEL") for word in arguments)
            yield f"`{' '.join(words)}`", arguments


def large_jobs(bench: Bench) -> Iterator[Job]:
    for name in filter(bench.wants, WORKLOADS):
        csv = bench.data(name, WORKLOADS[name])
        for data in csv, csv.with_suffix(".arff"):
            title = f"{titled(bench, name, WORKLOADS[name])}, {data.suffix[1:].upper()}"
            yield title, ["train", data, "-o", MODEL, "--quiet"]


def alternate(
    bench: Bench, arguments: Sequence[object], least_rounds: int
) -> tuple[list[Timing], list[Timing]]:
    """The runs of this checkout and of the other. They take turns at going first."""
    print("$ dtree", shlex.join(map(str, arguments)), file=sys.stderr)
    ours: list[Timing] = []
    theirs: list[Timing] = []
    sides = [(DTREE, bench.scratch / "this.json", ours), (bench.other, bench.scratch / "other.json", theirs)]
    while not enough(ours + theirs, least_rounds):
        for executable, model, runs in sides:
            command = [executable, *(model if word == MODEL else word for word in arguments)]
            runs.append(run_once(command, bench.output, bench.limit))
        sides.reverse()
    return ours, theirs


def enough(runs: list[Timing], least_rounds: int) -> bool:
    rounds = len(runs) // 2
    if rounds == MAX_ROUNDS or not all(run.finished for run in runs):
        return True
    return rounds >= least_rounds and sum(run.seconds for run in runs) >= ENOUGH_SECONDS


def figures(ours: list[Timing], theirs: list[Timing]) -> list[object]:
    if not all(run.finished for run in ours + theirs):
        return [ours[-1], theirs[-1], ABSENT, ABSENT, ABSENT, ABSENT]
    this, other = (min(runs, key=lambda run: run.seconds) for runs in (ours, theirs))
    paired = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
    ratios = f"{this.seconds / other.seconds:.2f}", f"{paired:.2f}"
    return [this, other, *ratios, megabytes(this), megabytes(other)]


SUITES = {"small": small, "train": train, "memory": memory}
USUAL = ["small", "train"]
