"""Marking one written tree, node by node."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dtcli.data.table import Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.learner import Learner
from dtcli.learn.prune.trace import Step
from dtcli.learn.tree.learner import GreedyTree, one_tree
from dtcli.learn.written.node_tests import NodeTests
from dtcli.learn.written.outline import WrittenNode
from dtcli.model.splits import Split
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import MEAN, SQUARED_ERROR, WEIGHT
from dtcli.teach.counting import Branch
from dtcli.teach.marking.pairing import paired
from dtcli.teach.marking.positions import NodePosition, Procedure, Routing
from dtcli.teach.marking.pruned import PrunedNode, PrunedTrees, same_test
from dtcli.teach.marking.slips import likely_slips

MEAN_TOLERANCE = 0.01  # of the class's standard deviation, for a regression leaf
MOST_NODES, NODES_PER_ROW = 1_000, 10  # an answer may have the larger number
Fault = Literal[
    "wrong_attribute", "wrong_split", "wrong_root", "undecided", "stopped_early", "needless_test",
    "not_pruned", "not_raised", "wrong_class", "wrong_value", "no_class", "missing_branch", "unfinished",
]  # fmt: skip


class WrongNode(NamedTuple):
    fault: Fault
    line: int
    path: tuple[Branch, ...]
    position: NodePosition | None  # None where no rows come
    written: WrittenNode | None
    expected: tuple[Split, ...] = ()  # the tests that are right here
    decider: NodePosition | None = None  # whose rows give a leaf its class: an empty one takes its parent's
    slips: tuple[str, ...] = ()
    verdict: tuple[str, Step] | None = None  # of pruning, where that decides


@dataclass
class MarkedAnswer:
    file: str
    procedure: Procedure
    problem: str | None = None  # why it can't be read
    right: int = 0  # nodes
    out_of: int = 0
    mistakes: list[WrongNode] = field(default_factory=list)
    exhaustive: bool = True  # false if there were too many ties to prune every tree that they allow
    absent: bool = False  # the student handed nothing in

    @property
    def correct(self) -> bool:
        return not self.problem and not self.mistakes

    @property
    def certain(self) -> bool:
        """False if all its mistakes are of pruning, and ties that were not tried might undo them."""
        return self.exhaustive or self.correct or not all(it.verdict for it in self.mistakes)

    @property
    def mark(self) -> float:
        return self.right / self.out_of if self.out_of else 0.0


class Visit(NamedTuple):
    """A node that waits to be marked."""

    written: WrittenNode | None
    line: int
    path: tuple[Branch, ...]
    position: NodePosition | None
    parent: NodePosition
    pruned: PrunedNode | None  # its match in a pruned tree, if all is right since that tree's root
    earns: bool  # false under a test that should be a leaf


class Marker:
    def __init__(self, table: Table, learner: Learner, validation: Table | None) -> None:
        settings = _markable(learner)
        self.procedure = Procedure(table, settings, validation)
        cuts = [settings.prune != "none", settings.collapse, settings.chi_squared, settings.early_stopping]
        self.pruned = PrunedTrees(self.procedure) if any(cuts) else None
        self.nodes = int((self.procedure.model.tree.weights >= EPSILON).sum())
        self._tests = NodeTests(settings, self.procedure.start, "")
        self._slips: dict[tuple[NodePosition, Split], tuple[str, ...]] = {}

    def mark(self, name: str, tree: WrittenNode) -> MarkedAnswer:
        answer, root = MarkedAnswer(name, self.procedure), self.procedure.root
        most = max(MOST_NODES, NODES_PER_ROW * len(root.rows), len(self.procedure.model.tree))
        if sum(1 for _ in tree.walk()) > most:
            raise DtreeError(f"{name} is over the limit of {most:,} nodes for a tree of this data.")
        for node in tree.walk():
            node.split = node.split and self._tests.unrounded(node.split, node.rounded)
        waiting = [Visit(tree, tree.line, (), root, root, None, True)]
        while waiting:
            waiting += reversed(self._visit(waiting.pop(), answer))
        answer.out_of = answer.right + len(answer.mistakes)
        if answer.mistakes:  # or stopping early would cost one node, however much was left undone
            answer.out_of = max(answer.out_of, self.nodes)
        return answer

    def _visit(self, visit: Visit, answer: MarkedAnswer) -> list[Visit]:
        """Marks one node, and returns those under it."""
        written, position, pruned = visit.written, visit.position, visit.pruned
        if written is None or position is None or written.grow:
            if mistake := self._unanswered(visit):
                answer.mistakes.append(mistake)
            return []
        if self.pruned and not pruned and position is not self.procedure.given_root:
            pruned, exhaustive = self.pruned.closest(written, position)
            answer.exhaustive &= exhaustive or position not in self.pruned.trained
        right = same_test(written, pruned) if pruned else self._is_grown(written, position)
        if not right:
            answer.mistakes.append(mistake := self._wrong_test(visit, written, position, pruned))
        elif written.split and position.has_any(written.split.attribute, written.undecided):
            answer.mistakes.append(WrongNode("undecided", written.test_line, visit.path, position, written))
        elif not written.split and (mistake := self._wrong_leaf(visit, written, position)):
            answer.mistakes.append(mistake)
        elif visit.earns:
            answer.right += 1
        if not written.split:
            return []
        if right and pruned and pruned.routing:
            return self._below(visit, written, position, pruned.routing, pruned.children)
        earns = visit.earns and (right or bool(mistake and mistake.expected))
        routing = position.routing(position.choice_like(written.split) or written.split)
        return self._below(visit._replace(earns=earns), written, position, routing, [])

    def _below(
        self,
        visit: Visit,
        written: WrittenNode,
        position: NodePosition,
        routing: Routing,
        pruned: list[PrunedNode],
    ) -> list[Visit]:
        children, test = position.children(routing), written.split
        assert test is not None

        def step(child: WrittenNode | None, branch: int | None) -> Visit:
            own = (test, written.children.index(child)) if child else (routing.tests[0], branch or 0)
            reached = None if branch is None or children[branch].size < EPSILON else children[branch]
            match = pruned[branch] if pruned and branch is not None else None
            line = child.line if child else written.test_line
            return Visit(child, line, (*visit.path, own), reached, position, match, visit.earns)

        return [step(*pair) for pair in paired(written, position, routing)]

    @staticmethod
    def _is_grown(written: WrittenNode, position: NodePosition) -> bool:
        return bool(position.choice_like(written.split)) if written.split else not position.first_choice

    def _unanswered(self, visit: Visit) -> WrongNode | None:
        """Of a branch that is left out, left open or empty. An empty one earns nothing, but can be wrong."""
        written, position = visit.written, visit.position
        if position:
            return WrongNode(
                "unfinished" if written else "missing_branch", visit.line, visit.path, position, written
            )
        if written and written.split:
            return WrongNode("needless_test", written.test_line, visit.path, None, written)
        if written and (written.label is not None or written.value is not None):
            return self._wrong_leaf(visit, written, visit.parent)
        return None

    def _wrong_leaf(self, visit: Visit, written: WrittenNode, decider: NodePosition) -> WrongNode | None:
        fault: Fault | None
        if written.value is not None:
            whole = self.procedure.root.counts
            margin = MEAN_TOLERANCE * math.sqrt(whole[SQUARED_ERROR] / whole[WEIGHT])
            near = math.isclose(written.value, decider.counts[MEAN], rel_tol=1e-9, abs_tol=margin)
            fault = None if near else "wrong_value"
        elif written.label is None:
            fault = "no_class"
        else:
            fault = None if written.label in decider.labels else "wrong_class"
        return (
            WrongNode(fault, visit.line, visit.path, visit.position, written, (), decider) if fault else None
        )

    def _wrong_test(
        self, visit: Visit, written: WrittenNode, position: NodePosition, pruned: PrunedNode | None
    ) -> WrongNode:
        test = written.split
        expected = tuple(position.routing(it).tests[0] for it in position.choices.values())
        line = written.test_line if test else visit.line
        mistake = WrongNode("stopped_early", line, visit.path, position, written, expected)
        if self.pruned and pruned and (expected or pruned.routing):
            kept = pruned.routing.tests[0] if pruned.routing else None
            weighed = mistake._replace(
                expected=(kept,) if kept else (), verdict=self.pruned.verdict(written, position)
            )
            if not test:
                return weighed
            if kept and not position.choice_like(kept):
                return weighed._replace(fault="not_raised")
            if not kept or position.choice_like(test):
                return weighed._replace(fault="not_pruned", expected=())
        if not test:
            return mistake
        if not expected:
            return mistake._replace(fault="needless_test")
        if position is self.procedure.given_root and test.attribute != expected[0].attribute:
            return mistake._replace(fault="wrong_root")
        if (position, test) not in self._slips:
            self._slips[position, test] = tuple(likely_slips(position, test))
        known = position.partition(test)[0] in {it.attribute for it in expected}
        fault: Fault = "wrong_split" if known else "wrong_attribute"
        return mistake._replace(fault=fault, slips=self._slips[position, test])


def _markable(learner: Learner) -> GreedyTree:
    settings = one_tree(learner, "check", "Leave it out.")
    unfit = {
        "--winnow": settings.winnow,
        "--attributes-per-node": settings.attributes_per_node,
        "--oblique": settings.oblique != "none",
        "--from": settings.outline is not None,
    }
    if settings.root and settings.prune == "ccp" and settings.alpha is None:
        raise SettingsError(
            "With --root, check needs one alpha for all the branches. Give --alpha or --prune none."
        )
    for flag in (flag for flag, given in unfit.items() if given):
        raise SettingsError(
            f"check marks each node by the scores of all the attributes, but with {flag} those don't decide. "
            "Leave it out."
        )
    return settings
