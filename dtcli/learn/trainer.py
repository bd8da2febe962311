"""From a table to a model of the kind that the settings ask for."""

from dataclasses import replace

from dtcli.data.table import Ints, Table
from dtcli.learn.settings import Settings
from dtcli.learn.trees import TreeLearner
from dtcli.model.predictor import Predictor


def train(table: Table, settings: Settings, validation: Table | None = None) -> Predictor:
    regrows = settings.members or settings.winnow or (settings.prune == "ccp" and settings.alpha is None)
    return Trainer(table, validation, once=not regrows).train(settings)


class Trainer(TreeLearner):
    def train(self, settings: Settings, rows: Ints | None = None) -> Predictor:
        start = self.start(settings, rows)
        if settings.winnow:
            from dtcli.learn.winnowing import useless_attributes

            start = replace(start, left_out=useless_attributes(self, settings, start))
        if settings.boost:
            from dtcli.learn.boosting import boost

            return boost(self, settings, start)
        if settings.members:
            from dtcli.learn.bagging import bag

            return bag(self, settings, start)
        tree = self.tree(settings, start)
        if settings.rules:
            from dtcli.learn.rules import rules_of

            return rules_of(tree, start.growing)
        return tree
