"""From rows of a table to one pruned tree."""

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from dtcli.data.table import Floats, Ints, Table, rising
from dtcli.errors import DtreeError
from dtcli.learn.costs import Costs, cost_matrix, scaled_costs
from dtcli.learn.greedy.growth import GrownRows, grow
from dtcli.learn.greedy.plan import LaterPruning, attribute_costs
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.prune.pruner import Cut, Pruner, foreseeable
from dtcli.learn.prune.sample import Sample
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import feedback, scratch

if TYPE_CHECKING:
    from dtcli.data.fold import Fold
    from dtcli.learn.prune.methods.cost_complexity import AlphaPath, Links
    from dtcli.learn.written.fitting import WrittenTree

HOLDOUT_FOLDS = 3
MOST_QUANTITY = 1e70  # choosing alpha sums fourth powers, which must stay within a float's range


def _require_ordinary_size(table: Table) -> None:
    largest = np.nanmax(abs(table.target), initial=0) if table.schema.regression else 0
    if largest and not 1 / MOST_QUANTITY <= largest <= MOST_QUANTITY:
        raise DtreeError(
            f"The class {table.schema.target.name!r} reaches {largest:g}, but regression needs a size from "
            f"{1 / MOST_QUANTITY:g} to {MOST_QUANTITY:g}. Give it in another unit."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Start:
    """What one tree grows from."""

    presorted: Presorted
    rows: Ints  # all the training rows, held-out and unlabelled ones too
    rising: Ints  # the same, in the table's order
    growing: Sample
    held_out: Sample | None
    cost_matrix: Floats | None
    costs: Costs
    typical: Table | None  # the row that fills in missing values
    reweighted: Floats | None  # the weights of all the table's rows, if not their own
    left_out: tuple[int, ...] = ()  # attributes

    @property
    def weights(self) -> Floats:
        """Of the growing rows. With costs, a class weighs as much as it costs to get wrong."""
        if self.costs.matrix is None:
            return self.growing.weights
        weights = scratch.take(self.costs.class_weights, scratch.take(self.growing.target, self.growing.rows))
        weights *= self.growing.weights
        return weights


class TreeBuilder:
    """Sorts a table once, and then grows and prunes trees on any of its rows, on many threads at a time."""

    def __init__(self, table: Table, validation: Table | None = None, once: bool = False) -> None:
        """`validation`, with the same schema, serves wherever rows would otherwise be held out.

        `once` saves memory if just one tree is to be grown.
        """
        _require_ordinary_size(table)
        self.table, self._everyone = table, table.all_rows()
        self.validation = None if validation is None else Sample.of(validation, table.schema.inputs)
        with feedback.stage("Sorting"):
            self.presorted = Presorted(table, once)

    def on(self, counts: Floats | None) -> Self:
        """For one side of a fold, which has these `counts` of the table's cases."""
        return self.of(self.table.reweighted(counts))

    def of(self, table: Table) -> Self:
        """For the same rows with other weights."""
        builder = copy(self)
        builder.table = table
        return builder

    def share(self, weights: Floats | None, counts: Floats | None) -> Floats | None:
        """The part of `weights` (by default, the table's) that falls to these `counts` of its cases."""
        if weights is None or counts is None:
            return counts if weights is None else weights
        return np.asarray(weights * counts / np.maximum(self.table.weights, 1))

    def tree(self, settings: GreedyTree, start: Start, cuts: list[Cut] | None = None) -> TreeModel:
        if settings.is_written:
            return self.written(settings, start).model()
        later_pruning = foreseeable(settings) if start.costs.matrix is None else None
        grown: list[GrownRows] = []
        return self.finish(self.grow(settings, start, later_pruning, grown), settings, start, cuts, *grown)

    def written(self, settings: GreedyTree, start: Start) -> "WrittenTree":
        """The tests that --from or --root gives, with these rows counted."""
        from dtcli.learn.written.fitting import WrittenTree

        return WrittenTree(self, settings, start)

    def start(self, settings: GreedyTree, rows: Ints | None = None, weights: Floats | None = None) -> Start:
        """`weights`, for all the table's rows, replaces their own."""
        table, presorted, typical, held_out = self.table, self.presorted, None, self.validation
        settings.check_against(table.schema)
        rows = self._everyone if rows is None else rows
        if settings.missing == "ignore":
            from dtcli.learn.tree.missing import complete_rows

            rows = complete_rows(table, rows)
        growing = in_order = rising(rows)
        growing_weights = weights
        if settings.holds_out and held_out is None:
            fold = self._holdout(settings, rows, weights)
            growing, growing_weights = rising(fold.train), self.share(weights, fold.train_counts)
            held_out = self.sample(fold.test, self.share(weights, fold.test_counts))
        sample = self._sample(growing, growing_weights)
        if sample.weights.sum() < EPSILON:
            raise DtreeError(
                f"No training row has both a value for the class {table.schema.target.name!r} and a weight "
                "above 0. Choose the class with --class."
            )
        if settings.missing == "fill":
            from dtcli.learn.tree.missing import filled, typical_row

            typical = typical_row(table, sample.rows)
            presorted = presorted if (full := filled(table, typical)) is table else Presorted(full, True)
        costs, counts = None, np.zeros(len(table.schema.classes))
        if settings.has_costs:
            counts = table.class_totals(sample.rows, growing_weights)
            totals = table.class_totals(table.labelled(in_order), weights)
            costs = cost_matrix(table.schema.classes, settings, totals)
        return Start(
            presorted, rows, in_order, sample, held_out, costs, scaled_costs(costs, counts), typical, weights
        )

    def winnowed(self, settings: GreedyTree, rows: Ints | None = None) -> Start:
        """The start, without any attributes that `settings.winnow` drops."""
        start = self.start(settings, rows)
        if not settings.winnow:
            return start
        from dtcli.learn.tree.winnowing import useless_attributes

        return replace(start, left_out=useless_attributes(self, settings, start))

    def _holdout(self, settings: GreedyTree, rows: Ints, weights: Floats | None) -> "Fold":
        """Rows of weight 0 take part, as in Weka, unless that leaves one side with nothing else."""
        from dtcli.data import sampling

        table, count = self.table, settings.prune_folds or HOLDOUT_FOLDS
        fold = sampling.holdout(table, rows, count, settings.seed)
        weighty = (table.weights if weights is None else weights) > 0
        if weighty[fold.train].any() and weighty[fold.test].any():
            return fold
        return sampling.holdout(table, rows[weighty[rows]], count, settings.seed)

    def grow(
        self,
        settings: GreedyTree,
        start: Start,
        later_pruning: LaterPruning = None,
        grown: list[GrownRows] | None = None,
    ) -> Tree:
        """In full, unless it is told of the `later_pruning`. `grown` may get the rows, for `finish`."""
        if settings.is_written:
            return self.written(settings, start).grown()
        rows = start.growing.rows
        tree = grow(
            start.presorted,
            settings,
            rows,
            start.weights,
            start.rising,
            start.left_out,
            later_pruning,
            None,
            grown,
        )
        if start.typical is not None:
            from dtcli.learn.tree.missing import with_fills

            tree = with_fills(tree, start.typical)
        if start.costs.matrix is not None:  # the tree keeps true counts, and the costs act on those
            tree = replace(tree, counts=start.growing.counts(tree, fresh_shares=True))
        return tree

    def finish(
        self,
        tree: Tree,
        settings: GreedyTree,
        start: Start,
        cuts: list[Cut] | None = None,
        grown: GrownRows | None = None,
    ) -> TreeModel:
        """Prune a tree that grew from `start`. `cuts` gets what each pass removed."""
        if settings.is_written:  # its open branches are grown and pruned one by one
            return self.tree(settings, start)
        schema, pruner = self.table.schema, replace(self.pruner(settings, start), cuts=cuts)
        tree, alpha, saved = pruner.collapse(pruner.stop_early(tree)), settings.alpha, settings.recorded
        if settings.prune == "ccp" and alpha is None:
            path = self.scored_path(pruner.links(tree), settings, start)
            alpha = saved["chosen_alpha"] = path.short_alpha(path.choose(settings.standard_errors))
        prices = attribute_costs(schema, settings) if settings.attribute_costs else None
        tree = pruner.prune(tree, alpha, grown)
        if settings.max_leaves is not None:
            from dtcli.learn.tree.leaf_limit import within_limit

            tree = within_limit(tree, settings.max_leaves, pruner, lambda it: self.grow(it, start))
        return TreeModel(schema, tree, saved, settings.laplace, start.cost_matrix, prices)

    def scored_path(self, links: "Links", settings: GreedyTree, start: Start) -> "AlphaPath":
        from dtcli.learn.prune.alpha import scored_path

        return scored_path(self, links, settings, start)

    def sample(self, rows: Ints, weights: Floats | None = None) -> Sample:
        """Those of the rows that have a class, in the table's order."""
        return self._sample(rising(rows), weights)

    def _sample(self, in_order: Ints, weights: Floats | None) -> Sample:
        rows, weights = self.table.labelled(in_order), self.table.weights if weights is None else weights
        everyone = len(rows) == len(self.table)
        return Sample(
            self.presorted.cells,
            self.table.target,
            rows,
            weights if everyone else scratch.take(weights, rows),
            self.presorted.complete,
        )

    def pruner(self, settings: GreedyTree, start: Start) -> Pruner:
        return Pruner(self.table.schema, settings, start.costs, start.growing, start.held_out)
