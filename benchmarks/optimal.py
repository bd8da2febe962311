"""Optimal trees beside ConTree. dtree is timed from file to saved model, and ConTree for its search alone."""

import json
from pathlib import Path

from report import ABSENT, geometric_mean, ratio, table, verdict
from timing import Timing, run_once
from tools import DTREE, HERE, PYTHON, Bench, output_of

UCI = {
    3: ["diabetes", "vehicle", "segment", "ionosphere", "sonar", "letter"],
    4: ["glass", "ecoli", "heart.statlog", "diabetes", "vehicle"],
}
LEAD = 4


def cases(bench: Bench) -> list[tuple[str, int, Path]]:
    """Those from UCI need the folder of --uci."""
    found = [("waveform", 2, bench.data("waveform", 50_000))] if bench.wants("waveform") else []
    for depth, names in UCI.items() if bench.uci else ():
        for name in filter(bench.wants, names):
            copy = bench.scratch / f"{name}-{depth}.csv"
            output_of(DTREE, "convert", bench.uci / f"{name}.arff", "-o", copy)
            found.append((name, depth, copy))
    return found


def contree(bench: Bench, data: Path, depth: int) -> tuple[Timing, int | None]:
    """Its time, and its errors if it finished."""
    command = [PYTHON, HERE / "learners/contree.py", data, depth, round(bench.limit)]
    whole = bench.absence("ConTree") or run_once(command, bench.output, 2 * bench.limit)
    if not whole.finished:
        return whole, None
    errors, seconds = bench.output.read_text().split()
    if float(seconds) >= round(bench.limit):
        return Timing(bench.limit, cut_off=True), None
    return Timing(float(seconds)), int(errors)


def optimal(bench: Bench) -> None:
    rows, leads = [], []
    for name, depth, data in cases(bench):
        limits = "--max-depth", depth, "--time-limit", 2 * bench.limit
        ours = bench.train(data, "--algorithm", "optimal", "--prune", "none", *limits)
        saved = json.loads(bench.model.read_bytes()) if ours.finished else None
        errors = saved and round(saved["settings"]["search"]["loss"])
        theirs, their_errors = contree(bench, data, depth)
        same = ABSENT if None in (errors, their_errors) else verdict(errors == their_errors)
        leads.append(ratio(theirs, ours))
        rows.append(
            [name, depth, ABSENT if errors is None else errors, same, ours, theirs, leads[-1].at_least(1)]
        )
    if rows:
        rows.append(["Geometric mean", *[""] * 5, geometric_mean(leads).at_least(LEAD)])
    table("Optimal trees", ["Data", "Depth", "Errors", "Same errors", "dtree", "ConTree", "Lead"], rows)


SUITES = {"optimal": optimal}
