"""Pruning, a verdict at a time. The pruner judges the whole tree at once, and its trace is then replayed."""

from dataclasses import replace
from typing import NamedTuple

from dtcli.errors import DtreeError
from dtcli.learn.prune.methods import METHODS
from dtcli.learn.prune.pruner import Pruner
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.settings import method_defaults
from dtcli.learn.prune.trace import Pass, Step
from dtcli.learn.tree.learner import GreedyTree
from dtcli.workbench.editor import Editor


class Pruning(NamedTuple):
    settings: GreedyTree
    alpha: float | None
    verdicts: list[tuple[str, Step]]  # each with the name of its pass
    done: int = 0

    @property
    def waiting(self) -> list[tuple[str, Step]]:
        return self.verdicts[self.done :]


def methods(editor: Editor, has_held_out: bool) -> list[str]:
    """Those that can prune this tree, with the usual one first."""
    regression = editor.schema.regression
    names = [name for name, it in METHODS.items() if it.for_regression or not regression]
    if not (has_held_out or editor.start.held_out):
        names.remove("rep")
    usual = editor.settings.prune if editor.settings.prune in names else "ccp" if regression else "ebp"
    return sorted(names, key=lambda name: name != usual)


def start(editor: Editor, method: str | None, held_out: Sample | None) -> None:
    """rep judges by the learner's own validation rows or, if it has none, by the `held_out` ones."""
    offered, settings, rows = methods(editor, held_out is not None), editor.settings, editor.start
    if (method := method or offered[0]) not in offered:
        raise DtreeError(f"The pruning methods for this tree are {', '.join(offered)}.")
    if not editor.draft.tree.branches[0]:
        raise DtreeError("The tree is one leaf, so there is nothing to prune.")
    if method != settings.prune:
        settings = replace(settings, **method_defaults(method))
    passes, alpha = list[Pass](), settings.alpha
    pruner = Pruner(editor.schema, settings, rows.costs, rows.growing, rows.held_out or held_out, passes)
    tree = editor.written_model().tree
    if tree.values is not None:  # raising would bring other rows to a leaf whose answer is written
        pruner.training = None
    tree = pruner.collapse(tree)
    if method == "ccp" and alpha is None:
        path = editor.builder.scored_path(pruner.links(tree), settings, rows)
        alpha = path.short_alpha(path.choose(settings.standard_errors))
    pruner.prune(tree, alpha)
    verdicts = [
        (it.method, step)
        for it in passes
        for step in it.steps
        if it.method != "collapse" or step.verdict == "cut"
    ]
    first = editor.draft.node_at(verdicts[0][1].branches_taken()) if verdicts else 0
    editor.change("Start pruning", first, None, Pruning(settings, alpha, verdicts))


def under_way(editor: Editor) -> Pruning:
    if editor.pruning is None or not editor.pruning.waiting:
        raise DtreeError("No verdict is waiting. Start pruning first.")
    return editor.pruning


def advance(editor: Editor, count: int) -> None:
    """Carry out so many verdicts, as one step."""
    pruning = under_way(editor)
    steps = [step for _, step in pruning.waiting[:count]]
    changes = [(it.branches_taken(), it.raised) for it in steps if it.verdict != "keep"]
    way = changes[0][0] if len(changes) == 1 else [] if changes else steps[-1].branches_taken()
    node, subtree = editor.draft.node_at(way), None
    if changes:
        subtree = editor.draft.below(node).pruned((whole[len(way) :], raised) for whole, raised in changes)
        if any(raised is not None for _, raised in changes):
            subtree = editor.counted(subtree, editor.start_at(node))
    words = f"{steps[0].verdict.capitalize()} a test" if len(steps) == 1 else f"{len(steps):,} verdicts"
    editor.change(words, node, subtree, pruning._replace(done=pruning.done + len(steps)))


def up_to_a_change(editor: Editor) -> int:
    """The verdicts through the next that changes the tree, or else all that are left."""
    waiting = under_way(editor).waiting
    return next((count for count, (_, it) in enumerate(waiting, 1) if it.verdict != "keep"), len(waiting))


def stop(editor: Editor) -> None:
    if editor.pruning is None:
        raise DtreeError("No pruning is under way.")
    editor.change("Stop pruning", editor.selected, None)
