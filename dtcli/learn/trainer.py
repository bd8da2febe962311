"""From a table to a model."""

from dataclasses import asdict

import numpy as np

from dtcli import feedback
from dtcli.data import sampling
from dtcli.data.table import Ints, Table
from dtcli.errors import DtreeError
from dtcli.grow.growth import grow
from dtcli.grow.ranking import Ranking
from dtcli.learn.pruning import prune_tree
from dtcli.learn.settings import Settings
from dtcli.model.model import Model
from dtcli.model.tolerance import EPSILON
from dtcli.prune.sample import Sample


def train(table: Table, settings: Settings) -> Model:
    return Trainer(table).train(settings)


class Trainer:
    """Sorts a table once, and then learns from any choice of its rows, on any number of threads at a time."""

    def __init__(self, table: Table) -> None:
        self.table = table
        with feedback.stage("Sorting"):
            self.ranking = Ranking(table)

    def train(self, settings: Settings, rows: Ints | None = None) -> Model:
        rows = self.table.all_rows() if rows is None else rows
        if settings.prune == "rep":
            growing, pruning = map(self._sample, sampling.holdout(self.table, rows, settings.prune_folds))
        else:
            growing = pruning = self._sample(rows)
        if growing.weights.sum() < EPSILON:
            raise DtreeError(
                f"No training row has both a value for the class {self.table.schema.target.name!r} and a "
                "weight above 0. Choose the class with --class."
            )
        tree = grow(self.ranking, settings, growing.rows, growing.weights, rows)
        return Model(
            self.table.schema, prune_tree(tree, settings, pruning), asdict(settings), settings.laplace
        )

    def _sample(self, rows: Ints) -> Sample:
        chosen = np.zeros(len(self.table), bool)
        chosen[rows] = True
        chosen &= ~self.table.missing(self.table.schema.class_index)
        rows = np.flatnonzero(chosen).astype(np.int32)
        return Sample(self.ranking.cells, self.table.target, rows, self.table.weights[rows])
