"""Trains each learner on each data set, into a folder that .ci/windows compares with another system's."""

import random
import sys
from pathlib import Path

from dtcli.cli.group import main

DATASETS = Path(__file__).parent.parent / "datasets"
CLASSIFIERS = {
    "j48": "",
    "id3": "--algorithm id3",
    "cart": "--algorithm cart",
    "c50": "--algorithm c50",
    "rep": "--prune rep --binary",
    "mdl": "--prune mdl --numeric-splits intervals",
    "oblique": "--oblique search",
    "rules": "--rules",
    "forest": "--forest 5",
    "boost": "--boost 5",
    "compact": "--algorithm compact",
    "optimal": "--algorithm optimal --max-depth 2",
    "gradient": "--gradient-boost 20",
}
REGRESSORS = {
    "cart": "--algorithm cart",
    "forest": "--algorithm cart --forest 5",
    "compact": "--algorithm compact",
    "gradient": "--gradient-boost 20",
}


def write_table(path):
    """Numbers of 17 digits, with missing values and weights. Only arithmetic, so it is the same anywhere."""
    draw = random.Random(1).random
    lines = ["a,b,c,d,w,class"]
    for _ in range(5000):
        a, b, c, d = draw(), draw() * 1000, draw(), int(draw() * 6)
        label = int(a * 2 + b / 700 + d % 2 + draw())
        lines.append(f"{a},{b},{c if draw() > 0.1 else ''},k{d},{0.5 + draw()},c{label}")
    path.write_bytes("\n".join(lines).encode())


def train(folder, data, learners, *options):
    for name, settings in learners.items():
        output = folder / f"{data.stem}-{name}.json"
        words = ["train", data, *settings.split(), *options, "--quiet", "-o", output]
        main([*map(str, words)], standalone_mode=False)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    write_table(table := folder / "random.csv")
    for name in "watermelon.csv", "iris.arff", "labor.arff", "vote.arff", "credit-g.arff":
        train(folder, DATASETS / name, CLASSIFIERS)
    train(folder, table, CLASSIFIERS, "--weight", "w", "--weight-kind", "relative")
    train(folder, table, {f"{name}-number": it for name, it in REGRESSORS.items()}, "--class", "a")
