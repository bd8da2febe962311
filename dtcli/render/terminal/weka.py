"""A tree as Weka's J48 prints it, character for character.

A regression tree has the same layout, with each leaf's mean, weight and mean squared error.
"""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from dtcli.data.schema import Attribute
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.tree_model import TreeModel
from dtcli.render.outline import outline
from dtcli.render.terminal.screen import Screen
from dtcli.render.text import trimmed

LEAST_ERRORS = 1e-6  # J48 shows none below this
NOT_IN_J48 = """criterion average_gain numeric_splits oblique attributes_per_node missing prefer min_node
    min_gain zero_gain attribute_costs least_side tolerances chi_squared early_stopping global_pruning ties
    class_weights costs cost_matrix winnow bag forest boost outline root""".split()  # noqa: SIM905


def weka_lines(model: TreeModel, depth: int | None = None, screen: Screen | None = None) -> Iterator[str]:
    text = screen.text if screen and screen.terminal else str  # J48 prints names and values as they are
    tree, classes = model.tree, [text(name) for name in model.schema.classes]
    labels, errors = model.labels.data, model.errors.data
    weights, branches = tree.weights.data, tree.branches.data

    def label(node: int) -> str:
        folded = " [...]" if branches[node] else ""
        if tree.regression:
            variance = errors[node] / (weights[node] or 1)
            return f": {model.answers[node, 0]:z.10g} ({_count(weights[node])}/{variance:.6g}){folded}"
        wrong = f"/{_count(errors[node])}" if errors[node] > LEAST_ERRORS else ""
        return f": {classes[labels[node]]} ({_count(weights[node])}{wrong}){folded}"

    oner = model.settings.get("algorithm") == "oner"  # which prints its thresholds in full
    in_full = oner or model.settings.get("nominal_splits") == "binary"

    def number(_attribute: Attribute, threshold: float) -> str:
        return long_form(threshold) if in_full else six_places(threshold)

    yield _heading(model)
    yield "-" * 18
    yield "" if branches[0] and depth != 0 else label(0)
    for node, level, (subject, relation, value), _, opened in outline(model, depth, number=number):
        yield f"{'|   ' * level}{text(subject)} {relation} {text(value)}{'' if opened else label(node)}"
    yield from ["", f"Number of Leaves  : \t{tree.leaves}", "", f"Size of the tree : \t{len(tree)}"]


def _heading(model: TreeModel) -> str:
    state = "unpruned" if model.settings.get("prune") == "none" else "pruned"
    algorithm = model.settings.get("algorithm")
    if model.tree.regression:
        return f"Regression tree, {state}" if "prune" in model.settings else "Regression tree"
    if algorithm == "oner":
        return "Decision tree, by OneR"
    if algorithm in ("compact", "optimal"):
        return f"Decision tree, {algorithm}"
    return f"J48 {state} tree" if _is_j48(model) else f"Decision tree, {state}"


def _is_j48(model: TreeModel) -> bool:
    """Whether J48 has options that learn this tree."""
    settings, defaults = model.settings, GreedyTree().recorded
    return (
        all(
            (settings.get(name) or None) == (defaults.get(name) or None)
            for name in NOT_IN_J48
            if name in settings
        )
        and settings.get("prune", "ebp") in ("ebp", "rep", "none")
        and settings.get("nominal_splits", "multiway") in ("multiway", "binary")
        and settings.get("max_depth") is None
        and not any(model.schema.attributes[at].ordered for at in model.tested_attributes())
    )


def long_form(number: float) -> str:
    """As Java prints a double: 133.0, 0.001, 1.0E-4, -1.25E7."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def six_places(number: float) -> str:
    """The shortest decimal, rounded to six places if it has more: 133, 0.007813, -0."""
    digits = f"{Decimal(repr(number)):f}"
    if len(digits.partition(".")[2]) > 6:
        digits = f"{Decimal(number).quantize(Decimal('1e-6'), context=Context(rounding=ROUND_HALF_UP)):f}"
    return trimmed(digits)


@lru_cache(maxsize=4096)
def _count(weight: float) -> str:
    return long_form(math.floor(100 * weight + 0.5) / 100)
