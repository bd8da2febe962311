"""A model as a sum of trees, on the scale where it is one."""

from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.errors import SettingsError
from dtcli.messages import quoted
from dtcli.model.base import Model
from dtcli.model.tree import Tree

if TYPE_CHECKING:
    from dtcli.model.boosted.model import BoostedTrees


class Term(NamedTuple):
    tree: Tree
    answers: Floats  # by node, as they count in the sum
    columns: Ints  # by quantity: the column of `answers` that adds to it, or -1


class TreeSum(NamedTuple):
    """It has a quantity for each class, or one for a number."""

    names: list[str]
    start: Floats
    terms: list[Term]


def sum_of(model: Model, positive: int | None) -> TreeSum:
    if model.kind == "boosted":
        return _scores(cast("BoostedTrees", model), positive)
    if not model.trees:
        raise SettingsError(
            f"--contributions needs a model made of trees, but this one is of the kind {model.kind!r}. "
            "Leave it out."
        )
    names = [f"p({label})" for label in model.schema.classes] or [model.schema.target.name]
    columns, votes = np.arange(len(names), dtype=np.int32), sum(model.votes)
    members = zip(model.trees, model.votes, strict=True)
    terms = [Term(member.tree, member.answers * (vote / votes), columns) for member, vote in members]
    return TreeSum(names, np.zeros(len(names)), terms)


def _scores(model: "BoostedTrees", positive: int | None) -> TreeSum:
    """Of two classes, the first has the negative of the second's log-odds."""
    labels, learnt = model.schema.classes, list(model.classes) or [0]
    if positive is not None and positive not in learnt:
        raise SettingsError(
            f"No training row had the class {quoted(labels[positive])}, so it has no score to explain. "
            "Give another with --positive."
        )
    two = model.link == "sigmoid"
    names = [f"{'log-odds' if two else 'score'}({label})" for label in labels] or [model.schema.target.name]
    signs = np.array([-1.0, 1.0] if two else [1.0])
    start = np.zeros(len(names))
    start[learnt] = signs * model.first_scores
    columns = np.full((len(model.first_scores), len(names)), -1, np.int32)
    for output, row in enumerate(columns):
        row[learnt if two else [learnt[output]]] = range(len(signs))
    members = zip(model.trees, model.outputs, strict=True)
    return TreeSum(names, start, [Term(it.tree, it.answers * signs, columns[at]) for it, at in members])
