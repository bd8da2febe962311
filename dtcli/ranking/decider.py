"""How new rows get their answers: as the model chooses, by a threshold, or by a share of the rows."""

from collections.abc import Iterable

from dtcli.data.table import Column, Floats, Table
from dtcli.model.base import Model
from dtcli.ranking.decision import Decision, asks_to_decide, top_in_words, top_threshold
from dtcli.ranking.histogram import Histogram
from dtcli.ranking.positive import positive_of
from dtcli.runtime.feedback import note


class Decider:
    """With `top`, it must `rank` all the rows before it answers one."""

    def __init__(
        self,
        model: Model,
        positive: str | None = None,
        threshold: float | None = None,
        top: float | None = None,
    ) -> None:
        self.model, self.top, self.decision = model, top, None
        label = positive_of(model, positive)
        if asks_to_decide(model.schema, label, threshold, top) and label is not None:
            self.decision = Decision(label, threshold or 0.0)

    def rank(self, tables: Iterable[Table]) -> None:
        """Find the threshold that chooses the `top` share of these rows."""
        if self.top is None or self.decision is None:
            return
        label = self.decision.positive
        parts = [Histogram.of(self.model.probabilities(it)[:, label], it.weights) for it in tables]
        threshold, share = top_threshold(Histogram.pooled(parts), self.top)
        note(top_in_words(self.model.schema.classes[label], self.top, threshold, share))
        self.decision = Decision(label, threshold)

    def among(self, probabilities: Floats) -> Column:
        if self.decision is None:
            return self.model.choose(probabilities)
        return self.decision.choose(probabilities, self.model.costs)

    def answers(self, table: Table) -> Column:
        if self.decision is None:
            return self.model.predict(table)
        return self.among(self.model.probabilities(table))
