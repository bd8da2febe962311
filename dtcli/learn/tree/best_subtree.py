"""The subtree of at most so many leaves that loses least: Bohanec and Bratko's dynamic programming."""

import numpy as np

from dtcli.data.table import Flags, Floats
from dtcli.model.tolerance import ROUNDING
from dtcli.model.tree import Tree
from dtcli.runtime import threads


def best_cuts(tree: Tree, losses: Floats, most: int, searched: Flags | bool = True) -> Flags:
    """The nodes to make leaves. `losses` is each node's as a leaf. Of equal subtrees, the smallest wins.

    Only the `searched` nodes may keep their tests.
    """
    added = np.maximum(tree.branches - 1.0, 0)
    fewest = 1 + tree.along_paths(added)  # the leaves of any subtree that keeps the node's test
    # By node, and then by k: the least loss with k + 1 leaves, and how many of them each later child has.
    least: dict[int, Floats] = {}
    shares: dict[int, list[Floats]] = {}
    for node in np.flatnonzero((tree.branches > 0) & (fewest <= most) & searched)[::-1].tolist():
        threads.checkpoint()
        room = most - int(fewest[node]) + 1
        first, *others = (least.pop(child, losses[child : child + 1]) for child in tree.children(node))
        shares[node] = []
        for other in others:
            first, share = _joined(first, other, room)
            shares[node].append(share)
        least[node] = np.concatenate([[losses[node]], np.full(len(others) - 1, np.inf), first])
    totals, cut = least.get(0, losses[:1]), np.zeros(len(tree), bool)
    waiting = [(0, int(np.argmax(totals <= totals.min() + ROUNDING * 1e-3 * losses[0])))]
    while waiting:
        node, extra = waiting.pop()
        if not extra:
            cut[node] = True
            continue
        extra -= int(added[node])
        for child, share in zip(tree.children(node)[:0:-1], shares[node][::-1], strict=True):
            waiting.append((child, int(share[extra])))
            extra -= int(share[extra])
        waiting.append((int(tree.first_child[node]), extra))
    return cut


def _joined(one: Floats, other: Floats, room: int) -> tuple[Floats, Floats]:
    """For each k below `room`, the least one[i] + other[j] with i + j = k, and that j."""
    if len(other) > len(one):  # the loop is over the shorter
        least, share = _joined(other, one, room)
        return least, np.arange(len(least)) - share
    least = np.full(min(len(one) + len(other) - 1, room), np.inf)
    share = np.zeros(len(least))
    for j, loss in enumerate(other[:room].tolist()):
        sums = one[: room - j] + loss
        better = j + np.flatnonzero(sums < least[j : j + len(sums)])
        least[better], share[better] = sums[better - j], j
    return least, share
