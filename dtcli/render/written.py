"""A tree as an outline that --from reads back."""

import json
import re
from collections.abc import Iterator, Sequence

from dtcli.data.schema import Attribute
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import MEAN
from dtcli.model.tree_model import TreeModel
from dtcli.render.outline import outline
from dtcli.render.words import Condition, leaf_figure

INDENT = "    "
_PLAIN = re.compile(r"\w+(?:[-. ]\w+)*")


def written_lines(model: TreeModel, missing_branches: Sequence[int]) -> Iterator[str]:
    """`missing_branches` has, by node, the branch that is stated for missing values, or else -1."""
    tree = model.tree
    if not tree.branches[0]:
        yield f"-> {_answer(model, 0)}"
    for node, level, condition, _, opened in outline(model):
        parent = int(tree.parents[node])
        test, branch = tree.tests(parent)[0], node - int(tree.first_child[parent])
        attribute = model.schema.attributes[test.attribute]
        line = _condition(attribute, test, branch, condition)
        if missing_branches[parent] == branch and condition.relation != "is":
            is_value = any(it.casefold() == "missing" for it in attribute.values)
            line += " or is missing" if is_value else " or missing"
        yield INDENT * level + (line if opened else f"{line} -> {_answer(model, node)}")


def _word(text: str) -> str:
    """In quotes, if any of it could be taken for a part of the outline."""
    return text if _PLAIN.fullmatch(text) and not re.match(r"\d+\. ", text) else _in_quotes(text)


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _condition(attribute: Attribute, test: Split, branch: int, condition: Condition) -> str:
    subject, relation, value = condition
    if test.kind != SplitKind.OBLIQUE:
        subject = _word(subject)
    if attribute.kind == "nominal" and relation != "is":
        if test.kind == SplitKind.GROUPS:
            groups = test.groups(max(map(int, test.parameters[len(test.parameters) // 2 :])) + 1)
            listed = ", ".join(_word(attribute.values[it]) for it in groups[branch])
            relation, value = "in", "{" + listed + "}"
            if len(groups) == 1 or all(len(it) == 1 for it in groups):  # or values left out get leaves
                value += " only"
        elif relation != "in":
            value = _word(value)
    return f"{subject} {relation} {value}"


def _answer(model: TreeModel, node: int) -> str:
    """A mean is rounded, since --from takes that for the mean itself."""
    tree = model.tree
    if not tree.regression:
        return _word(model.schema.classes[model.labels[node]])
    answer = float(model.answers[node, 0])
    return leaf_figure(model, answer) if answer == tree.counts[tree.deciders[node], MEAN] else repr(answer)
