"""The settings that tuning tries."""

from collections.abc import Iterator
from typing import Any

from dtcli.learn.compact.learner import CompactTree
from dtcli.learn.metrics import OF_PROBABILITIES, Metric
from dtcli.learn.prune.settings import OF_THE_METHOD
from dtcli.learn.tree.learner import GreedyTree

Changes = dict[str, Any]  # to a preset, which "algorithm" names

_BINARY = {"nominal_splits": "binary", "midpoints": True}
_FINE = {"min_leaf": 1.0, "missing": "branch"}
_GROWTHS: list[Changes] = [
    {"midpoints": True, "min_leaf": 1.0},
    _BINARY | {"criterion": "gain"},
    _BINARY | _FINE | {"least_side": False},
    _BINARY | _FINE | {"criterion": "gain", "mdl_correction": False},
]

# Earlier ones win ties. Those that differ only in their pruning share a grown tree, and so cost little.
CANDIDATES: list[Changes] = [
    {},
    *(growth | {"prune": "ebp", "confidence": level} for growth in _GROWTHS for level in (0.1, 0.01)),
    {"algorithm": "c50"},
    {"max_leaves": 8},  # ranks a rare class, of which pruning leaves nothing
]
REGRESSION_CANDIDATES: list[Changes] = [
    {"algorithm": "cart"},
    *({"min_leaf": least, "prune": "ccp", "standard_errors": 0.0} for least in (2.0, 5.0, 15.0)),
    {"min_leaf": 5.0, "prune": "rep"},
]
COMPACT_SIZES: list[Changes] = [{"max_leaves": 4}, {"max_leaves": 8}, {}, {"max_leaves": 32}]


def candidates(fixed: Changes, metric: Metric) -> Iterator[Changes]:
    """Each candidate with `fixed` in place, and without what would then change nothing."""
    if fixed.get("algorithm") == "compact":
        yield from (size | fixed for size in COMPACT_SIZES)
        return
    yield from _greedy_candidates(fixed, metric)
    if fixed.keys() <= CompactTree.options().keys():
        yield {"algorithm": "compact"} | fixed


def _greedy_candidates(fixed: Changes, metric: Metric) -> Iterator[Changes]:
    if "average_gain" in fixed:
        fixed = {"criterion": "ratio"} | fixed
    start = default_algorithm(metric.for_numbers)
    if metric in OF_PROBABILITIES:  # else a pure leaf is certain, however small
        start = start | {"laplace": True}
    method = GreedyTree.from_options(start | fixed).prune if OF_THE_METHOD & fixed.keys() else None
    for candidate in REGRESSION_CANDIDATES if metric.for_numbers else CANDIDATES:
        changes = start | candidate | fixed
        if method and GreedyTree.from_options(start | candidate).prune != method:
            changes = {name: it for name, it in changes.items() if name not in OF_THE_METHOD} | fixed
        if "alpha" in fixed:
            changes.pop("standard_errors", None)
        preset = GreedyTree.from_options({"algorithm": changes.get("algorithm", "c45")})
        yield {
            name: value
            for name, value in changes.items()
            if name in fixed or name == "algorithm" or value != getattr(preset, name)
        }


def default_algorithm(regression: bool) -> Changes:
    return {"algorithm": "cart"} if regression else {}
