"""A tree's branches in reading order, for the views that give each a line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from dtcli.data.schema import Attribute
from dtcli.model.tree_model import TreeModel
from dtcli.render.words import Condition, conditions, exact_threshold, has_strict_cuts, states_missing, way_to


class Branch(NamedTuple):
    node: int
    level: int  # 0 for the root's branches
    condition: Condition
    later: int  # how many siblings follow it
    opened: bool  # its own branches come next


def outline(
    model: TreeModel,
    depth: int | None = None,
    breadth: int | None = None,
    number: Callable[[Attribute, float], str] = exact_threshold,
) -> Iterator[Branch]:
    """Depth first, visiting only `depth` levels of tests and the first `breadth` branches of each."""
    tree = model.tree
    first_child, branches = tree.first_child.data, tree.branches.data

    def family(parent: int, level: int) -> list[Branch]:
        test, above = tree.tests(parent)[0], way_to(tree, parent)
        worded = conditions(model.schema, test, number, above, has_strict_cuts(model))[: branches[parent]]
        first, last = first_child[parent], first_child[parent] + branches[parent] - 1
        room = depth is None or level + 1 < depth
        return [
            Branch(node, level, condition, last - node, room and branches[node] > 0)
            for node, condition in enumerate(worded[:breadth], first)
        ][::-1]

    waiting = family(0, 0) if branches[0] and depth != 0 else []
    while waiting:
        branch = waiting.pop()
        yield branch
        if branch.opened:
            waiting += family(branch.node, branch.level + 1)


def branch_words(model: TreeModel) -> Callable[[int, Condition], tuple[Condition, str]]:
    """From a node and its condition to the one to print, and any words for missing values after it."""
    if not states_missing(model):
        return lambda _, condition: (condition, "")
    from dtcli.render.conditions import BranchWords  # slow to load

    return BranchWords(model)
