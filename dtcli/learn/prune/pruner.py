"""Applying the pruning that the settings ask for to a grown tree."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.learn.costs import Costs
from dtcli.learn.greedy.criteria import CRITERIA, Impurity
from dtcli.learn.greedy.growth import GrownRows
from dtcli.learn.greedy.plan import LaterPruning
from dtcli.learn.prune.methods import METHODS, collapse, error_based
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.verdicts import Verdicts
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.leaves import losses_as_leaves
from dtcli.model.tree import Tree

if TYPE_CHECKING:
    from dtcli.learn.prune.methods.cost_complexity import Links
    from dtcli.learn.prune.trace import Pass


def foreseeable(settings: GreedyTree) -> LaterPruning:
    """The pruning that follows, if the grower can tell beforehand what it will remove."""
    if settings.prune != "mdl" or settings.chi_squared is not None or settings.early_stopping:
        return None
    return "collapse and mdl" if settings.collapse else "mdl"


class Cut(NamedTuple):
    """A step that made a tree smaller, with its leaves before and after."""

    method: str
    before: int
    after: int


@dataclass(eq=False, repr=False)
class Pruner:
    """Modules that a default run doesn't need are imported where they are used, to keep start-up short."""

    schema: Schema
    settings: GreedyTree
    costs: Costs
    training: Sample | None = None
    held_out: Sample | None = None
    trace: "list[Pass] | None" = None  # gets the calculation of each pass
    cuts: list[Cut] | None = None  # gets each step that cut something
    alpha: float | None = None  # for cost-complexity pruning, once it is given or chosen

    def stop_early(self, tree: Tree) -> Tree:
        """The tree that growing would have stopped at."""
        if self.settings.chi_squared is not None:
            from dtcli.learn.prune.methods import significance

            tree = self._cut(tree, "chi_squared", significance.judge(tree, self.settings.chi_squared))
        if self.settings.early_stopping:
            from dtcli.learn.prune.methods.reduced_error import judge_early

            tree = self._cut(tree, "early_stopping", judge_early(tree, self.held_out_losses(tree)))
        return tree

    def collapse(self, tree: Tree) -> Tree:
        if not self.settings.collapse or self.settings.prune == "rep":
            return tree
        return self._cut(tree, "collapse", collapse.judge(tree, self.losses(tree)))

    def prune(self, tree: Tree, alpha: float | None = None, grown: GrownRows | None = None) -> Tree:
        """`grown` is the training rows as growing this tree left them."""
        method = self.settings.prune
        if method == "none":
            return tree
        if method == "ebp" and self.settings.raising and self.training is not None:
            tree = self._with_raising(tree, grown)
        else:
            module = import_module(f"dtcli.learn.prune.methods.{METHODS[method].module}")
            tree = self._cut(tree, method, module.judge(tree, replace(self, alpha=alpha)))
        if self.settings.global_pruning:
            from dtcli.learn.prune.methods import global_pruning

            tree = self._cut(tree, "global", global_pruning.judge(tree, self.losses(tree)))
        return tree

    def losses(self, tree: Tree) -> Floats:
        """What the training rows lose at each node if it is a leaf."""
        return losses_as_leaves(tree, self.costs.matrix)

    def held_out_losses(self, tree: Tree) -> Floats:
        assert self.held_out is not None
        return self.held_out.losses(tree, self.costs.matrix)[0]

    def impurities(self, tree: Tree, impurity: Impurity) -> Floats:
        """Each node's, times its weight."""
        from dtcli.learn.greedy.scores import impurities

        return impurities(impurity, tree.counts * self.costs.class_weights)

    def links(self, tree: Tree) -> "Links":
        from dtcli.learn.prune.methods.cost_complexity import Links

        if tree.regression or self.settings.risk == "error":
            risks = self.losses(tree)
        else:
            risks = self.impurities(tree, CRITERIA[self.settings.criterion].impurity)
        return Links(tree, risks / tree.weights[0])

    def _with_raising(self, tree: Tree, grown: GrownRows | None) -> Tree:
        """Subtree raising moves tests as well as cutting them, so it gives a tree and not verdicts."""
        log: list[Any] | None = None if self.trace is None else []
        pruned = error_based.prune(tree, self, grown, log)
        if self.trace is not None:
            from dtcli.learn.prune.trace import Pass, replay

            self.trace.append(Pass("ebp", list(replay(tree, log or []))))
        return self._recorded("ebp", tree, pruned)

    def _cut(self, tree: Tree, method: str, verdicts: Verdicts) -> Tree:
        if self.trace is not None:
            from dtcli.learn.prune.trace import Pass, steps_of

            self.trace.append(Pass(method, steps_of(tree, verdicts)))
        return self._recorded(method, tree, tree.cut(verdicts.cut))

    def _recorded(self, method: str, tree: Tree, pruned: Tree) -> Tree:
        if self.cuts is not None and pruned.leaves < tree.leaves:
            self.cuts.append(Cut(method, tree.leaves, pruned.leaves))
        return pruned
