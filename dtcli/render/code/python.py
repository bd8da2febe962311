"""A model as a module for plain Python. A small tree is if and else; the rest are tables."""

from collections.abc import Iterator

from dtcli.data.schema import Schema
from dtcli.model.base import Model
from dtcli.model.rules import LEAST_TRUST
from dtcli.model.tolerance import COST_TIE, ROUNDING
from dtcli.ranking.decider import Decider
from dtcli.render.code.exponential import LARGEST_POWER, exp_series
from dtcli.render.code.options import USUAL_QUERY, Query
from dtcli.render.code.program import Program, Route, program_of
from dtcli.render.code.python_branches import DEEPEST, MOST_LEAVES, branch_lines
from dtcli.render.code.python_reading import reading_lines

_USAGE = "Call predict({column: value}), with None for a missing value."
_WEIGH = '''

def weigh(row, terms):
    """The sum of columns times their weights, or None if any is missing."""
    total = 0.0
    for name, weight in terms:
        value = read(row, name)
        if value is None:
            return None
        total += weight * value
    return total if total == total else None'''
_WALK = '''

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


def reach(row, root=0):
    """Each leaf that the row reaches, with its share of the row."""
    waiting = [(root, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        if node in LEAVES:
            yield node, weight
            continue
        tests, shares = TESTS[node]
        child = follow(row, tests)
        if child is None:
            waiting += [(below, weight * share) for below, share in reversed(shares)]
        else:
            waiting.append((child, weight))'''
_BLEND = '''

def blend(reached):
    """The answers of these leaves, each times its share."""
    totals = [0.0] * len(next(iter(LEAVES.values())))
    for node, weight in reached:
        totals = [total + weight * part for total, part in zip(totals, LEAVES[node])]
    return totals'''
_ONE_LEAF = """

def scores(row):
    return LEAVES[leaf(row)]"""
_HEAVIEST = '''

def scores(row):
    return blend(reach(row))


def leaf(row: dict) -> int:
    """A row that a missing value spreads gets the leaf with most of it."""
    best, most = None, -1.0
    for node, weight in reach(row):
        if weight > most * {tie}:
            best, most = node, weight
    return list(LEAVES).index(best) + 1'''
_VOTE = """

def scores(row):
    totals, votes = [0.0] * (len(CLASSES) or 1), 0.0
    for root, vote in ROOTS:
        totals = [total + vote * part for total, part in zip(totals, blend(reach(row, root)))]
        votes += vote
    return [total / votes for total in totals]"""
_SUM = '''

def sums(row):
    """The trees take turns to add to the scores."""
    totals = list(FIRST_SCORES)
    for turn, root in enumerate(ROOTS):
        for node, _ in reach(row, root):
            totals[turn % len(totals)] += LEAVES[node][0]
    return totals'''
_BARE_SUM = """

def scores(row):
    return sums(row)"""
_SOFTMAX = '''

def exp(power):
    """As dtree works it out, the same on every machine: the series for its 256th root, squared 8 times."""
    x = max(power, -{largest}) / 256
    y = {series}
    for _ in range(8):
        y *= y
    return y


def scores(row):
    totals, whole = {totals}, 0.0
    powers = dict(zip(SEEN, [exp(total - max(totals)) for total in totals]))
    for power in powers.values():
        whole += power
    return [powers.get(at, 0.0) / whole for at in range(len(CLASSES))]'''
_RULES_VOTE = """

def scores(row):
    (*totals, voters), votes, classes = blend(reach(row)), 0.0, len(CLASSES)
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
    return chances"""
_MEAN = """

def predict(row: dict) -> float:
    return scores(row)[0]"""
_CLASSES = """

def predict_proba(row: dict) -> dict:
    return dict(zip(CLASSES, scores(row)))


def predict(row: dict) -> str:
    chances = predict_proba(row)"""
_THRESHOLD = """\
    if chances[POSITIVE] >= THRESHOLD:
        return POSITIVE"""
_LIKELIEST = "    return max({answers}, key=chances.get)"
_CHEAPEST = """\
    expected = {{it: sum(p * cost for p, cost in zip(chances.values(), COSTS[it])) for it in {answers}}}
    return next(it for it, cost in expected.items() if cost <= min(expected.values()) * COST_TIE)"""


