"""What a search found, and the choice: the smallest tree that is not measurably worse than the best."""

import math
from typing import NamedTuple

from dtcli.data.fold import Fold
from dtcli.learn.learner import Learner
from dtcli.learn.metrics import Metric
from dtcli.learn.tuning.candidates import Changes
from dtcli.model.tolerance import ROUNDING

STANDARD_ERRORS = 0.6  # of the best loss: a candidate within this many is not measurably worse
BEYOND_LUCK = 2.5  # standard errors, which allows for trying a dozen candidates


class Tried(NamedTuple):
    changes: Changes  # as `learner_for` takes them
    learner: Learner
    loss: float  # per unseen row, as `row_losses` gives it
    standard_error: float
    leaves: float  # the mean over the folds
    always_splits: bool  # in every fold
    roc_area: float  # of the positive or commonest class against the rest; NaN for a numeric class
    is_draft: bool = False  # the figures are those of a quicker stand-in
    rows: int | None = None  # in a race: how many it learnt from
    dropped: bool = False  # from a race, so the figures are those of a sample


class Findings(NamedTuple):
    tried: list[Tried]
    metric: Metric
    chance_spread: float  # the standard deviation of the ROC area of a ranking at random
    tested_share: float = 1.0  # of the rows, in a race
    unseen: Fold | None = None  # after a race: the search saw none of its test rows

    @property
    def finalists(self) -> list[Tried]:
        return [it for it in self.tried if not it.dropped]

    @property
    def best(self) -> Tried:
        return min(self.finalists, key=lambda it: it.loss)

    @property
    def limit(self) -> float:
        """The greatest loss that is not measurably worse than the best, had every row been tested."""
        error = self.best.standard_error * math.sqrt(self.tested_share)
        return self.best.loss * (1 + ROUNDING) + STANDARD_ERRORS * error

    @property
    def smallest(self) -> Tried:
        """Of those within the limit."""
        limit = self.limit
        return min((it for it in self.finalists if it.loss <= limit), key=lambda it: (it.leaves, it.loss))

    @property
    def chosen(self) -> Tried:
        """The smallest, unless it fails to rank a class that can be ranked, or has only fitted noise."""
        smallest, top = self.smallest, max(it.roc_area for it in self.finalists)
        if math.isnan(top):
            return smallest
        if top - 0.5 <= BEYOND_LUCK * self.chance_spread:
            luck = self.best.loss + BEYOND_LUCK * self.best.standard_error
            return next((it for it in self.finalists if it.leaves < 2 and it.loss <= luck), smallest)
        ranking = [it for it in self.finalists if it.roc_area - 0.5 >= (top - 0.5) / 2]
        ranking = [it for it in ranking if it.always_splits] or ranking
        if any(it is smallest for it in ranking):
            return smallest
        limit = self.limit
        close = [it for it in ranking if it.loss <= limit]
        return max(close or ranking, key=lambda it: (it.roc_area, -it.leaves))
