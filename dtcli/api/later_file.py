"""A saved model and a file that came after it, with or without the class."""

from collections import Counter
from dataclasses import replace
from typing import Any

from dtcli.api.calls.evaluate import Tested, check_test, run_test
from dtcli.api.model import load
from dtcli.api.request import Request
from dtcli.errors import DtreeError
from dtcli.evaluate.deciding import Ranked
from dtcli.evaluate.drift.shifts import as_predicted, shifts
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.segments import rarest_class
from dtcli.io.read import open_match
from dtcli.io.summary import summarise_table
from dtcli.learn.memory import within
from dtcli.ranking.decision import asks_to_decide, top_threshold
from dtcli.ranking.histogram import Histogram
from dtcli.ranking.positive import positive_of


class LaterFile:
    """The request's data, read once, and its `shifts` since its model was trained."""

    def __init__(self, request: Request) -> None:
        check_test(request)
        self._request, self._saved = request, load(request["model"])
        self.model, self.scheme = self._saved.with_positive(request["positive"]), request.scheme(self._saved)
        learnt, reading = self.model.learnt, request.reading
        schema = replace(learnt.schema, weight_kind=reading.weight_kind or learnt.schema.weight_kind)
        unseen = {at: Counter[str]() for at in schema.inputs}
        wanted = [*schema.inputs, schema.class_index]
        with within(request["memory"], request.learner), request.resources():
            with open_match(schema, request.data, reading, learnt.tested_attributes(), wanted) as match:
                table = match.whole_table(unseen)
            if not table.weights.any():
                raise DtreeError(f"{request.name}: there is no row with a weight above 0 to report on.")
            self.shifts, self.table = shifts(learnt, table, unseen), as_predicted(table, unseen)
        self.summary = summarise_table(self.table)
        entries = self.summary["attributes"]
        for at in unseen:  # an unseen value is not a missing one
            entries[at]["missing"] = int(table.missing(at).sum())
        self.summary["attributes"] = [entries[at] for at in sorted({*match.wanted, schema.class_index})]

    def tested(self) -> Tested | None:
        """On the rows that have a class. Without a class of interest, the rarest in training is ranked."""
        if not self.table.weights[self.table.labelled()].any():
            return None
        tested = run_test(self._request, True, (self._saved, self.table))
        if tested.ranking or not isinstance(score := tested.figures.score, Score):
            return tested
        label = rarest_class(self.model.learnt)
        return tested._replace(ranking=Ranked(score, label, tested.figures.classes[label]))

    def chosen(self) -> dict[str, Any] | None:
        """The share of the rows that --threshold or --top picks, which needs no class."""
        learnt, threshold, top = self.model.learnt, self._request["threshold"], self._request["top"]
        label = positive_of(learnt)
        if not asks_to_decide(learnt.schema, label, threshold, top) or label is None:
            return None
        scores = Histogram.of(learnt.probabilities(self.table)[:, label], self.table.weights)
        if top is not None:
            threshold, _ = top_threshold(scores, top)
        share = float(scores.from_each(threshold) / scores.weights.sum())
        return {"positive": learnt.schema.classes[label], "threshold": threshold, "share": share}
