"""Models for the tests of pictures and pages."""

from dataclasses import replace
from pathlib import Path

from support.drawing import HOSTILE
from support.shapes import stump
from support.tables import random_table

from dtcli.data.schema import Attribute
from dtcli.io.options import ReadOptions
from dtcli.io.read import read_table
from dtcli.learn.registry import learner_for

ROOT = Path(__file__).parents[2]
LEARNERS = {
    "values": learner_for(prune="none"),
    "equals": learner_for(nominal_splits="binary", laplace=True),
    "groups": learner_for(nominal_splits="subsets", prune="none"),
    "intervals": learner_for(numeric_splits="intervals", prune="none"),
    "missing branch": learner_for(missing="branch", prune="none"),
    "fill": learner_for(missing="fill"),
    "costs": learner_for(costs=(("v0:v1", 4.0),)),
    "surrogates": learner_for("cart", alpha=0.002),
    "many groups": learner_for("c50", prune="none"),
    "oblique": learner_for("oc1", prune="none"),
    "regression": learner_for("cart", alpha=0.002),
}


def sample(name, algorithm="c45", **reading):
    table = read_table(ROOT / "datasets" / name, ReadOptions(**reading))
    return learner_for(algorithm).train(table)


def hostile():
    return stump(HOSTILE[0], HOSTILE, Attribute("</title>" + HOSTILE[3], "nominal", tuple(HOSTILE[:2])))


def learnt(kind, seed):
    table = random_table(seed, rows=250, gaps=0.15)
    attributes = [
        replace(it, ordered=len(it.values) == 5 and seed % 2 == 1) for it in table.schema.attributes
    ]
    if kind == "regression":
        attributes[-1] = Attribute("class", "numeric")
        table = replace(table, columns=(*table.columns[:-1], table.target * 1.5))
    table = replace(table, schema=replace(table.schema, attributes=tuple(attributes)))
    return LEARNERS[kind].train(table), table
