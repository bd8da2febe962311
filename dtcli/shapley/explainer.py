"""A model's contributions. Shapley values add, so they are the sums of its trees'."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.io.write.columns import NumberColumn, TextColumn
from dtcli.model.base import Model
from dtcli.model.cells import Cells
from dtcli.ranking.positive import positive_of
from dtcli.runtime import threads
from dtcli.runtime.feedback import stage
from dtcli.shapley.game import Game
from dtcli.shapley.sums import sum_of

MOST_ROWS = 1 << 13  # that a thread takes at once
MOST_VALUES = 1 << 21  # in a block of rows
MOST_VISITS = 1 << 30  # of rows to nodes, in a block: some seconds


class Contributions(NamedTuple):
    """By row. The base and the values add up to the total, which is the quantity that is explained."""

    explained: Ints  # its position among the explainer's `names`, and so among any classes
    base: Floats
    values: Floats  # with a column for each of the schema's inputs
    totals: Floats


class ShapleyExplainer:
    def __init__(self, model: Model, positive: str | None = None) -> None:
        """It explains the `positive` class, or the one that the model records, or each row's own answer."""
        self.model, self.positive = model, positive_of(model, positive)
        whole = sum_of(model, self.positive)
        self.names, self.base = whole.names, whole.start.copy()
        self.games = [(Game(model.schema, term.tree, term.answers), term.columns) for term in whole.terms]
        self._last: tuple[Table, Contributions] | None = None
        for game, columns in self.games:
            self.base += np.where(columns >= 0, game.base()[columns], 0)

    @property
    def block_rows(self) -> int:
        """How many to explain at once, so that memory stays small and output keeps coming."""
        nodes = sum(len(game.tree) for game, _ in self.games)
        return max(min(MOST_VALUES // len(self.model.schema.attributes), MOST_VISITS // (nodes + 1)), 256)

    def explain(self, table: Table) -> Contributions:
        """The last table's are kept, since words and columns may both ask for them."""
        if self._last is None or self._last[0] is not table:
            self._last = table, self._contributions(table)
        return self._last[1]

    def _contributions(self, table: Table) -> Contributions:
        model, size = self.model, len(table)
        if model.schema.regression or self.positive is not None:
            explained = np.full(size, self.positive or 0, np.int32)
        else:
            explained = np.asarray(model.predict(table), np.int32)
        values, tested = np.empty((size, len(model.schema.inputs))), model.tested_attributes()
        most = min(size // threads.jobs() + 1, MOST_ROWS)

        def add_trees(rows: Ints) -> None:
            """For rows that all have the same thing explained."""
            cells, sums = (
                Cells.plain(table, tested, rows),
                np.zeros((len(model.schema.attributes), len(rows))),
            )
            for game, columns in self.games:
                if (column := columns[explained[rows[0]]]) >= 0:
                    game.add_to(sums, cells, column)
                progress.done += len(rows)
            values[rows] = sums[model.schema.inputs].T

        order = np.argsort(explained, kind="stable").astype(np.int32)
        alike = np.split(order, np.flatnonzero(np.diff(explained[order])) + 1)
        batches = [it for rows in alike if size for it in np.array_split(rows, -(-len(rows) // most))]
        with stage("Explaining", size * len(self.games)) as progress:
            threads.each(add_trees, sorted(batches, key=len, reverse=True))
        base = self.base[explained]
        return Contributions(explained, base, values, base + values.sum(axis=1))

    def columns(self, table: Table) -> list[TextColumn | NumberColumn]:
        schema, found = self.model.schema, self.explain(table)
        names = [f"c_{schema.attributes[at].name}" for at in schema.inputs]
        return [
            TextColumn("explained", self.names, found.explained),
            NumberColumn("base", found.base),
            *map(NumberColumn, names, np.ascontiguousarray(found.values.T)),
        ]
