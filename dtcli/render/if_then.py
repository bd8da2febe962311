"""A tree as IF-THEN rules, one for each leaf, with the conditions on each attribute merged."""

from collections.abc import Iterator

from dtcli.model.model import Model
from dtcli.model.predictor import Predictor
from dtcli.render.premises import Limits, Subject, narrowed, subject_of, worded
from dtcli.render.text import amount, percent, printable

MOST_SUMMARISED = 40  # leaves


def if_then_lines(model: Model) -> Iterator[str]:
    tree, schema = model.tree, model.schema
    waiting: list[tuple[int, dict[Subject, Limits]]] = [(0, {})]
    while waiting:
        node, path = waiting.pop()
        if children := tree.children(node):
            at = subject_of(schema, tree.tests(node)[0])
            parts = zip(children, narrowed(schema, tree.tests(node)[0], path.get(at, Limits())), strict=False)
            waiting += reversed([(child, path | {at: limits}) for child, limits in parts])
            continue
        premise = " AND ".join(worded(schema, at, limits) for at, limits in path.items())
        weight = tree.weights[node]
        figures = f"covers {amount(weight)}, {percent(weight / tree.weights[0])}"
        answer = f"{model.answers[node, 0]:.6g}" if tree.regression else schema.classes[model.labels[node]]
        if weight and not tree.regression:
            figures += f"; confidence {percent(tree.counts[node, model.labels[node]] / weight)}"
        yield printable(f"IF {premise or 'TRUE'} THEN {schema.target.name} = {answer}")
        yield f"   ({figures})"


def summary(model: Predictor, mark: str) -> list[str]:
    """A small tree's rules as comments that start with `mark`, to head its code."""
    if not isinstance(model, Model) or model.leaves > MOST_SUMMARISED:
        return []
    return [f"{mark} {line}" for line in if_then_lines(model) if line.startswith("IF")]
