"""Learning from a share of a table: the very model that `eval --split` tests."""

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Table
from dtcli.learn.learner import Learner
from dtcli.learn.training import TrainingData
from dtcli.model.base import Model
from dtcli.model.profile import with_profiles


class TrainingPart:
    """The `percent` of the rows that the seed draws or, with None, all of them."""

    def __init__(self, data: TrainingData, percent: float | None, seed: int) -> None:
        self.percent = percent
        self.fold = None if percent is None else sampling.percentage_split(data.table, percent, seed)
        self.data = data.on(self.fold.train_counts) if self.fold else data
        self.rows = self.fold.train if self.fold else None

    def table(self) -> Table:
        """Those rows alone, in the table's order."""
        return self.data.table if self.rows is None else self.data.table.take(np.sort(self.rows))

    def train(self, learner: Learner) -> Model:
        """The model has its profiles, and records the share."""
        model = learner.fit(self.data, self.rows)
        if self.percent is not None:
            model = model.recording({"split": float(self.percent)})
        return with_profiles(model, self.table())
