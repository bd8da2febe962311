"""--gradient-boost 100 against LightGBM's defaults, which are also 100 rounds."""

import math
from dataclasses import dataclass
from pathlib import Path

from report import ABSENT, Ratio, geometric_mean, ratio, table, verdict
from suites import MILLION, WORKLOADS, chosen, titled
from timing import Timing, run_once
from tools import DTREE, HERE, PYTHON, Bench, output_of

LIGHTGBM = [PYTHON, HERE / "learners/light.py"]
HELD_OUT = [PYTHON, HERE / "held_out.py"]
ROUNDS = ["--gradient-boost", 100]

TABLES = WORKLOADS | {"diamonds": 53_940}
SHAPES = {
    "agrawal": 5000,
    "210-columns": 20_000,
    "30-classes": 30_000,
    "10000-values": 300_000,
    "half-missing": 50_000,
    "rare-class": 500_000,
    "sparse": 20_000,
}
HEADER = [
    "Data, rows",
    "dtree",
    "LightGBM",
    "Lead",
    "Loss: dtree",
    "LightGBM",
    "No worse",
    "KB: dtree",
    "LightGBM",
]


@dataclass
class Outcome:
    timing: Timing
    loss: float = math.nan
    kilobytes: float = math.nan


def outcome(bench: Bench, timing: Timing, model: Path, predict: list[object], test: Path) -> Outcome:
    if not timing.finished or run_once(predict, bench.output, bench.limit).problem:
        return Outcome(timing)
    return Outcome(
        timing, float(output_of(*HELD_OUT, "loss", test, bench.output)), model.stat().st_size / 1000
    )


def race(bench: Bench, name: str, csv: Path) -> tuple[Ratio, list[object]]:
    """dtree's lead, and a row under HEADER."""
    train, test, saved = (bench.scratch / it for it in ("train.csv", "test.csv", "LightGBM"))
    output_of(*HELD_OUT, "split", csv, train, test)
    predict = [DTREE, "predict", bench.model, test, *([] if name.startswith("diamonds") else ["--proba"])]
    ours = outcome(bench, bench.train(train, *ROUNDS), bench.model, predict, test)
    timing = bench.time("LightGBM", *LIGHTGBM, "train", train, saved)
    theirs = outcome(bench, timing, saved, [*LIGHTGBM, "predict", test, saved], test)
    lead = ratio(theirs.timing, ours.timing)
    no_worse = ABSENT if math.isnan(ours.loss + theirs.loss) else verdict(ours.loss <= theirs.loss)
    losses, sizes = (
        [f"{it.loss:.4g}" for it in (ours, theirs)],
        [f"{it.kilobytes:.0f}" for it in (ours, theirs)],
    )
    return lead, [name, ours.timing, theirs.timing, lead.at_least(1), *losses, no_worse, *sizes]


def boosting(bench: Bench) -> None:
    if races := [race(bench, *it) for it in chosen(bench, TABLES)]:
        mean = geometric_mean([lead for lead, _ in races]).at_least(2)
        rows = [*(row for _, row in races), ["Geometric mean (2×)", "", "", mean, *[""] * 5]]
        table("100 rounds on nine tenths of the rows, in seconds; log loss or RMSE on the rest", HEADER, rows)


def boosting_shapes(bench: Bench) -> None:
    table("100 rounds on other shapes", HEADER, [race(bench, *it)[1] for it in chosen(bench, SHAPES)])


def boosting_predict(bench: Bench) -> None:
    rows, saved = [], bench.scratch / "LightGBM"
    for name in filter(bench.wants, ["agrawal", "waveform"]):
        lesson, csv = bench.data(name, 100_000), bench.data(name, MILLION)
        bench.dtree_once("train", lesson, *ROUNDS, "-o", bench.model, "--quiet")
        if not bench.absence("LightGBM"):
            output_of(*LIGHTGBM, "train", lesson, saved)
        ours = bench.dtree("predict", bench.model, csv, "--proba")
        theirs = bench.time("LightGBM", *LIGHTGBM, "predict", csv, saved)
        rows.append([titled(bench, name, MILLION), ours, theirs, ratio(theirs, ours).at_least(1)])
    table("Each class's chance by 100 rounds, file to file, in seconds", HEADER[:4], rows)


SUITES = {"boosting": boosting, "boosting-shapes": boosting_shapes, "boosting-predict": boosting_predict}
