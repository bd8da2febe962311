"""The learner that first chooses a tree's options by cross-validation."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dtcli.learn.compact.learner import CompactTree
from dtcli.learn.learner import Learner
from dtcli.learn.metrics import MetricName
from dtcli.learn.registry import learner_for
from dtcli.learn.shared import CostOptions
from dtcli.learn.tree.learner import GreedyTree, one_tree
from dtcli.options.table import LEARNING, Option, option
from dtcli.options.values import Switch

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model


class Tuner(Learner):
    """Searches on the training rows alone, so folds can test it like any other learner."""

    switch, wraps = "tune", True

    tune: bool = option(
        False, Switch(), LEARNING, "Choose the other options by cross-validation, as tune does."
    )
    metric: str | None = option(
        None,
        MetricName(),
        LEARNING,
        "Tune or compare by accuracy, roc-area, log-loss, brier or cost; for a number, by rmse or mae.",
        only_for="tuning, or for a comparison as a whole",
    )
    positive: str | None = None  # the call's own --positive
    in_folds: bool = False  # on a large table too
    held: tuple[tuple[str, Any], ...] = ()  # the options that are not searched

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Tuner":
        if options.get("monotone"):  # no other tree keeps to it
            options = {"algorithm": "compact", **options}
        tree = learner_for(**{**options, "tune": False})
        if not isinstance(tree, CompactTree):
            one_tree(tree, "Tuning", "Leave it out, or try its settings with compare.")
        known = {"algorithm", *tree.options()} - {"seed"}
        fixed = {name: getattr(tree, name) for name in options if name in known}
        return cls(tune=True, metric=options.get("metric"), held=tuple(fixed.items()), seed=tree.seed)

    @property
    def fixed(self) -> dict[str, Any]:
        return dict(self.held)

    @property
    def has_costs(self) -> bool:
        return any(self.fixed.get(name) for name in CostOptions.options())

    def candidate(self, changes: Mapping[str, Any]) -> Learner:
        return learner_for(**changes).looking_for(self.positive)

    def prepare(self, data: "TrainingData") -> None:
        GreedyTree().prepare(data)

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        from dtcli.learn.training import TrainingData
        from dtcli.learn.tuning.search import search

        if data.once:  # the search learns many models
            data = TrainingData(data.table, data.validation)
        return search(self, data, rows).chosen.learner.fit(data, rows)

    @property
    def takes_numbers(self) -> bool:
        """With the algorithm left open, a numeric class gets cart."""
        return "algorithm" not in self.fixed or learner_for(**self.fixed).takes_numbers

    def unused(self, given: Mapping[str, Option], label: str) -> dict[str, str]:
        """Before the class is known: the options that neither c45 nor cart would use."""
        given = {name: it for name, it in given.items() if name not in self.options()}
        c45, cart = (
            learner_for(**{"algorithm": it} | self.fixed).unused(given, label) for it in ("c45", "cart")
        )
        return {name: refusal for name, refusal in c45.items() if name in cart}

    def check_validation(self) -> None:
        learner_for(**self.fixed).check_validation()
