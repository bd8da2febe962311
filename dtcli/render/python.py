"""A model as a Python module that imports nothing. The tree is a table, so any depth will do."""

from bisect import bisect_left
from collections.abc import Iterator

from dtcli.data.spelling import GAP_WORDS, PLAIN_GAPS
from dtcli.model.model import Model
from dtcli.render.if_then import summary
from dtcli.render.program import DATE_FIELDS, Route, spellings, steps

_WALK = '''

def read(row, name):
    """A cell as the tests see it, or None if it is missing or was never seen in training."""
    kind, gaps, labels, keys = COLUMNS[name]
    cell = row.get(name)
    if cell is None or str(cell) == "<NA>" or cell != cell:
        return None
    text = str(cell)
    if text not in labels:
        text = text.replace("\\xa0", " ").strip().strip("\\u200b\\ufeff ")
    if text in labels:
        return text
    if text in gaps:
        return None
    if labels:
        return keys.get(label_key(text, kind == "label in any case"))
    if text.lower() in GAPS:
        return None
    if kind == "numeric":
        return float(cell if isinstance(cell, (int, float)) else text)
    if text[4:5] != "-" or text[7:8] != "-":
        raise ValueError(f"{name}: write {text!r} as YYYY-MM-DD or YYYY-MM-DD hh:mm:ss")
    seconds = sum(int(text[start:stop] or 0) * worth for start, stop, worth in DATE_FIELDS)
    return seconds * 1000 + round(float(text[17:].rstrip("Z") or 0) * 1000)


def label_key(text, any_case):
    whole, _, zeros = text.partition(".")
    if whole.removeprefix("-").isdecimal() and set(zeros) == {"0"}:
        return whole
    if len(text) > 2 and text[0] == text[-1] == "'":
        text = text[1:-1]
    if not any_case:
        return text.lower() if text.lower() in ("true", "false") else text
    text = "".join(chr(ord(c) - 0xFEE0) if "\\uff01" <= c <= "\\uff5e" else c for c in text)
    return (text[:-1] if text.endswith(".") and text[-2:-1].isalpha() else text).casefold()


def follow(row, tests):
    """The node that the first test with an answer picks, or None."""
    for name, table, rest in tests:
        value = read(row, name)
        if value is None:
            continue
        if isinstance(table, dict):
            node = table.get(value, rest)
        else:
            node = next((below for cut, below in table if value <= cut), rest)
        if node is not None:
            return node
    return None


def blend(row):
    """The answers of the leaves that the row reaches, each times the row's share in it."""
    totals, waiting = [0.0] * (len(CLASSES) or 1), [(0, 1.0)]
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
_MEAN = """
def predict(row: dict) -> float:
    return blend(row)[0]"""
_LIKELIEST = """
def predict(row: dict) -> str:
    totals = blend(row)
    return CLASSES[totals.index(max(totals))]"""
_CHEAPEST = """
def predict(row: dict) -> str:
    totals = blend(row)
    bills = [sum(total * cost for total, cost in zip(totals, costs)) for costs in COSTS]
    return next(label for label, bill in zip(CLASSES, bills) if bill <= min(bills) * (1 + 1e-9))"""


def python_lines(model: Model) -> Iterator[str]:
    """In ASCII, so that it survives any encoding."""
    all_steps = list(steps(model))
    yield '"""A decision tree from dtree. Call predict({column: value}), with None for a missing value."""\n'
    yield from (line.encode("ascii", "backslashreplace").decode() for line in summary(model, "#"))
    yield f"CLASSES = {list(model.schema.classes)!a}\n"
    yield "# node: (tests, the (node, share) pairs for a row that no test can place)"
    yield "# A test is (column, {label: node} or [(upper limit, node)], the node for other values)."
    yield "TESTS = {"
    for step in all_steps:
        if not step.answer:
            yield f"    {step.node}: ({[_test(model, route) for route in step.routes]!a}, {step.shares}),"
    yield "}\n\n# node: the probability of each class, or the mean\nLEAVES = {"
    yield from (f"    {step.node}: {step.answer}," for step in all_steps if step.answer)
    yield "}\n\n# column: (kind, words for a gap, labels, labels by their plainest spelling)\nCOLUMNS = {"
    for attribute in (model.schema.attributes[at] for at in model.tested_attributes()):
        labels = attribute.values
        keys = {key: labels[code] for key, code in spellings(attribute)[1].items() if code is not None}
        kind = "label in any case" if attribute.ignore_case else attribute.kind
        yield f"    {attribute.name!a}: {(kind, attribute.gaps, labels, keys)!a},"
    yield f"}}\nGAPS = {sorted(GAP_WORDS | PLAIN_GAPS)!a}\nDATE_FIELDS = {DATE_FIELDS}"
    if model.costs is not None:
        yield f"COSTS = {model.costs.T.tolist()}  # by answer and true class"
    yield _WALK
    yield _MEAN if model.tree.regression else _LIKELIEST if model.costs is None else _CHEAPEST


def _test(model: Model, route: Route) -> tuple[str, object, int | None]:
    attribute, rest = model.schema.attributes[route.attribute], route.nodes[-1]
    if attribute.kind != "nominal":
        return attribute.name, list(zip(route.cuts, route.nodes, strict=False)), rest
    nodes = {label: route.nodes[bisect_left(route.cuts, code)] for code, label in enumerate(attribute.values)}
    return attribute.name, {label: node for label, node in nodes.items() if node is not None}, None
