"""What is timed, against what, and to which target. Each suite prints its tables."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path

from report import ABSENT, Ratio, fastest, geometric_mean, megabytes, ratio, table, under
from timing import Timing
from tools import DTREE, HERE, J48, ONE_TREE, SCIKIT, Bench

SAMPLES = HERE.parent / "datasets"
MILLION = 1_000_000

# The names are those of workloads.py, with their rows.
WORKLOADS = {
    "agrawal": MILLION,
    "waveform": 300_000,
    "waveform-missing": 100_000,
    "led": 500_000,
    "flights": 327_346,
}
SHAPES = {
    "few-nominal": MILLION,
    "small-integers": MILLION,
    "5000-columns": 2_000,
    "200-classes": 100_000,
    "10000-values": 300_000,
    "half-missing": 50_000,
    "weighted": 300_000,
    "rare-class": 500_000,
    "sorted": 500_000,
    "sparse": 20_000,
    "chain": 50_000,
    "full-precision": 200_000,
}
TENFOLD = [
    (("agrawal", 200_000), ("agrawal", 2 * MILLION)),
    (("agrawal", 2 * MILLION), ("agrawal", 20 * MILLION)),
    (("waveform", 100_000), ("waveform", MILLION)),
    (("led", 200_000), ("led", 2 * MILLION)),
    (("waveform", 100_000), ("210-columns", 100_000)),
]

# dtree's options, how many times faster they must be than the best of these peers, and on which workloads.
NUMERIC, MIDDLING = ["waveform", "waveform-missing"], ["waveform", "flights"]
FORESTS = {
    "scikit-learn": {"n_estimators": 100, "n_jobs": -1},
    "YDF": {"num_trees": 100, "max_depth": -1, "min_examples": 1, "compute_oob_performances": False},
}
METHODS = [
    ("--algorithm cart --prune none", 5, {"scikit-learn": {}}, NUMERIC),
    ("--boost 10", 2, {"C5.0": {"trials": 10}}, MIDDLING),
    ("--rules", 2, {"C5.0": {"rules": True}}, MIDDLING),
    ("--forest 100", 2, FORESTS, MIDDLING),
]


@dataclass
class Race:
    """dtree, on each format, and every peer, from one table to one saved tree."""

    name: str
    ours: list[Timing]
    peers: dict[str, Timing]

    HEADER = ("Data, rows", "dtree CSV", "dtree ARFF", *ONE_TREE)

    def timings(self) -> list[Timing]:
        return [*self.ours, *self.peers.values()]

    def leads(self, peer: str | None = None) -> list[Ratio]:
        theirs = self.peers[peer] if peer else fastest(self.peers.values())
        return [ratio(theirs, ours) for ours in self.ours]


def chosen(bench: Bench, sizes: dict[str, int]) -> list[tuple[str, Path]]:
    return [(titled(bench, *size), bench.data(*size)) for size in sizes.items() if bench.wants(size[0])]


def titled(bench: Bench, name: str, rows: int) -> str:
    return f"{name}, {bench.scaled(rows):,}"


def race(bench: Bench, name: str, csv: Path) -> Race:
    weight = ["--weight", "weight"] if name.startswith("weighted") else []
    ours = [bench.train(csv, *weight), bench.train(csv.with_suffix(".arff"))]
    return Race(name, ours, {tool: bench.train_peer(tool, csv, ONE_TREE[tool]) for tool in ONE_TREE})


def train(bench: Bench) -> None:
    races = [race(bench, *workload) for workload in chosen(bench, WORKLOADS)]
    if not races:
        return
    table("File to saved model, in seconds", [*Race.HEADER], [[each.name, *each.timings()] for each in races])

    rows = [
        [each.name, *(r.at_least(3) for r in each.leads()), *(r.at_least(10) for r in each.leads("J48"))]
        for each in races
    ]
    means = [
        geometric_mean([each.leads(peer)[form] for each in races]).at_least(target)
        for peer, target in ((None, 6), ("J48", 50))
        for form in range(2)
    ]
    header = ["Data, rows", "Fastest peer, CSV (3×)", "ARFF (3×)", "J48, CSV (10×)", "ARFF (10×)"]
    table("dtree's lead, with targets", header, [*rows, ["Geometric mean (6×; J48 50×)", *means]])

    rows = []
    for each in races:
        ours = max(timing.megabytes for timing in each.ours)
        bounds = each.peers["scikit-learn"].megabytes, each.peers["YDF"].megabytes, 500
        rows.append([each.name, *map(megabytes, each.timings()), *(under(ours, most) for most in bounds)])
    table("Peak memory, in MB", [*Race.HEADER, "Below scikit-learn", "Below YDF", "Below 500"], rows)


def shapes(bench: Bench) -> None:
    """Three times the fastest peer or, where that needs under a second, its time plus dtree's start-up."""
    start_up = bench.train(SAMPLES / "weather.arff").seconds
    rows = []
    for shape in chosen(bench, SHAPES):
        each = race(bench, *shape)
        best = fastest(each.peers.values()).seconds
        verdicts = [
            lead.judged(ours.seconds <= best + start_up) if best < 1 else lead.at_least(3)
            for ours, lead in zip(each.ours, each.leads(), strict=True)
        ]
        rows.append([each.name, *each.timings(), *verdicts])
    title = (
        f"Other shapes, in seconds (target: 3×, or a peer's time under 1 s plus {start_up:.2f} s of start-up)"
    )
    table(title, [*Race.HEADER, "Lead, CSV", "Lead, ARFF"], rows)


