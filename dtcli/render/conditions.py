"""Conditions that also say where a missing value goes, so that they select just a node's rows.

A value that was not seen in training is read as missing. Where surrogates decide, or a row is shared among
the branches, no condition on one attribute can say so, and the words are those for known values.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.model.splits import ANY_NUMBER, SplitKind
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel
from dtcli.render.premises import Limits, Subject, narrowed, subject_of, worded
from dtcli.render.words import Condition, among, has_strict_cuts

MOST_LISTED = 4  # values on the branch that takes all the rest


class Reach(NamedTuple):
    """Which of a subject's values get to a node."""

    known: Limits = Limits()
    missing: bool = True


def missing_branch(tree: Tree, node: int) -> int | None:
    """The one branch, if there is one, for every row that the node's test has no answer for."""
    _, *others = tree.tests(node)
    return int(others[0].parameters[0]) if others and others[0].kind == SplitKind.ALWAYS else None


def reaches(model: TreeModel, complete: bool = True) -> Iterator[tuple[int, dict[Subject, Reach]]]:
    """Each node in printed order, with what the tests above leave of each subject."""
    waiting: list[tuple[int, dict[Subject, Reach]]] = [(0, {})]
    while waiting:
        node, path = waiting.pop()
        yield node, path
        if children := model.tree.children(node):
            subject = subject_of(model.schema, model.tree.tests(node)[0])
            divided = (_divided if complete else _narrowed)(model, node, path.get(subject, Reach()))
            branches = zip(children, divided, strict=False)
            waiting += reversed([(child, path | {subject: reach}) for child, reach in branches])


def _narrowed(model: TreeModel, node: int, reach: Reach) -> list[Reach]:
    """By the node's test alone."""
    return [Reach(it, False) for it in narrowed(model.schema, model.tree.tests(node)[0], reach.known)]


def _divided(model: TreeModel, node: int, reach: Reach) -> list[Reach]:
    test, fallback = model.tree.tests(node)[0], missing_branch(model.tree, node)
    attribute, nothing = model.schema.attributes[test.attribute], Limits(codes=[])
    *sides, _ = narrowed(model.schema, test, reach.known)
    if attribute.kind != "nominal":
        sides = [
            it if it.low < min(it.high, ANY_NUMBER) and reach.known != nothing else nothing for it in sides
        ]
    sides.append(nothing)
    if fallback is not None and test.kind == SplitKind.GROUPS:  # a value in no group has no answer either
        elsewhere = {code for at, it in enumerate(sides) if at != fallback for code in it.codes or ()}
        left = range(len(attribute.values)) if reach.known.codes is None else reach.known.codes
        sides[fallback] = Limits(codes=[code for code in left if code not in elsewhere])
    return [Reach(side, reach.missing and at == fallback) for at, side in enumerate(sides)]


def leaf_conditions(model: TreeModel, complete: bool = True) -> dict[int, str]:
    """By node, in printed order: "age <= 30 AND (income > 900 or missing)", or just the known values."""
    return {node: " AND ".join(it) for node, it in leaf_premises(model, complete).items()}


def leaf_premises(model: TreeModel, complete: bool = True) -> dict[int, list[str]]:
    """The same, with a phrase for each subject."""
    words: dict[int, dict[Subject, str]] = {0: {}}  # of the tests, so that each limit is worded once
    found, tree = {}, model.tree
    for node, path in reaches(model, complete):
        phrases = words[parent := int(tree.parents[node])]
        if node:
            subject = subject_of(model.schema, tree.tests(parent)[0])
            phrases = phrases | {subject: _phrase(model, subject, path[subject])}
        if tree.branches[node]:
            words[node] = phrases
        else:
            found[node] = [*phrases.values()] or ["TRUE"]
        if node and node == tree.children(parent)[-1]:
            del words[parent]
    return found


def _phrase(model: TreeModel, subject: Subject, reach: Reach) -> str:
    known, missing = reach
    if missing and known.codes == []:
        return worded(model.schema, subject, Limits(missing=True))
    words = worded(model.schema, subject, known, has_strict_cuts(model))
    return f"({_shorter(model.schema, subject, known) or words} or missing)" if missing else words


def _shorter(schema: Schema, subject: Subject, known: Limits) -> str | None:
    """By the values that are left out, if the list is long and those are fewer."""
    if known.codes is None or isinstance(subject, Attribute):
        return None
    attribute = schema.attributes[subject]
    others = {*range(len(attribute.values))} - {*known.codes}
    if len(known.codes) <= MOST_LISTED or not 0 < len(others) < len(known.codes):
        return None
    name, relation, values = among(attribute, others).quoted()
    return f"{name} {'!=' if relation == '=' else 'not in'} {values}"


class BranchWords:
    """A branch's condition as an outline or a picture has it, and any words for missing values after it."""

    def __init__(self, model: TreeModel) -> None:
        self.model, self.paths = model, dict(reaches(model))

    def __call__(self, node: int, condition: Condition) -> tuple[Condition, str]:
        if condition.relation == "is":
            return condition, ""
        schema, test = self.model.schema, self.model.tree.tests(int(self.model.tree.parents[node]))[0]
        known, missing = self.paths[node][subject_of(schema, test)]
        attribute = schema.attributes[test.attribute]
        if missing and known.codes is not None and not known.codes:
            return Condition(attribute.name, "is", "missing"), ""
        if test.kind == SplitKind.GROUPS and known.codes is not None:
            condition = among(attribute, known.codes)
            if missing and len(known.codes) > MOST_LISTED:
                condition = Condition(attribute.name, "is", "any other value")
        return condition, " or missing" if missing else ""
