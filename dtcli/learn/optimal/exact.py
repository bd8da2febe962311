"""One exact search, whose root's tests are shared among threads, and which can be stopped at any time."""

import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Ints
from dtcli.learn.optimal.clock import Clock
from dtcli.learn.optimal.kernels.frontier import Frontier
from dtcli.learn.optimal.kernels.node import Node
from dtcli.learn.optimal.kernels.solver import Solver
from dtcli.learn.optimal.problem import SearchProblem, Subtree
from dtcli.model.buffers import view
from dtcli.runtime import threads

STUMP = -2  # in a tree as frontier.py writes it
NO_CUTOFF = 1 << 60
TICK = 0.05  # seconds between looks at the clock
QUICK = 20_000  # rows times orders, up to which depth two takes less time than starting a thread


class Found(NamedTuple):
    tree: Subtree | None
    value: float
    bound: float  # no tree has a lower value
    finished: bool


Watcher = Callable[[float, float], None]  # is given the share of the root's tests that is done, and the value


def best_tree(
    problem: SearchProblem,
    depth: int,
    splits: int,
    start: Subtree | None,
    clock: Clock,
    watch: Watcher | None = None,
) -> Found:
    """With at most so many tests. `start` is one such, which only a search that is cut short returns."""
    frontier = Frontier(Node(problem, problem.lists), depth)
    value = problem.value(start)
    frontier.start(depth, splits, int(min(value + 1, NO_CUTOFF)))
    if frontier.remaining()[0]:
        _Search(problem, frontier, depth).run(clock, watch)
    remaining, bound = frontier.remaining()
    if frontier.found:
        start = _read(iter(frontier.tree), problem, np.arange(len(problem), dtype=np.int32))
        value = frontier.best
    return Found(start, value, min(bound, value), not remaining)


def stump(problem: SearchProblem, by_gini: bool = False) -> Subtree | None:
    """The best single test, unless it can't do better than a leaf."""
    node, leaf = Node(problem, problem.lists), problem.value(None)
    node.find_stump(by_gini)
    if node.stump_value >= (NO_CUTOFF if by_gini and leaf else leaf):
        return None
    return Subtree(node.stump_order, node.threshold(node.stump_order, node.stump_cut))


def _read(written: Iterator[int], problem: SearchProblem, rows: Ints) -> Subtree | None:
    if (order := next(written)) < 0:
        return stump(problem.take(rows)) if order == STUMP else None
    test = Subtree(order, next(written))
    left = problem.goes_left(test, rows)
    return test._replace(left=_read(written, problem, rows[left]), right=_read(written, problem, rows[~left]))


class _Search:
    """The kernels run on threads of their own, so that the caller's can watch the clock and see Ctrl-C."""

    def __init__(self, problem: SearchProblem, frontier: Frontier, depth: int) -> None:
        self.problem, self.frontier, self.depth = problem, frontier, depth
        self.stop, self.changed, self.busy = np.zeros(1, np.uint8), threading.Condition(), 0
        self.errors: list[BaseException] = []

    def run(self, clock: Clock, watch: Watcher | None) -> None:
        if self.depth == 2 and self.problem.ranks.size <= QUICK:
            return self.work()
        ended, whole = threading.Event(), self.frontier.remaining()[0]
        workers = [threading.Thread(target=self.work_until, args=[ended]) for _ in range(threads.jobs())]
        try:
            for worker in workers:
                worker.start()
            while clock.left and not ended.wait(min(TICK, clock.left)):
                threads.checkpoint()
                with self.changed:
                    if watch:
                        watch(1 - self.frontier.remaining()[0] / whole, self.frontier.best)
        finally:
            self.stop[0] = True
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join()
        for error in self.errors:
            raise error

    def work_until(self, ended: threading.Event) -> None:
        try:
            self.work()
        except BaseException as error:
            self.errors.append(error)
        finally:
            ended.set()

    def work(self) -> None:
        solver = Solver(self.problem, self.depth, view(self.stop))
        while self.take(solver):
            solver.run(self.frontier)
            with self.changed:
                self.frontier.keep_best(solver.trials)
                (self.frontier.put_back if self.stop[0] else self.frontier.narrow)(solver.trials)
                self.busy -= 1
                self.changed.notify_all()

    def take(self, solver: Solver) -> bool:
        with self.changed:
            while not self.stop[0]:
                if self.frontier.take(solver.trials):
                    self.busy += 1
                    return True
                if not self.busy:
                    break
                self.changed.wait(TICK)  # another thread's test may leave more to try
        return False
