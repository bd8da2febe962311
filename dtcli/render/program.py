"""What the exports to code share: a tree's routes and answers, and how cells are read."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.data.spelling import label_key, tidy
from dtcli.errors import DtreeError
from dtcli.model.model import Model
from dtcli.model.records import Test, TestKind
from dtcli.model.tolerance import EPSILON

# A date is compared as one number that rises with time: each field of its ISO text, times its worth.
DATE_FIELDS = [(0, 4, 416 * 86400), (5, 7, 32 * 86400), (8, 10, 86400), (11, 13, 3600), (14, 16, 60)]


class Route(NamedTuple):
    """A test as ranges: a number, or a label's position, up to `cuts[i]` goes to `nodes[i]`."""

    attribute: int
    cuts: list[float]
    nodes: list[int | None]  # one more than the cuts; None where the test has no answer


class Step(NamedTuple):
    """Nodes are numbered in the order in which `predict` adds up their answers."""

    node: int
    routes: list[Route]  # the first with an answer decides
    shares: list[tuple[int, float]]  # where the row goes if none has
    answer: list[float]  # of a leaf


def steps(model: Model) -> Iterator[Step]:
    """The tree from the top down. A row's answer is the sum of its leaves' answers, each times its share."""
    tree, order, waiting = model.tree, [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(tree.children(order[-1]))
    numbers = {node: number for number, node in enumerate(order)}
    weights = [weight if weight >= EPSILON else 0.0 for weight in tree.weights.tolist()]
    for number, node in enumerate(order):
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
            cuts, branches = ranges(model.schema, test)
            nodes = [None if branch is None else numbers[children[branch]] for branch in branches]
            routes.append(Route(test.attribute, cuts, nodes))
        yield Step(number, routes, [pair for pair in shares if pair[1]], [])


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
    if test.kind not in (TestKind.CUTS, TestKind.SIDES):
        raise DtreeError(f"A tree with {test.kind.name.lower()} tests can't be exported. Use --format tree.")
    sides = test.kind == TestKind.SIDES
    cuts = given[:1] if sides else given
    if attribute.kind == "date":
        cuts = [_date_number(cut) for cut in cuts]
    return cuts, [*map(int, given[1:])] if sides else [*range(len(cuts) + 1)]


def _date_number(milliseconds: float) -> float:
    moment = datetime(1970, 1, 1) + timedelta(milliseconds=math.floor(milliseconds))
    text = moment.isoformat()
    seconds = sum(int(text[start:stop]) * worth for start, stop, worth in DATE_FIELDS) + moment.second
    return seconds * 1000 + moment.microsecond // 1000


def spellings(attribute: Attribute) -> tuple[dict[str, int | None], dict[str, int | None]]:
    """The position of each label as it stands and, for when that fails, by its key. None is a gap."""
    exact: dict[str, int | None] = dict.fromkeys(attribute.gaps)
    keyed: dict[str, int | None] = {}
    for code, value in enumerate(attribute.values):
        key = label_key(tidy(value), attribute.ignore_case)
        exact[value], keyed[key] = code, None if key in keyed else code
    return exact, keyed
