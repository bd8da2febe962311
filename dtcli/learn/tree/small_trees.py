"""The note for a tree that ends as one leaf, or far smaller than it grew: why, and what keeps more."""

from dataclasses import replace
from typing import Any, NamedTuple

from dtcli.data.table import Table
from dtcli.learn.prune.methods import TITLES
from dtcli.learn.prune.pruner import Cut, foreseeable
from dtcli.learn.prune.settings import OF_THE_METHOD
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.messages import counted
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import feedback

POOR_FIT = {2: 1 / 3, 3: 1 / 2, 4: 1 / 2}  # by leaves: the share of the root's errors that is still made

_STOPPING_OPTIONS = {"chi_squared": "--chi-squared", "early_stopping": "--early-stopping"}


class Limit(NamedTuple):
    """A setting that can keep the root from splitting."""

    name: str
    setting: str
    lifted: Any
    option: str


LIMITS = [
    Limit("the least rows in a leaf", "min_leaf", 0, "--min-leaf 0"),
    Limit("the MDL correction", "mdl_correction", False, "--no-mdl-correction"),
    Limit("the least rows on each side of a cut", "least_side", False, "--no-least-side"),
    Limit("the least rows in a node", "min_node", 0, "--min-node 0"),
    Limit("the least gain", "min_gain", 0, "--min-gain 0"),
    Limit("the rule of average gain", "average_gain", False, "--no-average-gain"),
    Limit("J48's tolerances", "tolerances", False, "--no-tolerances"),
]


def note_small_tree(model: TreeModel, settings: GreedyTree, table: Table, cuts: list[Cut]) -> None:
    """For a tree that was just learnt from `table`."""
    if settings.max_leaves is not None and _is_limited(model, cuts):
        return
    if model.leaves > max(POOR_FIT) or settings.max_depth == 0 or not model.errors[0]:
        return
    if cuts and _far_smaller(model, cuts[0].before):
        feedback.note(f"{_what_cut(cuts)} To keep more, {_keeping(settings, cuts)}.")
    elif model.leaves == 1:
        feedback.note(f"The tree is one leaf: {_why_no_split(settings, table)}.")


def _is_limited(model: TreeModel, cuts: list[Cut]) -> bool:
    """Whether --max-leaves set its size. A note says if the tests are not the algorithm's own."""
    from dtcli.learn.tree.leaf_limit import LIMITED, REGROWN

    methods = {cut.method for cut in cuts}
    if REGROWN in methods:
        feedback.note(
            f"For --max-leaves, the tree was grown again with two-way tests, and cut to the "
            f"{model.leaves:,} leaves that tell most. The usual tree tells far less within that limit."
        )
    return bool(methods & {LIMITED, REGROWN})


def note_pruned_tree(full: TreeModel, pruned: TreeModel, method: str) -> None:
    """For a saved tree that was pruned again."""
    if pruned.leaves < full.leaves and _far_smaller(pruned, full.leaves):
        cut = _what_cut([Cut(method, full.leaves, pruned.leaves)])
        advice = "To keep more, use --method ccp with an --alpha that --path lists"
        feedback.note(f"{cut} {advice}. --trace shows each cut.")


def _far_smaller(model: TreeModel, grown: int) -> bool:
    """A few leaves that remove most of the root's errors are the result of healthy pruning."""
    if model.leaves == 1:
        return True
    if model.leaves not in POOR_FIT or model.leaves > grown / 3:
        return False
    return bool(model.errors[model.tree.branches == 0].sum() >= POOR_FIT[model.leaves] * model.errors[0])


def _what_cut(cuts: list[Cut]) -> str:
    steps = (f"{TITLES[cut.method]} left {counted(cut.after, 'leaf', 'leaves')}" for cut in cuts)
    return f"The tree had {cuts[0].before:,} leaves, but {', and '.join(steps)}."


def _keeping(settings: GreedyTree, cuts: list[Cut]) -> str:
    """Later steps are turned off too, since they might cut what an earlier one now leaves."""
    methods = [cut.method for cut in cuts]
    stopped = any(method in _STOPPING_OPTIONS for method in methods)
    options = _uncut_options(settings)
    if not stopped and "collapse" not in methods and settings.prune not in ("rep", "mdl"):
        options = ["--prune none"]
    return _advice(options, settings, stopped)


def _uncut_options(settings: GreedyTree) -> list[str]:
    options = [] if settings.prune == "none" else ["--prune none"]
    return [*options, "--no-collapse"] if settings.collapse else options


def _advice(options: list[str], settings: GreedyTree, stopped: bool = True) -> str:
    steps = [f"use {' '.join(options)}"] if options else []
    preset = settings.preset
    own_pruning = any(getattr(settings, name) != getattr(preset, name) for name in OF_THE_METHOD)
    replaced = [
        f"your {limit.option.split()[0].replace('--no-', '--')}"
        for limit in LIMITS
        if limit.option in options and getattr(settings, limit.setting) != getattr(preset, limit.setting)
    ]
    if own_pruning and "--prune none" in options:
        replaced.append("the pruning options")
    if replaced:
        steps[0] += f" in place of {' and '.join(replaced)}"
    dropped = [option for name, option in _STOPPING_OPTIONS.items() if getattr(settings, name)]
    if stopped and dropped:
        steps.append(f"leave out {' and '.join(dropped)}")
    return " and ".join(steps)


def _why_no_split(settings: GreedyTree, table: Table) -> str:
    limits = [limit for limit in LIMITS if getattr(settings, limit.setting) != limit.lifted]
    if not settings.entropic:
        limits = [limit for limit in limits if limit.setting != "mdl_correction"]
    if settings.criterion != "ratio":
        limits = [limit for limit in limits if limit.setting != "average_gain"]
    uncut = _uncut_options(settings)
    builder = TreeBuilder(table)
    stump = replace(settings, max_depth=1, prune="none", early_stopping=False)
    start = builder.start(stump)

    def splits(lifted: list[Limit], **changes: Any) -> bool:
        changes |= {limit.setting: limit.lifted for limit in lifted}
        return builder.grow(replace(stump, **changes), start).leaves > 1

    if splits([]):
        cause = "MDL pruning cut every split" if foreseeable(settings) else "no split was found"
        if settings.winnow:
            return "winnowing left no attribute to split on. To keep more, leave out --winnow"
        if settings.holds_out:
            cause += " in the rows that were not held out"
        return f"{cause}. To keep more, {_advice(uncut, settings)}" if uncut or settings.holds_out else cause
    if enough := next(([limit] for limit in limits if splits([limit])), None):
        limits = enough
    elif splits(limits):
        for limit in limits[::-1]:
            if splits(others := [other for other in limits if other != limit]):
                limits = others
    elif splits(limits, zero_gain=True):
        instead = "" if settings.algorithm == "c45" else f" in place of {settings.algorithm}"
        return f"no single test gains anything. To split all the same, use --algorithm id3{instead}"
    else:
        return "no attribute separates the rows"
    names, options = " and ".join(limit.name for limit in limits), [limit.option for limit in limits]
    return f"{names} ruled out every split. To keep more, {_advice([*options, *uncut], settings)}"
