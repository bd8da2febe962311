"""A case that is typed into a form: its way down the tree, and its answer."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dtcli.api.case import typed_value
from dtcli.data.schema import Schema
from dtcli.data.table import Table
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.read import read_like
from dtcli.learn.prune.sample import Sample
from dtcli.model.cells import Cells
from dtcli.model.tree_model import TreeModel
from dtcli.render.words import leaf_figure
from dtcli.runtime.feedback import notes_to


def read_case(schema: Schema, cells: Mapping[str, Any]) -> tuple[Table | None, dict[str, str]]:
    """The row, unless it is empty or has mistakes; and those, by attribute."""
    if not isinstance(cells, Mapping):
        raise DtreeError("Give a case as its attributes' names, each with a value.")
    row: dict[str, str | None] = {schema.attributes[at].name: None for at in schema.inputs}
    errors = {}
    for name, text in cells.items():
        attribute = schema.attributes[schema.input_named(str(name), "The case")]
        try:
            row[attribute.name] = None if text is None else typed_value(schema, attribute, str(text))
        except DtreeError as error:
            errors[attribute.name] = str(error)
    if errors or all(it is None for it in row.values()):
        return None, errors
    with notes_to(lambda _: None):  # they would come again at every key
        return read_like(schema, [row], ReadOptions(), schema.inputs), {}


def case_json(model: TreeModel, row: Table | None, errors: Mapping[str, str]) -> dict[str, Any]:
    found: dict[str, Any] = {"answer": None, "probabilities": [], "nodes": [], "leaves": [], "errors": errors}
    if row is None:
        return found
    tree, classes, answers = model.tree, model.schema.classes, model.probabilities(row)
    cells, first = Cells.plain(row, model.tested_attributes()), np.zeros(1, np.int32)
    any_target = np.zeros(1, float if tree.regression else np.int32)
    shares = Sample(cells, any_target, first, np.ones(1)).counts(tree)[:, 0]
    nodes, answer = np.flatnonzero(shares).tolist(), model.choose(answers)[0]
    leaves = sorted((it for it in nodes if not tree.branches[it]), key=lambda it: -shares[it])
    by_class = sorted(zip(classes, answers[0].tolist(), strict=False), key=lambda it: -it[1])
    return found | {
        "answer": classes[answer] if classes else leaf_figure(model, float(answer)),
        "probabilities": [{"class": name, "probability": share} for name, share in by_class],
        "nodes": nodes,
        "leaves": [{"node": it, "share": float(shares[it])} for it in leaves],
    }
