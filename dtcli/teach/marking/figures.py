"""The scores that show why a written test is wrong."""

import math
from typing import NamedTuple

from dtcli.model.splits import Split
from dtcli.model.tolerance import EPSILON
from dtcli.teach.counting import gain_key
from dtcli.teach.marking.marker import WrongNode
from dtcli.teach.marking.positions import NodePosition


class ScoredTest(NamedTuple):
    test: Split
    gain: float  # after any MDL charge
    score: float  # what the attributes compete by
    obstacle: str | None
    right: bool
    written: bool


def scored_tests(mistake: WrongNode) -> list[ScoredTest]:
    """The right tests, the written one and each other attribute's best. None where scores don't decide."""
    position, written = mistake.position, mistake.written.split if mistake.written else None
    by_scores = mistake.fault in ("wrong_attribute", "wrong_split", "stopped_early", "needless_test")
    if position is None or position.limit or not by_scores:
        return []
    best = [it.split.test for it in position.selection.attributes.values() if it.obstacle != "one_value"]
    tests: dict[object, Split] = {}
    for test in filter(None, [*mistake.expected, written, *best]):
        tests.setdefault(position.partition(test), test)
    scored = [_scored(position, it, it in mistake.expected, it is written) for it in tests.values()]
    return sorted(scored, key=lambda it: (not it.right, math.inf if math.isnan(it.score) else -it.score))


def _scored(position: NodePosition, test: Split, right: bool, written: bool) -> ScoredTest:
    selection, criterion = position.selection, position.selection.criterion
    score, table = selection.attributes[test.attribute], selection.counter.split(test.attribute, test)
    best = score.split.test
    is_best = best is not None and position.partition(best) == position.partition(test)
    if is_best and score.usable:
        return ScoredTest(test, score.usable.gain, score.usable.merit, score.obstacle, right, written)
    gain = table.figures[gain_key(criterion.key)] - (score.charged.mdl_charge if score.charged else 0)
    merit = gain / max(table.figures["split_info"], EPSILON) if criterion.by_ratio else gain
    obstacle: str | None = score.obstacle if is_best else None
    if (selection.counter.sizes(table.branches) > 0).sum() < 2:
        obstacle = "one_value"
    elif not selection.allows(test.attribute, table):
        obstacle = "min_leaf"
    costed = bool(selection.plan.settings.attribute_costs)
    return ScoredTest(test, gain, math.nan if costed else merit, obstacle, right, written)
