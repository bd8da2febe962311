"""Ever better trees, from the greedy one to the best, so that there is a good one whenever time runs out."""

from dataclasses import replace

import numpy as np

from dtcli.learn.optimal.clock import Clock
from dtcli.learn.optimal.exact import Found, best_tree, stump
from dtcli.learn.optimal.problem import SearchProblem, Subtree, tests_in
from dtcli.runtime import feedback

SAMPLE = 4000  # rows; a table many times as large is first searched on so many
SAMPLE_SHARE = 0.5  # of the time


def deepened(problem: SearchProblem, depth: int, splits: int, clock: Clock) -> list[Found]:
    """The best tree of at most `splits` tests at each depth, from 0. If time runs out, some are left out."""
    depth = min(depth, splits)
    found = [best_tree(problem, level, splits, None, clock) for level in range(min(depth, 1) + 1)]
    if depth < 2:
        return found
    best, is_large = found[-1].tree, len(problem) > 16 * SAMPLE
    if is_large:
        best = _least(problem, best, _of_a_sample(problem, depth, splits, clock))
    if clock.left or not is_large:
        best = _least(problem, best, _greedy(problem, depth, splits))
    for level in range(2, depth + 1):
        if level < depth:
            best = _regrown(problem, best, depth, splits, level, clock)
        if not clock.left:
            break
        found.append(_watched(problem, level, splits, best if level == depth else found[-1].tree, clock))
        if level < depth:
            best = _least(problem, best, _regrown(problem, found[-1].tree, depth, splits, level, clock))
    if len(found) <= depth:
        found.append(Found(best, problem.value(best), 0, False))
    return found


def _least(problem: SearchProblem, *trees: Subtree | None) -> Subtree | None:
    return min(trees, key=problem.value)


def _watched(problem: SearchProblem, depth: int, splits: int, start: Subtree | None, clock: Clock) -> Found:
    with feedback.stage(f"Searching depth {depth}", 1) as stage:

        def watch(done: float, value: float) -> None:
            stage.done, stage.title = (
                done,
                f"Searching depth {depth} (best so far: {problem.cost(value):,.6g})",
            )

        return best_tree(problem, depth, splits, start, clock, watch)


def _greedy(problem: SearchProblem, depth: int, splits: int) -> Subtree | None:
    """Each test has the least Gini impurity, but the last ones, which have the fewest errors."""
    test = stump(problem, by_gini=min(depth, splits) > 1) if splits else None
    if not test or min(depth, splits) == 1:
        return test
    left, right = problem.sides(test)
    first = _greedy(left, depth - 1, (splits - (left.value(None) < right.value(None))) // 2)
    grown = test._replace(left=first, right=_greedy(right, depth - 1, splits - 1 - tests_in(first)))
    return _least(problem, None, grown)


def _of_a_sample(problem: SearchProblem, depth: int, splits: int, clock: Clock) -> Subtree | None:
    sample = problem.take(np.arange(0, len(problem), len(problem) // SAMPLE, dtype=np.int32))
    sample = replace(sample, least_size=-(-problem.least_size * len(sample) // len(problem)))
    with clock.share(SAMPLE_SHARE):
        return deepened(sample, depth, splits, clock)[-1].tree


def _regrown(
    problem: SearchProblem, tree: Subtree | None, depth: int, splits: int, height: int, clock: Clock
) -> Subtree | None:
    """The tree with the best subtrees in its last `height` levels, and under any leaf above those."""
    if not clock.left:
        return tree
    if depth <= height or not tree:
        tree = best_tree(problem, min(depth, height), splits, tree, clock).tree
    if depth <= height or not tree:
        return tree
    left, right = problem.sides(tree)
    first = _regrown(left, tree.left, depth - 1, splits - 1 - tests_in(tree.right), height, clock)
    second = _regrown(right, tree.right, depth - 1, splits - 1 - tests_in(first), height, clock)
    return tree._replace(left=first, right=second)
