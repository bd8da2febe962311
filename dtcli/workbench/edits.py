"""The edits. Each works out its whole subtree before it changes anything."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.learn.tree.builder import Start
from dtcli.learn.written.fitting import WrittenTree, branch_alpha
from dtcli.learn.written.outline import WrittenNode
from dtcli.messages import quoted
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.workbench import given_tests
from dtcli.workbench.draft import UNSTATED, Draft
from dtcli.workbench.editor import Editor
from dtcli.workbench.given_tests import Groups, Threshold

MOST_GROWING = 2 * 10**8  # leaves × the table's rows, which growing each leaf passes over


def split(
    editor: Editor,
    node: int,
    name: str,
    threshold: Threshold | None,
    groups: Groups | None,
    best_test: Callable[[int], Split | None],
) -> None:
    """A given test of the attribute that the node tests already keeps what is below."""
    index, start = given_tests.attribute_named(editor.schema, name), _with_rows(editor, node)
    name, old = editor.schema.attributes[index].name, editor.draft.tree.tests(node)[:1]
    is_same = bool(old) and old[0].kind != SplitKind.OBLIQUE and old[0].attribute == index
    if threshold is not None and groups is not None:
        raise DtreeError("Give a threshold or groups, not both.")
    if groups is not None:
        if is_same:
            return regroup(editor, node, groups)
        test = given_tests.grouped(editor.schema, index, groups, _by_value(start, index))
    elif threshold is not None:
        if is_same and len(old[0].parameters) == 1:
            return move(editor, node, threshold, 0)
        test = given_tests.cut_at(editor.schema, index, threshold)
    elif best := best_test(index):
        test = best
    else:
        raise DtreeError(f"The learner has no test on {quoted(name)} for these rows. Give one of your own.")
    branches = test.branches(editor.schema)
    is_apart = (
        editor.settings.missing == "branch" and start.presorted.table.missing(index)[start.growing.rows].any()
    )
    stump = Draft.stump(editor.draft.tree, test, branches + int(is_apart), branches if is_apart else UNSTATED)
    return _divide(editor, f"Split on {name}", node, stump)


def move(editor: Editor, node: int, threshold: Threshold, cut: int) -> None:
    test = given_tests.moved(editor.schema, _test(editor, node), threshold, cut)
    draft, children = editor.draft, editor.draft.tree.children(node)
    stump = Draft.stump(draft.tree, test, len(children), draft.missing_branches[node])
    subtree = stump.grafted({at: draft.below(child) for at, child in enumerate(children, 1)})
    _divide(editor, "Move a threshold", node, subtree)


def regroup(editor: Editor, node: int, groups: Groups) -> None:
    """Each new branch keeps the subtree of the old one that most of its rows took."""
    old, draft, schema = _test(editor, node), editor.draft, editor.schema
    weights = _by_value(editor.start_at(node), old.attribute)
    test, children = given_tests.grouped(schema, old.attribute, groups, weights), draft.tree.children(node)
    branches = test.branches(schema)
    flows = np.zeros((branches, len(children)))  # by new branch and old
    for weight, new, former in zip(
        weights, *(it.branch_of_values(schema) for it in (test, old)), strict=True
    ):
        if new is not None and former is not None:
            flows[new, former] += weight
    sources = {at: int(it.argmax()) for at, it in enumerate(flows) if it.any()}
    missing_branch = int(draft.missing_branches[node])
    if missing_branch == old.branches(schema):  # a branch of their own
        sources[branches], missing_branch, branches = missing_branch, branches, branches + 1
    elif missing_branch != UNSTATED:
        missing_branch = int(flows[:, missing_branch].argmax())
    stump = Draft.stump(draft.tree, test, branches, missing_branch)
    subtree = stump.grafted({at + 1: draft.below(children[source]) for at, source in sources.items()})
    _divide(editor, f"Regroup {schema.attributes[old.attribute].name}", node, subtree)


def cut(editor: Editor, node: int) -> None:
    _test(editor, node)
    editor.change("Cut a node", node, editor.draft.below(node).pruned([([], None)]))


def grow(editor: Editor, node: int, one_step: bool, pruned: bool) -> None:
    """At each leaf from this node down."""
    draft, tree, start = editor.draft, editor.draft.tree, _with_rows(editor, node)
    is_below = tree.along_paths((np.arange(len(tree)) == node).astype(float)) > 0
    is_mixed = tree.counts[:, -1] > 0 if tree.regression else np.count_nonzero(tree.counts, axis=1) > 1
    leaves = np.flatnonzero(is_below & is_mixed & (tree.branches == 0))
    if not len(leaves):
        raise DtreeError("The rows of each leaf here have one answer, so there is nothing to grow.")
    if len(leaves) > 1 and len(leaves) * len(editor.builder.table) > MOST_GROWING:
        raise DtreeError(f"{len(leaves):,} leaves are too many to grow at once. Cut the node, and finish it.")
    in_order = leaves[np.argsort(tree.leaf_numbers[leaves])].tolist()  # neighbours share the way to them
    grown = {leaf: it for leaf in in_order if len((it := _grown(editor, leaf, one_step, pruned)).tree) > 1}
    if not grown:
        reason = "finds no test here that survives pruning" if pruned else "stops here"
        raise DtreeError(f"The learner {reason}. You can still split by hand.")
    subtree = draft.grafted(grown)
    subtree = editor.counted(subtree.below(subtree.node_at(draft.way_to(node))), start)
    editor.change("Grow one step" if one_step else "Finish a branch", node, subtree)


def _grown(editor: Editor, leaf: int, one_step: bool, pruned: bool) -> Draft:
    """As an open branch of an outline grows. Depth and alpha are given for the whole tree."""
    settings = editor.settings
    tree, most, alpha = editor.draft.tree, settings.max_depth, settings.alpha
    levels = None if most is None else max(most - int(tree.depths[leaf]), 0)
    if one_step:
        levels = 1 if levels is None else min(levels, 1)
    alpha = alpha and branch_alpha(alpha, tree, leaf)
    settings = replace(settings, max_depth=levels, alpha=alpha)
    if not pruned:  # what stops growth still holds
        settings = replace(settings, prune="none", collapse=settings.collapse and not one_step, alpha=None)
    branch = WrittenTree(editor.builder, settings, editor.start_at(leaf), WrittenNode(0, grow=True))
    return Draft.of(branch.model())


def _divide(editor: Editor, words: str, node: int, subtree: Draft) -> None:
    subtree = editor.counted(subtree.without_answers(), editor.start_at(node))
    if np.count_nonzero(subtree.tree.weights[subtree.tree.children(0)] >= EPSILON) < 2:
        raise DtreeError("Every row here would take one branch. Choose a test that divides them.")
    editor.change(words, node, subtree)


def _test(editor: Editor, node: int) -> Split:
    if not editor.draft.tree.branches[node]:
        raise DtreeError("This node is a leaf, so it has no test.")
    return editor.draft.tree.tests(node)[0]


def _with_rows(editor: Editor, node: int) -> Start:
    if editor.draft.tree.weights[node] < EPSILON:
        raise DtreeError("No training row reaches this node.")
    return editor.start_at(node)


def _by_value(start: Start, index: int) -> Floats:
    """The weight of each of a nominal attribute's values."""
    table = start.presorted.table
    if (attribute := table.schema.attributes[index]).kind != "nominal":
        raise DtreeError(f"{quoted(attribute.name)} has no values to group. Give a threshold.")
    codes = table.columns[index][start.growing.rows] + 1
    return np.bincount(codes, start.growing.weights, len(attribute.values) + 1)[1:].astype(float)
