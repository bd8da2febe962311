"""Pruning a saved model, with what there is to show for it. The data, if any, has the model's schema."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Table
from dtcli.data.weights import written_out
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.costs import scaled_costs
from dtcli.learn.prune.methods.cost_complexity import AlphaPath
from dtcli.learn.prune.pruner import Pruner
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.settings import method_defaults
from dtcli.learn.prune.trace import Pass
from dtcli.learn.tree import missing
from dtcli.learn.tree.best_subtree import best_cuts
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.tree.small_trees import note_pruned_tree
from dtcli.learn.written.paths import inner_node_at
from dtcli.model.leaves import as_leaves
from dtcli.model.tree_model import TreeModel


class PruningRun(NamedTuple):
    settings: GreedyTree
    model: TreeModel | None  # None if there is a path, but nothing to choose on it by
    passes: list[Pass] | None
    alpha: float | None
    path: AlphaPath | None
    chosen: int | None  # an index into the path
    cross_validated: bool  # the path's errors, which are otherwise those on the data
    data_weight: float
    by_hand: bool = False

    @property
    def method(self) -> str:
        return "by hand" if self.by_hand else self.settings.prune


def fresh_settings(model: TreeModel, method: str) -> GreedyTree:
    """How the model grew, and the method's defaults: the options of an earlier pruning don't carry over."""
    return replace(GreedyTree.of(model.settings), **method_defaults(method))


def run_pruning(
    model: TreeModel, settings: GreedyTree, table: Table | None, trace: bool, with_path: bool
) -> PruningRun:
    passes, alpha = list[Pass]() if trace else None, settings.alpha
    path = alpha_path(model, settings, table) if with_path else None
    chosen = pruned = None
    if path is None or alpha is not None or table is not None:
        pruned = prune_model(model, settings, table, passes, path)
        alpha = pruned.settings.get("chosen_alpha", alpha)
        chosen = None if path is None else path.leaves.tolist().index(pruned.tree.leaves)
        note_pruned_tree(model, pruned, settings.prune)
    cross_validated = with_path and table is not None and training_rows(model, settings, table) is not None
    weight = 0.0 if table is None else float(table.weights[table.labelled()].sum())
    return PruningRun(settings, pruned, passes, alpha, path, chosen, cross_validated, weight)


def cut_by_hand(
    model: TreeModel, settings: GreedyTree, paths: Sequence[str], leaves: int | None
) -> PruningRun:
    """The node at each of the `paths` becomes a leaf. Of what is left, the best subtree of `leaves` stays."""
    cut = np.zeros(len(model.tree), bool)
    cut[[inner_node_at(model, path) for path in paths]] = True
    tree = model.tree.cut(cut)
    if leaves is not None:
        tree = tree.cut(best_cuts(tree, as_leaves(tree, model.costs).losses, leaves))
    saved = {name: it for name, it in model.settings.items() if name != "chosen_alpha"}
    pruned = replace(model, tree=tree, settings=saved)
    return PruningRun(settings, pruned, None, None, None, None, False, 0.0, by_hand=True)


def prune_model(
    model: TreeModel,
    settings: GreedyTree,
    table: Table | None,
    trace: list[Pass] | None = None,
    path: AlphaPath | None = None,
) -> TreeModel:
    """The data is the training rows for `ebp`, validation rows for `rep`, and either for `ccp`."""
    pruner, alpha, saved = _pruner(model, settings, trace), settings.alpha, settings.recorded
    saved = saved | {key: it for key, it in model.settings.items() if key == "left_out"}
    if settings.prune == "rep":
        if table is None:
            raise SettingsError("Reduced-error pruning needs DATA: rows that the tree was not trained on.")
        pruner.held_out = Sample.of(table, model.tested_attributes())
    elif settings.prune == "ebp" and table is not None and model.tree.values is None:
        # Raising would bring other rows to a leaf whose answer was written for its own.
        pruner.training = training_rows(model, settings, table)
        if pruner.training is None:
            raise DtreeError(
                "These are not the rows that the model was grown on, and subtree raising needs those. Give "
                "the training file, give no file, or use --method rep for validation rows."
            )
    elif settings.prune == "ccp" and alpha is None:
        if table is None:
            raise SettingsError(
                "Cost-complexity pruning needs --alpha, or DATA to choose it by. See also --path."
            )
        path = path or alpha_path(model, settings, table)
        alpha = saved["chosen_alpha"] = path.short_alpha(path.choose(settings.standard_errors))
    return replace(model, tree=pruner.prune(pruner.collapse(model.tree), alpha), settings=saved)


def alpha_path(model: TreeModel, settings: GreedyTree, table: Table | None) -> AlphaPath:
    """With data, each subtree has its error: on those rows or, if they grew the tree, cross-validated."""
    pruner = _pruner(model, settings, None)
    links = pruner.links(pruner.collapse(model.tree))
    if table is None:
        return links.path()
    if training_rows(model, settings, table) is None:
        return links.tested(links.path(), Sample.of(table, model.tested_attributes()), pruner.costs.matrix)
    if settings.outline is not None:
        raise DtreeError(
            "A written tree can't be grown again on folds of its training rows, to choose alpha. Give rows "
            "that it has not seen, or use --alpha or --leaves without DATA."
        )
    builder, settings = TreeBuilder(written_out(table)), replace(settings, early_stopping=False)
    return builder.scored_path(links, settings, builder.winnowed(settings))


def _pruner(model: TreeModel, settings: GreedyTree, trace: list[Pass] | None) -> Pruner:
    settings.check_against(model.schema)
    return Pruner(model.schema, settings, scaled_costs(model.costs, model.tree.counts[0]), trace=trace)


def training_rows(model: TreeModel, settings: GreedyTree, table: Table) -> Sample | None:
    if settings.missing == "ignore":
        table = table.take(missing.complete_rows(table, table.all_rows()))
    sample = Sample.of(table, model.tested_attributes())
    return sample if sample.grew(model.tree) else None