def python_lines(model: Model, query: Query = USUAL_QUERY) -> Iterator[str]:
    """In ASCII, so that it survives any encoding."""
    schema, program = model.schema, program_of(model)
    decision = Decider(model, threshold=query.threshold).decision
    is_plain = program.is_tree_within(DEEPEST, MOST_LEAVES)
    yield f'"""{program.title} from dtree, for Python 3.11 or later.\n\n{_USAGE}\n"""\n'
    yield f"CLASSES = {list(schema.classes)!a}"
    if decision:
        yield f"POSITIVE, THRESHOLD = {schema.classes[decision.positive]!a}, {decision.threshold}"
    if model.costs is not None:
        costs = dict(zip(schema.classes, model.costs.T.tolist(), strict=True))
        yield f"COSTS = {costs!a}  # by answer and true class\nCOST_TIE = {COST_TIE}"
    yield "\n# What each leaf gives to each class, or its number\nLEAVES = {"
    for node, leaf in program.leaf_numbers().items():
        yield f"    {leaf if is_plain else node}: {program.steps[node].answer},"
    yield "}"
    yield from branch_lines(schema, program) if is_plain else _table_lines(schema, program)
    yield from [_ONE_LEAF] if is_plain and not program.spreads else _combination(program)
    yield from _answer_lines(model, decision is not None)
    if not is_plain or any(route.terms for step in program.steps for route in step.routes):
        yield _WEIGH
    yield "\n\n# The rest reads a row's cells as dtree reads a file's.\n"
    yield from reading_lines(schema.attributes[at] for at in model.tested_attributes())


def _table_lines(schema: Schema, program: Program) -> Iterator[str]:
    if program.combination == "rules":
        yield f"DEFAULT = {program.default}  # where no rule applies"
        yield f"LEAST_TRUST = {LEAST_TRUST}  # in rules that are no better than chance"
    elif program.combination == "sum":
        yield f"FIRST_SCORES = {program.first_scores}"
        yield f"SEEN = {list(program.classes)}  # the classes that training saw"
        yield f"ROOTS = {[root for root, _ in program.roots]}  # each tree's first node"
    elif program.combination == "mean":
        yield f"ROOTS = {program.roots}  # each tree's first node, and its vote"
    yield "\n# node: (tests, the (node, share) pairs for a row that no test can place)"
    yield "# A test is (subject, {label: node} or [(upper limit, node)], the node for other values)."
    yield "# Its subject is a column, or [(column, weight)] for their sum."
    yield "TESTS = {"
    for step in program.steps:
        if not step.answer:
            yield f"    {step.node}: ({[_test(schema, route) for route in step.routes]!a}, {step.shares}),"
    yield "}"
    yield _WALK


def _combination(program: Program) -> list[str]:
    """Defines scores(row)."""
    if program.combination == "sum":
        totals = "[0.0, *sums(row)]" if len(program.classes) == 2 else "sums(row)"
        softmax = _SOFTMAX.format(totals=totals, largest=LARGEST_POWER, series=exp_series("x", repr))
        return [_SUM, softmax if program.classes else _BARE_SUM]
    blended = {"tree": _HEAVIEST.format(tie=1 + ROUNDING), "mean": _VOTE, "rules": _RULES_VOTE}
    return [_BLEND, blended[program.combination]]


def _answer_lines(model: Model, has_threshold: bool) -> Iterator[str]:
    if model.schema.regression:
        yield _MEAN
        return
    yield _CLASSES
    if has_threshold:
        yield _THRESHOLD
    answers = "[label for label in CLASSES if label != POSITIVE]" if has_threshold else "CLASSES"
    yield (_LIKELIEST if model.costs is None else _CHEAPEST).format(answers=answers)


def _test(schema: Schema, route: Route) -> tuple[object, object, int | None]:
    attribute, rest = schema.attributes[route.attribute], route.nodes[-1]
    if attribute.kind != "nominal":
        terms = [(schema.attributes[at].name, float(weight)) for at, weight in route.terms]
        return terms or attribute.name, list(zip(route.cuts, route.nodes, strict=False)), rest
    nodes = route.by_label(attribute.values)
    return attribute.name, {label: node for label, node in nodes.items() if node is not None}, None
