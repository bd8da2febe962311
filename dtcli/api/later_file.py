"""A saved model and a file that came after it, with or without the class."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dtcli.api.calls.evaluate import Tested, check_test, run_test
from dtcli.api.model import load
from dtcli.api.request import Request
from dtcli.errors import DtreeError
from dtcli.evaluate.deciding import Ranked
from dtcli.evaluate.drift.movement import as_predicted, movement
from dtcli.evaluate.metrics.score import Score
from dtcli.io.read import open_match
from dtcli.learn.memory import within


class LaterFile:
    """The request's data, read once, and how it has `moved` since its model was trained."""

    def __init__(self, request: Request) -> None:
        check_test(request)
        self._request, self._saved = request, load(request["model"])
        self.model, self.scheme = self._saved.with_positive(request["positive"]), request.scheme(self._saved)
        learnt, reading = self.model.learnt, request.reading
        schema = replace(learnt.schema, weight_kind=reading.weight_kind or learnt.schema.weight_kind)
        unseen = {at: Counter[str]() for at in learnt.tested_attributes()}
        wanted = [*schema.inputs, schema.class_index]
        with within(request["memory"], request.learner), request.resources():
            with open_match(schema, request.data, reading, unseen, wanted) as match:
                table = match.whole_table(unseen)
            if not table.weights.any():
                raise DtreeError(f"{request.name}: there is no row with a weight above 0 to report on.")
            self.moved, self.table = movement(learnt, table, unseen), as_predicted(table, unseen)
        self.columns = sorted({*match.wanted, schema.class_index})  # those that were read, and the class

    def tested(self) -> Tested | None:
        """On the rows that have a class. Without a class of interest, the rarest in training is ranked."""
        if not self.table.weights[self.table.labelled()].any():
            return None
        tested = run_test(self._request, True, (self._saved, self.table))
        score, totals = tested.figures.score, self.model.learnt.training_totals
        if tested.ranking or not isinstance(score, Score) or totals is None:
            return tested
        label = int(np.where(totals > 0, totals, np.inf).argmin())
        return tested._replace(ranking=Ranked(score, label, tested.figures.classes[label], None, None))
