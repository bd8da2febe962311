"""The calculation of a pruning pass: what was weighed at each test, in the order of the verdicts."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.prune.verdicts import Verdicts
from dtcli.model.splits import Split
from dtcli.model.tree import Tree

LONGEST_PATH = 8

Path = tuple[tuple[Split, int], ...]  # the last LONGEST_PATH tests above, each with the branch taken
Way = tuple["Way", int] | None  # the whole way to the parent, and the branch taken there


class Step(NamedTuple):
    path: Path
    depth: int
    test: Split
    rows: float
    as_leaf: float
    as_subtree: float
    as_raised: float | None
    verdict: Literal["keep", "cut", "raise"]
    counts: Floats  # the node's, then each branch's
    leaves: list[int]  # the branches that are leaves by now
    way: Way = None
    raised: int | None = None  # the branch that takes the node's place

    def branches_taken(self) -> list[int]:
        """From the root down to the node, in the tree as the earlier verdicts have left it."""
        taken, way = [], self.way
        while way:
            way, branch = way
            taken.append(branch)
        return taken[::-1]


class Pass(NamedTuple):
    method: str  # a pruning method, "collapse", "chi_squared" or "early_stopping"
    steps: list[Step]


def steps_of(tree: Tree, verdicts: Verdicts) -> list[Step]:
    order, waiting = [], [0]
    while waiting:
        if tree.branches[node := waiting.pop()]:
            order.append(node)
            if not verdicts.top_down:
                waiting += tree.children(node)
            elif not verdicts.cut[node]:
                waiting += reversed(tree.children(node))
    nodes = np.array(order if verdicts.top_down else order[::-1], int)
    columns = tree.weights[nodes], verdicts.as_leaf[nodes], verdicts.as_subtree[nodes]
    rows = zip(nodes.tolist(), *(column.tolist() for column in columns), strict=True)
    log = (
        (node, *figures, None, verdicts.cut[node], 0, tree.counts[[node, *tree.children(node)]])
        for node, *figures in rows
    )
    return list(replay(tree, log))


def replay(tree: Tree, log: Iterable[Any]) -> Iterator[Step]:
    """Follows the tree as raised children take their parents' places."""
    parents, first_child = tree.parents.tolist(), tree.first_child.tolist()
    depths, branches = tree.depths.tolist(), tree.branches.tolist()
    tests = {node: tree.tests(node)[0] for node in np.flatnonzero(tree.branches).tolist()}
    paths: dict[int, Path] = {0: ()}  # those worked out so far
    ways: dict[int, Way] = {0: None}

    def path_to(node: int) -> Path:
        below = []
        while node not in paths:
            below.append(node)
            node = parents[node]
        for child in reversed(below):
            paths[child] = (*paths[node][1 - LONGEST_PATH :], (tests[node], child - first_child[node]))
            ways[child] = ways[node], child - first_child[node]
            node = child
        return paths[node]

    for node, rows, as_leaf, as_subtree, as_raised, cut, raised, counts in log:
        verdict: Any = "cut" if cut else "raise" if raised else "keep"
        leaves = [branch for branch in range(branches[node]) if not branches[first_child[node] + branch]]
        figures = rows, as_leaf, as_subtree, as_raised
        path, branch = path_to(node), raised - first_child[node] if raised else None
        yield Step(path, depths[node], tests[node], *figures, verdict, counts, leaves, ways[node], branch)
        if cut:
            branches[node] = 0
        if raised:
            tests[node] = tests[raised]
            first_child[node], branches[node] = first_child[raised], branches[raised]
            waiting = [node]
            while waiting:
                parent = waiting.pop()
                for child in range(first_child[parent], first_child[parent] + branches[parent]):
                    parents[child], depths[child] = parent, depths[parent] + 1
                    paths.pop(child, None)
                    waiting.append(child)
