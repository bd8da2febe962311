"""One tree from subtrees that grew apart."""

from collections.abc import Sequence

import numpy as np

from dtcli.learn.greedy.kernels import bulk
from dtcli.model.buffers import view
from dtcli.model.kernels import walks
from dtcli.model.tree import Tree
from dtcli.runtime import threads

WORTH_THREADS = 1 << 20  # bytes of counts


class Graft:
    """It takes the place of `node` in the subtree `above`. Its `tree` is set once it is grown."""

    tree: Tree

    def __init__(self, above: "Graft | None", node: int) -> None:
        self.above, self.node = above, node


def grafted(top: Tree, subtrees: dict[int, Tree]) -> Tree:
    """Each of the `subtrees` takes the place of that node."""
    root = Graft(None, 0)
    parts = [root, *(Graft(root, node) for node in subtrees)]
    for part, tree in zip(parts, [top, *subtrees.values()], strict=True):
        part.tree = tree
    return joined(parts)


def joined(subtrees: Sequence[Graft]) -> Tree:
    """The compacted tree. The top comes first, and each subtree after the one above it.

    The links alone give every node its place, so that the counts and tests are copied only once.
    """
    trees = [subtree.tree for subtree in subtrees]
    firsts = dict(zip(subtrees, np.cumsum([0, *map(len, trees)]).tolist(), strict=False))
    first_child = np.concatenate([subtree.tree.first_child + firsts[subtree] for subtree in subtrees])
    branches = np.concatenate([tree.branches for tree in trees])
    sources = np.arange(len(branches), dtype=np.int32)  # of the node that ends up in each one's place
    for subtree in reversed(subtrees):  # a subtree's root may itself have been handed on
        if subtree.above:
            for array in first_child, branches, sources:
                array[firsts[subtree.above] + subtree.node] = array[firsts[subtree]]

    order, new_first_child, places = np.zeros((3, len(branches)), np.int32)
    size = walks.renumber(*map(view, (first_child, branches, order, new_first_child, places)))
    lengths = np.concatenate([(tree.test_stop - tree.test_start) * (tree.branches > 0) for tree in trees])
    edges = np.zeros(size + 1, np.int32)
    bulk.invert(*map(view, (order[:size], sources, lengths, places, edges)))
    counts, records = np.empty((size, trees[0].counts.shape[1])), np.empty(edges[-1])

    def copy(subtree: Graft) -> None:
        tree = subtree.tree
        own = places[firsts[subtree] :][: len(tree)]
        bulk.place(*map(view, (tree.counts, tree.test_start, tree.records, own, edges, counts, records)))

    threads.each(copy, subtrees, parallel=counts.nbytes > WORTH_THREADS)
    links = new_first_child[:size].copy(), branches.take(order[:size]), edges[:-1], edges[1:].copy()
    return Tree(counts, *links, records, trees[0].regression)
