"""A model as a Python module that imports nothing. The tree is a table, so any depth will do."""

from bisect import bisect_left
from collections.abc import Iterator

from dtcli.data.schema import Schema
from dtcli.model.base import Model
from dtcli.model.rules import LEAST_TRUST
from dtcli.model.tolerance import COST_TIE
from dtcli.render.code.options import Query
from dtcli.render.code.program import Route, program
from dtcli.render.code.python_reading import reading_lines
from dtcli.render.terminal.if_then import summary

_WALK = '''

def weigh(row, terms):
    """The sum of columns times their weights, or None if any is missing."""
    total = 0.0
    for name, weight in terms:
        value = read(row, name)
        if value is None:
            return None
        total += weight * value
    return total if total == total else None


def follow(row, tests):
    """The node that the first test with an answer picks, or None."""
    for subject, table, rest in tests:
        value = read(row, subject) if isinstance(subject, str) else weigh(row, subject)
        if value is None:
            continue
        if isinstance(table, dict):
            node = table.get(value, rest)
        else:
            node = next((below for cut, below in table if value <= cut), rest)
        if node is not None:
            return node
    return None


def blend(row, root):
    """The answers of the leaves that the row reaches, each times the row's share in it."""
    totals, waiting = [0.0] * len(next(iter(LEAVES.values()))), [(root, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        if node in LEAVES:
            totals = [total + weight * part for total, part in zip(totals, LEAVES[node])]
            continue
        tests, shares = TESTS[node]
        child = follow(row, tests)
        if child is None:
            waiting += [(below, weight * share) for below, share in reversed(shares)]
        else:
            waiting.append((child, weight))
    return totals

'''
_VOTE = """
def scores(row):
    totals, votes = [0.0] * (len(CLASSES) or 1), 0.0
    for root, vote in ROOTS:
        totals = [total + vote * part for total, part in zip(totals, blend(row, root))]
        votes += vote
    return [total / votes for total in totals]
"""
_RULES_VOTE = """
def scores(row):
    (*totals, voters), votes, classes = blend(row, 0), 0.0, len(CLASSES)
    if not voters:
        return DEFAULT
    for total in totals:
        votes += total
    shares = [total / votes for total in totals]
    trust = max((votes / voters * classes - 1) / max(classes - 1, 1), LEAST_TRUST)
    chances = [trust * share + (1 - trust) / classes for share in shares]
    winner = shares.index(max(shares))
    if chances.index(max(chances)) != winner:  # by rounding alone
        chances[winner] *= 1 + 2**-52
    return chances
"""
_MEAN = """
def predict(row: dict) -> float:
    return scores(row)[0]"""
_LIKELIEST = """
def predict(row: dict) -> str:
    totals = scores(row)
    return CLASSES[totals.index(max(totals))]"""
_CHEAPEST = """
def predict(row: dict) -> str:
    totals = scores(row)
    expected = [sum(total * cost for total, cost in zip(totals, costs)) for costs in COSTS]
    return next(label for label, cost in zip(CLASSES, expected) if cost <= min(expected) * COST_TIE)"""


def python_lines(model: Model, query: Query = Query()) -> Iterator[str]:
    """In ASCII, so that it survives any encoding."""
    schema, (title, steps, roots, default) = model.schema, program(model)
    yield f'"""{title} from dtree. Call predict({{column: value}}), with None for a missing value."""\n'
    yield from (line.encode("ascii", "backslashreplace").decode() for line in summary(model, "#"))
    yield f"CLASSES = {list(schema.classes)!a}"
    if default:
        yield f"DEFAULT = {default}  # where no rule applies"
        yield f"LEAST_TRUST = {LEAST_TRUST}  # in rules that are no better than chance\n"
    else:
        yield f"ROOTS = {roots}  # each tree's first node, and its vote\n"
    yield "# node: (tests, the (node, share) pairs for a row that no test can place)"
    yield "# A test is (subject, {label: node} or [(upper limit, node)], the node for other values)."
    yield "# Its subject is a column, or [(column, weight)] for their sum."
    yield "TESTS = {"
    for step in steps:
        if not step.answer:
            yield f"    {step.node}: ({[_test(schema, route) for route in step.routes]!a}, {step.shares}),"
    yield "}\n\n# node: what it gives to each class, or the mean\nLEAVES = {"
    yield from (f"    {step.node}: {step.answer}," for step in steps if step.answer)
    yield "}\n"
    if model.costs is not None:
        yield f"COSTS = {model.costs.T.tolist()}  # by answer and true class\nCOST_TIE = {COST_TIE}"
    yield from reading_lines(schema.attributes[at] for at in model.tested_attributes())
    yield _WALK
    yield _RULES_VOTE if default else _VOTE
    yield _MEAN if schema.regression else _LIKELIEST if model.costs is None else _CHEAPEST


def _test(schema: Schema, route: Route) -> tuple[object, object, int | None]:
    attribute, rest = schema.attributes[route.attribute], route.nodes[-1]
    if attribute.kind != "nominal":
        terms = [(schema.attributes[at].name, float(weight)) for at, weight in route.terms]
        return terms or attribute.name, list(zip(route.cuts, route.nodes, strict=False)), rest
    nodes = {label: route.nodes[bisect_left(route.cuts, code)] for code, label in enumerate(attribute.values)}
    return attribute.name, {label: node for label, node in nodes.items() if node is not None}, None
