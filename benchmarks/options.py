"""Each command and option against a plain `train`, on Agrawal at a thousand and at a million rows."""

import re
import shlex
import sys

from report import ABSENT, ratio, table
from suites import MILLION
from tools import DTREE, Bench

# {model} is TRAIN's tree; {big} is OVERGROWN, to 100,000 nodes or so; {boosted} is from gradient boosting.
OVERGROWN = ["--prune", "none", "--no-mdl-correction"]
TRAIN = "train {csv} -o {out} --quiet"
OPTIONS = [
    "train {csv}",
    "train {arff} -o {out} --quiet",
    TRAIN + " --jobs 1",
    TRAIN + " --prune none",
    TRAIN + " --prune rep",
    TRAIN + " --binary",
    TRAIN + " --no-raising",
    TRAIN + " --no-mdl-correction",
    TRAIN + " --midpoints",
    TRAIN + " --min-leaf 50",
    *(f"{TRAIN} --criterion {name}" for name in ("gain", "gini", "error")),
    *(f"{TRAIN} --prune {name}" for name in ("pep", "ccp --alpha 0.0001", "mdl", "entropy", "penalty")),
    TRAIN + " --nominal-splits subsets",
    TRAIN + " --numeric-splits intervals",
    TRAIN + " --chi-squared 0.05",
    TRAIN + " --early-stopping",
    TRAIN + " --missing fill",
    TRAIN + " --class-weight group0=3",
    TRAIN + " --algorithm id3",
    TRAIN + " --algorithm cart --prune none",
    TRAIN + " --algorithm cart",
    TRAIN + " --algorithm cart --class salary --prune none --min-leaf 20",
    *(f"{TRAIN} --algorithm {name}" for name in ("c50", "oc1", "compact", "oner")),
    TRAIN + " --algorithm optimal --time-limit 2",
    TRAIN + " --max-leaves 20",
    TRAIN + " --gradient-boost 100",
    *(f"{TRAIN} {option}" for option in ("--winnow", "--rules", "--bag 10", "--forest 10", "--boost 10")),
    "tune {csv} -o {out}",
    "tune {csv} -o {out} --quiet",
    "compare {csv} --repeats 1 --with '' --with=--binary",
    *(f"plot {name} {{csv}} -o {{out}}.svg" for name in ("learning", "complexity", "roc", "boundary")),
    "explain {csv}",
    "predict {model} {csv} --why",
    "prune {big} --path",
    "prune {big} --trace",
    "eval {csv} --split 66",
    "eval {csv} --test {csv}",
    "eval {csv} --model {model}",
    "eval {csv} --model {model} --segments",
    *(f"eval {{csv}} --split 66 {option}" for option in ("--positive group0", "--group age", "--time age")),
    "report {model} {csv} -o {out}.html",
    "check {csv} {model}",
    "describe {csv}",
    "split {csv} {out}.first.csv {out}.second.csv",
    "convert {csv} {out}.arff",
    "convert {csv} {out}.parquet",
    "predict {model} {csv}",
    "predict {model} {csv} --proba",
    "predict {model} {csv} --append",
    "predict {model} {csv} --format jsonl",
    "predict {model} {csv} --leaf",
    "predict {model} {csv} --keep age,car",
    "predict {model} {csv} --positive group0 --top 10%",
    "predict {model} {csv} --contributions",
    "predict {boosted} {csv} --proba",
    "predict {boosted} {csv} --contributions",
    "predict {big} {csv}",
    "show {big}",
    *(f"show {{big}} --format {name}" for name in ("weka", "rules", "dot", "svg", "html", "sql", "python")),
    "prune {big} -o {out}",
    "prune {big} {csv} -o {out}",
    "prune {big} {csv} --method rep -o {out}",
    "train - -o {out} --quiet",
    "predict {model} -",
    "python dtcli.train({csv!r})",
    "python dtcli.load({model!r}).predict({csv!r})",
]


def command(line: str, paths: dict[str, str]) -> list[object]:
    """A line is dtree's arguments, where - pipes the table in, or else a statement after `python`."""
    if line.startswith("python "):
        return [sys.executable, "-c", "import dtcli; " + line.removeprefix("python ").format(**paths)]
    words = [word.format(**paths) for word in shlex.split(line)]
    pipe = ["sh", "-c", 'cat "$0" | "$@"', paths["csv"]] if "-" in words else []
    return [*pipe, DTREE, *words]


def options(bench: Bench) -> None:
    lines = [TRAIN, *filter(bench.wants, OPTIONS)]
    paths = {name: str(bench.scratch / name) for name in ("model", "big", "boosted", "out")}
    header, rows = ["Command"], [["`" + re.sub("[{}]|!r", "", line) + "`"] for line in lines]
    for size in 1000, MILLION:
        csv = bench.data("agrawal", size)
        paths |= {"csv": str(csv), "arff": str(csv.with_suffix(".arff"))}
        bench.dtree_once("train", csv, "-o", paths["model"], "--quiet")
        bench.dtree_once("train", csv, "-o", paths["boosted"], "--quiet", "--gradient-boost", 100)
        bench.dtree_once("train", csv, "-o", paths["big"], *OVERGROWN, "--format", "weka")
        nodes = bench.output.read_text().partition("Size of the tree :")[2].split()[:1] or [ABSENT]
        timings = [bench.time("dtree", *command(line, paths)) for line in lines]
        header += [f"{bench.scaled(size):,} rows (`big`: {nodes[0]} nodes)", "Against the first"]
        for row, timing in zip(rows, timings, strict=True):
            row += [timing, ratio(timing, timings[0])]
    table("Commands and options on Agrawal, in seconds", header, rows)


SUITES = {"options": options}
