"""A model as routes and answers, which SQL, Python and the page all follow."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from dtcli.data.schema import Schema
from dtcli.model import paths
from dtcli.model.base import Combination, Model
from dtcli.model.matcher import UNANSWERED
from dtcli.model.rules import RuleSet
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel

if TYPE_CHECKING:
    from dtcli.model.boosted.model import BoostedTrees

TITLES = {"tree": "A decision tree", "mean": "An ensemble of trees", "sum": "Gradient-boosted trees"}


class Route(NamedTuple):
    """A test as ranges: a number, or a label's position, up to `cuts[i]` goes to `nodes[i]`."""

    attribute: int
    cuts: list[float]
    nodes: list[int | None]  # one more than the cuts; None where the test has no answer
    terms: list[tuple[int, float]]  # attributes and weights, if their sum is tested instead

    def by_label(self, labels: Sequence[str]) -> dict[str, int | None]:
        return {label: self.nodes[bisect_left(self.cuts, code)] for code, label in enumerate(labels)}


class Instruction(NamedTuple):
    """Nodes are numbered in the order in which `predict` adds up their answers."""

    node: int
    routes: list[Route]  # the first with an answer decides
    shares: list[tuple[int, float]]  # where the row goes if none has
    answer: list[float]  # of a leaf
    children: Sequence[int] = ()  # in a tree

    @property
    def spreads(self) -> bool:
        """Whether a row that no route can place goes several ways."""
        return len(self.shares) > 1


class Program(NamedTuple):
    """A row's answer from a root is the sum of its leaves' answers, each times its share."""

    title: str
    combination: Combination  # each export has one place that tells these apart
    steps: list[Instruction]
    roots: list[tuple[int, float]]  # each with its vote
    default: list[float]  # of a rule set: the probabilities where no rule applies
    first_scores: Sequence[float] = ()  # of a sum: the roots take turns to add to these
    classes: Sequence[int] = ()  # of a sum: those that have a chance. Of two, the first one's score is 0

    @property
    def spreads(self) -> bool:
        return any(step.spreads for step in self.steps)

    def cuts(self, attribute: int) -> list[float]:
        return [
            cut
            for step in self.steps
            for it in step.routes
            if it.attribute == attribute
            for cut in it.cuts
            if cut != ANY_NUMBER
        ]

    def leaf_numbers(self) -> dict[int, int]:
        """By step, from 1 in printed order."""
        return {node: leaf for leaf, node in enumerate((it.node for it in self.steps if it.answer), 1)}

    def is_tree_within(self, depth: int, leaves: int) -> bool:
        """Whether it is one tree, small enough to be written as nested conditions."""
        if self.combination != "tree" or len(self.leaf_numbers()) > leaves:
            return False
        level = [0]
        for _ in range(depth + 1):
            level = [child for node in level for child in self.steps[node].children]
        return not level


def program_of(model: Model) -> Program:
    assert model.combination, "only such kinds are offered as code"
    if model.combination == "rules":
        default = cast(RuleSet, model).default_probabilities.tolist()
        return Program("A rule set", "rules", _rule_steps(model), [(0, 1.0)], default)
    program = Program(TITLES[model.combination], model.combination, [], [], [])
    if model.combination == "sum":
        boosted = cast("BoostedTrees", model)
        program = program._replace(first_scores=boosted.first_scores.tolist(), classes=boosted.classes)
    for member, vote in zip(model.trees, model.votes, strict=True):
        program.roots.append((len(program.steps), vote))
        program.steps.extend(_tree_steps(member, len(program.steps)))
    return program


def _rule_steps(model: Model) -> list[Instruction]:
    """The root sends the whole row down each rule, a chain of tests that ends in the rule's vote.

    After the classes, an answer has one more place, which counts the rules that apply.
    """
    blank, failed, classes = 1, 2, range(len(model.schema.classes))
    root = Instruction(0, [], [(blank, 1.0)], [])  # so that a row reaches a leaf even if no rule applies
    steps = [root, Instruction(blank, [], [], [0.0] * (len(classes) + 1)), Instruction(failed, [], [], [])]
    for rule in model.rules:
        root.shares.append((len(steps), 1.0))
        for test, wanted in rule.premises:
            onward = len(steps) + 1
            route = _route(model.schema, test, defaultdict(lambda: failed, {wanted: onward}))
            steps.append(
                Instruction(len(steps), [route], [(onward if wanted == UNANSWERED else failed, 1.0)], [])
            )
        votes = [rule.confidence if at == rule.label else 0.0 for at in classes]
        steps.append(Instruction(len(steps), [], [], [*votes, 1.0]))
    return steps


def step_numbers(tree: Tree, root: int = 0) -> dict[int, int]:
    """The step that each node of the tree becomes."""
    order, waiting = [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(tree.children(order[-1]))
    return {node: number for number, node in enumerate(order, root)}


def _tree_steps(model: TreeModel, root: int) -> Iterator[Instruction]:
    tree, numbers = model.tree, step_numbers(model.tree, root)
    child_shares = paths.shares(tree).tolist()
    for node, number in numbers.items():
        if not (children := tree.children(node)):
            yield Instruction(number, [], [], model.answers[node].tolist())
            continue
        shares = [(numbers[child], child_shares[child]) for child in children]
        routes = []
        for test in tree.tests(node):
            if test.kind == SplitKind.ALWAYS:
                shares = [(numbers[children[int(test.parameters[0])]], 1.0)]
                break
            routes.append(_route(model.schema, test, [numbers[child] for child in children]))
        yield Instruction(
            number, routes, [pair for pair in shares if pair[1]], [], [numbers[it] for it in children]
        )


def _route(schema: Schema, test: Split, nodes: Mapping[int, int] | list[int]) -> Route:
    """`nodes` is by branch."""
    cuts, branches = test.ranges(schema)
    terms = test.terms() if test.kind == SplitKind.OBLIQUE else []
    return Route(test.attribute, cuts, [None if at is None else nodes[at] for at in branches], terms)
