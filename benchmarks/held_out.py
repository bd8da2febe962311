"""Every tenth row is held out: `split DATA TRAIN TEST`, and then `loss TEST ANSWERS`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def split(data: str, train: str, test: str) -> None:
    header, *rows = Path(data).read_bytes().splitlines(keepends=True)
    Path(test).write_bytes(b"".join([header, *rows[::10]]))
    del rows[::10]
    Path(train).write_bytes(b"".join([header, *rows]))


def loss(test: str, answers: str) -> None:
    """Prints the RMSE of a `prediction` column, or the log loss of a column `p_CLASS` for each class."""
    truth, table = pd.read_csv(test).label, pd.read_csv(answers)
    if pd.api.types.is_numeric_dtype(truth):
        print(np.sqrt(np.mean(np.square(table.prediction - truth))))
    else:
        chances = table.filter(like="p_")
        print(-np.log(chances.to_numpy()[truth.index, chances.columns.get_indexer("p_" + truth)]).mean())


if __name__ == "__main__":
    {"split": split, "loss": loss}[sys.argv[1]](*sys.argv[2:])
