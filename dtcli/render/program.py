"""What the exports to code share: a model's routes and answers, and how cells are read."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dtcli.data.dates import to_datetime
from dtcli.data.numbers import PLAIN
from dtcli.data.schema import Attribute, Schema
from dtcli.data.spelling import label_key, tidy
from dtcli.model.ensemble import Ensemble
from dtcli.model.matcher import UNANSWERED
from dtcli.model.model import Model
from dtcli.model.predictor import Predictor
from dtcli.model.records import Test, TestKind
from dtcli.model.rules import RuleSet
from dtcli.model.tolerance import EPSILON

# A date is compared as one number that rises with time: each field of its ISO text, times its worth.
DATE_FIELDS = [(0, 4, 416 * 86400), (5, 7, 32 * 86400), (8, 10, 86400), (11, 13, 3600), (14, 16, 60)]


class Route(NamedTuple):
    """A test as ranges: a number, or a label's position, up to `cuts[i]` goes to `nodes[i]`."""

    attribute: int
    cuts: list[float]
    nodes: list[int | None]  # one more than the cuts; None where the test has no answer
    terms: list[tuple[int, float]]  # attributes and weights, if their sum is tested instead


class Step(NamedTuple):
    """Nodes are numbered in the order in which `predict` adds up their answers."""

    node: int
    routes: list[Route]  # the first with an answer decides
    shares: list[tuple[int, float]]  # where the row goes if none has
    answer: list[float]  # of a leaf


class Program(NamedTuple):
    """A row's answer from a root is the sum of its leaves' answers, each times its share."""

    title: str
    steps: list[Step]
    roots: list[tuple[int, float]]  # each with its vote


def program(model: Predictor) -> Program:
    if isinstance(model, RuleSet):
        return Program("A rule set", _rule_steps(model), [(0, 1.0)])
    if isinstance(model, Model):
        return Program("A decision tree", list(_tree_steps(model, 0)), [(0, 1.0)])
    assert isinstance(model, Ensemble)
    whole = Program("An ensemble of trees", [], [])
    for member, vote in zip(model.members, model.votes, strict=True):
        whole.roots.append((len(whole.steps), vote))
        whole.steps.extend(_tree_steps(member, len(whole.steps)))
    return whole


def _rule_steps(model: RuleSet) -> list[Step]:
    """The root sends the whole row down each rule, a chain of tests that ends in the rule's vote."""
    blank, failed, classes = 1, 2, range(len(model.schema.classes))
    root = Step(0, [], [(blank, 1.0)], [])  # so that a row reaches a leaf even if no rule applies
    steps = [root, Step(blank, [], [], [0.0 for _ in classes]), Step(failed, [], [], [])]
    for rule in model.rules:
        root.shares.append((len(steps), 1.0))
        for test, wanted in rule.premises:
            onward = len(steps) + 1
            route = _route(model.schema, test, defaultdict(lambda: failed, {wanted: onward}))
            steps.append(Step(len(steps), [route], [(onward if wanted == UNANSWERED else failed, 1.0)], []))
        steps.append(Step(len(steps), [], [], [rule.confidence * (at == rule.label) for at in classes]))
    return steps


def _tree_steps(model: Model, root: int) -> Iterator[Step]:
    tree, order, waiting = model.tree, [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(tree.children(order[-1]))
    numbers = {node: number for number, node in enumerate(order, root)}
    weights = [weight if weight >= EPSILON else 0.0 for weight in tree.weights.tolist()]
    for node, number in numbers.items():
        if not (children := tree.children(node)):
            yield Step(number, [], [], model.answers[node].tolist())
            continue
        total = 0.0
        for child in children:  # sum() may round differently
            total += weights[child]
        shares = [(numbers[c], weights[c] / total if total else 1 / len(children)) for c in children]
        routes = []
        for test in tree.tests(node):
            if test.kind == TestKind.ALWAYS:
                shares = [(numbers[children[int(test.parameters[0])]], 1.0)]
                break
            routes.append(_route(model.schema, test, [numbers[child] for child in children]))
        yield Step(number, routes, [pair for pair in shares if pair[1]], [])


def _route(schema: Schema, test: Test, nodes: Mapping[int, int] | list[int]) -> Route:
    """`nodes` is by branch."""
    cuts, branches = ranges(schema, test)
    terms = test.terms() if test.kind == TestKind.OBLIQUE else []
    return Route(test.attribute, cuts, [None if at is None else nodes[at] for at in branches], terms)


def ranges(schema: Schema, test: Test) -> tuple[list[float], list[int | None]]:
    """Rising cuts, and the branch for each range that they make."""
    attribute, given = schema.attributes[test.attribute], list(test.parameters)
    if test.kind == TestKind.VALUES:
        return [*range(len(attribute.values) - 1)], [*range(len(attribute.values))]
    if test.kind == TestKind.EQUALS:
        return [given[0] - 1, given[0]], [1, 0, 1]
    if test.kind == TestKind.GROUPS:
        codes, groups = given[: len(given) // 2], given[len(given) // 2 :]
        branch = dict(zip(codes, map(int, groups), strict=True))
        cuts = sorted({*codes, *(code - 1 for code in codes)})
        return cuts, [*map(branch.get, cuts), None]
    if test.kind == TestKind.OBLIQUE:
        return given[:1], [0, 1]
    sides = test.kind == TestKind.SIDES
    cuts = given[:1] if sides else given
    if attribute.kind == "date":
        cuts = [_date_number(cut) for cut in cuts]
    return cuts, [*map(int, given[1:])] if sides else [*range(len(cuts) + 1)]


def _date_number(milliseconds: float) -> float:
    moment = to_datetime(math.floor(milliseconds))
    text = moment.isoformat()
    seconds = sum(int(text[start:stop]) * worth for start, stop, worth in DATE_FIELDS) + moment.second
    return seconds * 1000 + moment.microsecond // 1000


def gap_numbers(attribute: Attribute) -> list[float]:
    """Among numbers, a gap such as -999 is known by its value, however it is spelled."""
    numbers = [float(word) for word in attribute.gaps if PLAIN.fullmatch(word)]
    return list(filter(math.isfinite, numbers)) if attribute.kind == "numeric" else []


def spellings(attribute: Attribute) -> tuple[dict[str, int | None], dict[str, int | None]]:
    """The position of each label as it stands and, for when that fails, by its key. None is a gap."""
    exact: dict[str, int | None] = dict.fromkeys(attribute.gaps)
    keyed: dict[str, int | None] = {}
    for code, value in enumerate(attribute.values):
        key = label_key(tidy(value), attribute.ignore_case)
        exact[value], keyed[key] = code, None if key in keyed else code
    return exact, keyed