def small(bench: Bench) -> None:
    libraries = "import click, rich.console, numpy, orjson"
    imports = bench.time("dtree", sys.executable, "-c", libraries)
    click = bench.time("dtree", sys.executable, "-c", "import click")
    rows: list[list[object]] = []
    for data in SAMPLES / "weather.arff", SAMPLES / "weather.numeric.csv":
        name, ours = f"`train {data.name}`", bench.dtree("train", data)
        weka = bench.time("J48", *J48, "-t", data, "-no-cv")
        rows.append([name, ours, "J48 `-no-cv`", weka, "faster", ratio(weka, ours).at_least(1)])
        near = under(ours.seconds, imports.seconds + 0.04)
        rows.append([name, ours, "importing its libraries", imports, "within 40 ms", near])
    for data in filter(None, [SAMPLES / "credit-g.arff", bench.soybean]):
        ours, weka = bench.dtree("eval", data), bench.time("J48", *J48, "-t", data, "-v", "-o")
        rows.append([f"`eval {data.name}`", ours, "J48", weka, "2×", ratio(weka, ours).at_least(2)])
    bench.train(SAMPLES / "weather.arff")
    # The targets are for a machine that imports click in 45 ms, and shrink or stretch with that time.
    for command, milliseconds in (["--help"], 80), (["--version"], 80), (["show", bench.model], 200):
        ours, most = bench.dtree(*command), milliseconds / 45
        rows.append([f"`{command[0]}`", ours, "importing click", click, f"{most:.1f}× at most"])
        rows[-1].append(ratio(ours, click).at_most(most))
    table("Small jobs, in seconds", ["Command", "dtree", "Against", "Its time", "Target", "Result"], rows)


def evaluation(bench: Bench) -> None:
    """A --min-leaf that forbids every split leaves the cost of starting, reading and sorting."""
    rows = []
    for name, csv in chosen(bench, WORKLOADS):
        none, one = bench.train(csv, "--min-leaf", 10 * MILLION), bench.train(csv)
        ten, trees = bench.dtree("eval", csv), one.seconds - none.seconds
        serial = (
            bench.train(csv, "--jobs", 1).seconds
            - bench.train(csv, "--min-leaf", 10 * MILLION, "--jobs", 1).seconds
        )
        worth = [
            Ratio((ten.seconds - none.seconds) / tree if tree > 0 else math.nan, ten.cut_off)
            for tree in (trees, serial)
        ]
        rows.append([name, none, one, ten, worth[0].at_most(7), worth[1]])
    header = ["Data, rows", "Reading alone", "`train`", "`eval`", "Trees' worth beyond reading (7× at most)"]
    header.append("In trees grown on one thread")
    table("Ten folds against one tree, in seconds", header, rows)


def predict(bench: Bench) -> None:
    csv = bench.data("agrawal", MILLION)
    bench.train(csv)
    bench.train_peer("scikit-learn", csv, ONE_TREE["scikit-learn"])
    ours = bench.dtree("predict", bench.model, csv)
    theirs = bench.time("scikit-learn", *SCIKIT, "predict", csv, bench.scratch / "scikit-learn")
    header = ["Rows", "dtree", "pandas with scikit-learn", "Lead (3×)"]
    row = [f"{bench.scaled(MILLION):,}", ours, theirs, ratio(theirs, ours).at_least(3)]
    table("`predict`, file to file, in seconds", header, [row])

    fivefold = '{ cat "$1"; for _ in 1 2 3 4; do tail -n +2 "$1"; done; } | "$2" predict "$3" -'
    piped, count = (
        bench.time("dtree", "sh", "-c", fivefold, "sh", csv, DTREE, bench.model),
        5 * bench.scaled(MILLION),
    )
    rate = count / MILLION / piped.seconds
    header = ["Rows", "Seconds", "Million rows a second", "Above 2", "Peak MB", "Below 250"]
    speed = [ABSENT if piped.problem else f"{rate:.1f}", under(2, rate)]
    table(
        "`predict` on a pipe",
        header,
        [[f"{count:,}", piped, *speed, megabytes(piped), under(piped.megabytes, 250)]],
    )


def scaling(bench: Bench) -> None:
    rows = []
    for less, more in TENFOLD:
        if bench.wants(more[0]):
            quick, slow = (bench.train(bench.data(*size, arff=False)) for size in (less, more))
            rows.append(
                [titled(bench, *less), quick, titled(bench, *more), slow, ratio(slow, quick).at_most(13)]
            )
    header = ["Data, rows", "Seconds", "Ten times as large", "Seconds", "Ratio (13× at most)"]
    table("Ten times the rows or columns", header, rows)


def methods(bench: Bench) -> None:
    rows = []
    for line, target, peers, names in METHODS:
        for name in names:
            if bench.wants(f"{line} {name}"):
                csv = bench.data(name, WORKLOADS[name])
                ours = bench.train(csv, *line.split())
                theirs = {tool: bench.train_peer(tool, csv, settings) for tool, settings in peers.items()}
                lead = ratio(fastest(theirs.values()), ours).at_least(target)
                times = [theirs.get(tool, "") for tool in list(ONE_TREE)[1:]]
                rows.append(
                    [f"`{line}`", titled(bench, name, WORKLOADS[name]), ours, *times, f"{target}×", lead]
                )
    header = ["Options", "Data, rows", "dtree", *list(ONE_TREE)[1:], "Target", "Lead"]
    table("Other learners, in seconds", header, rows)


SUITES = {
    "train": train,
    "small": small,
    "eval": evaluation,
    "predict": predict,
    "scaling": scaling,
    "shapes": shapes,
    "methods": methods,
}
