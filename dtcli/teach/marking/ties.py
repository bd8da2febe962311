"""All the tests that the procedure may choose at a node. The grower takes only the first of them."""

import numpy as np

from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import SLACK
from dtcli.teach.counting import gain_key
from dtcli.teach.selection import Selection


def best_tests(selection: Selection) -> list[Split]:
    """Those that win under some way of breaking ties, within attributes and among them."""
    if selection.winner is None:
        return []
    plan, candidates = selection.plan, selection.candidates
    # Splits of equal gain can differ in their ratio, so an attribute that lost might have won.
    by_ratio = plan.criterion.by_ratio and not plan.settings.attribute_costs
    contenders = [a for a, it in candidates.items() if not it.obstacle] if by_ratio else selection.ties
    merits = {attribute: equal_splits(selection, attribute, by_ratio) for attribute in contenders}
    bar = max(min(it.values()) for it in merits.values()) - plan.tolerance if by_ratio else -np.inf
    tests = [test for it in merits.values() for test, merit in it.items() if merit >= bar]
    return [*dict.fromkeys([candidates[selection.winner].split, *tests])]


def equal_splits(selection: Selection, attribute: int, by_ratio: bool) -> dict[Split, float]:
    """The attribute's best split and its equals, each with its merit."""
    plan, best = selection.plan, selection.candidates[attribute]
    merits = {best.split: best.merit}
    if best.split.kind == SplitKind.CUTS and plan.settings.numeric_splits == "intervals":
        return merits
    if (others := selection.alternatives(attribute, in_full=True)) is None:
        return merits
    counter, own = selection.counter, selection.attributes[attribute].split.figures
    # J48 picks one value against the rest by its ratio, but a threshold or a subset by its gain.
    key = "ratio" if plan.criterion.by_ratio and best.split.kind == SplitKind.EQUALS else None
    key = key or gain_key(plan.criterion.key)
    unit = float(counter.impurities(counter.total)["variance"]) if counter.regression else 1.0
    equal = abs(others.figures[key] - own[key]) <= plan.tolerance * unit
    if key == "ratio" and selection.average is not None:
        gains = others.figures["gain"]
        equal &= gains >= selection.average + (gains - best.gain) / len(selection.averaged) - SLACK
    for at in np.flatnonzero(equal & ~selection.too_small(attribute, others)):
        scale = own["split_info"] / others.figures["split_info"][at] if by_ratio and key == "gain" else 1
        merits.setdefault(others.tests[at], best.merit * scale)
    return merits
