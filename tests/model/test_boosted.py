"""The boosted kind: its answers, its ordinary trees, its file, its views and its exports."""

import copy
import json
import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from support import engines

import dtcli
from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Table
from dtcli.errors import DtreeError
from dtcli.evaluate.importance import _of_tree, importances
from dtcli.model.boosted.bins import Binning
from dtcli.model.boosted.model import BoostedTrees
from dtcli.model.boosted.trees import Trees
from dtcli.model.file.document import dumps, loads
from dtcli.render.code.python import python_lines
from dtcli.render.code.sql import sql_lines

INPUTS = (
    Attribute("s0", "numeric"),
    Attribute("unused", "numeric"),
    Attribute("town", "nominal", ("a", "b", "it's", "d", "never seen")),
    Attribute("size", "nominal", ("S", "M", "L"), ordered=True),
)
BINNINGS = (
    Binning(0, True, np.linspace(0.1, 0.9, 9), np.zeros(0, np.uint8)),
    Binning(1, True, np.array([0.5]), np.zeros(0, np.uint8)),
    Binning(2, False, np.zeros(0), np.array([1, 2, 3, 3, 0], np.uint8)),
    Binning(3, True, np.array([0.5, 1.5]), np.array([1, 2, 3], np.uint8)),
)
CLASSES = {"number": (), "two": (0, 2), "three": (0, 1, 3), "one": (1,)}


def random_runs(draw, column):
    if not BINNINGS[column].ordered:
        return [[(1, 0), (3, 0)], [(0, 1)], [(0, 0)], [(3, 253)], [(2, 0)]][draw.integers(5)]
    first = int(draw.integers(1, BINNINGS[column].size))
    return [[(first, 255 - first)], [(first, min(256 - first, 254))], [(0, 0)], [(0, first)]][
        draw.integers(4)
    ]


def random_trees(draw, rounds, leaves, chain):
    moves, ends = [], []
    for _ in range(rounds):
        for new in range(1, leaves if chain else draw.integers(1, leaves + 1)):
            old, column = new - 1 if chain else draw.integers(new), draw.choice([0, 2, 3])
            moves += [(old, new, column, *run) for run in random_runs(draw, column)]
        ends.append(len(moves))
    trees = Trees(np.array(moves, np.int32).reshape(-1, 5), np.array(ends, np.int32), None, None)
    held = np.arange(leaves) < trees.leaf_counts[:, None]
    return trees._replace(
        values=draw.normal(size=held.shape) * held, weights=draw.integers(1, 9, held.shape) * held * 1.0
    )


def random_model(kind, rounds=6, leaves=7, chain=False):
    draw, classes = np.random.default_rng(1), CLASSES[kind]
    target = Attribute("y", "nominal", tuple("pqrs")) if classes else Attribute("y", "numeric")
    outputs = len(classes) if len(classes) > 2 else 1
    sums = tuple(random_trees(draw, rounds, leaves, chain) for _ in range(outputs))
    return BoostedTrees(Schema((*INPUTS, target), 4), BINNINGS, sums, draw.normal(size=outputs), classes)


def random_rows(schema, size=60):
    draw = np.random.default_rng(2)
    numbers = [draw.choice([np.nan, 0.0, 1.0, *BINNINGS[0].thresholds], size) for _ in range(2)]
    codes = [draw.integers(-1, len(it.values), size, np.int32) for it in INPUTS[2:]]
    target = np.zeros(size, float if schema.regression else np.int32)
    return Table(schema, (*numbers, *codes, target), np.ones(size))


def as_records(table):
    def cell(attribute, value):
        if attribute.values:
            return attribute.values[value] if value >= 0 else None
        return None if np.isnan(value) else float(value)

    return [
        {it.name: cell(it, table.columns[at][row]) for at, it in enumerate(INPUTS)}
        for row in range(len(table))
    ]


@pytest.fixture(params=CLASSES)
def model(request):
    return random_model(request.param)


def test_its_ordinary_trees_add_up_to_its_scores(model):
    table = random_rows(model.schema)
    sums = np.tile(model.first_scores, (len(table), 1))
    for index, (tree, output) in enumerate(zip(model.trees, model.outputs, strict=True)):
        sums[:, output] += loads(dumps(tree)).probabilities(table)[:, 0]
        assert dumps(model.member(index)) == dumps(tree)
    assert np.array_equal(sums, model.scores(table))


@pytest.mark.parametrize("kind", ["two", "three"])
def test_probabilities_are_the_softmax_of_the_classes_seen(kind):
    model = random_model(kind)
    table = random_rows(model.schema)
    powers = np.exp(model.scores(table))
    powers = np.column_stack([np.ones(len(table)), powers]) if kind == "two" else powers
    expected = np.zeros((len(table), 4))
    expected[:, model.classes] = powers / powers.sum(axis=1, keepdims=True)
    assert model.probabilities(table) == pytest.approx(expected, rel=1e-9)


def test_importances_are_those_of_its_ordinary_trees(model):
    each = np.array([_of_tree(tree) for tree in model.trees])
    gains = sum(
        figures[0] * tree.errors[0] / tree.tree.weights[0]
        for figures, tree in zip(each, model.trees, strict=True)
    )
    expected = np.array([gains / gains.sum(), each[:, 1].mean(axis=0), each[:, 2].sum(axis=0)]).T
    found = {name: figures for name, *figures in importances(model)}
    assert np.array([found[it.name] for it in INPUTS]) == pytest.approx(expected[:4])


@pytest.mark.parametrize("rounds", [0, 1, 6])
@pytest.mark.parametrize("kind", CLASSES)
def test_its_file_gives_the_same_answers_and_the_same_file(kind, rounds):
    model = random_model(kind, rounds)
    table, text = random_rows(model.schema), dumps(model)
    assert np.array_equal(loads(text).probabilities(table), model.probabilities(table))
    assert dumps(loads(text)) == text
    assert "unused" not in [it["attribute"] for it in json.loads(text)["columns"]]


def test_a_damaged_file_is_refused_or_is_a_sound_model():
    model, draw, refused = random_model("three", 2, 4), np.random.default_rng(3), 0
    sound, table = json.loads(dumps(model)), random_rows(model.schema)
    junk = [-1, 0, 1, 2, 3, 200, 256, 2**31 - 1, 0.5, 1e300, None, "size", [], {}]
    for _ in range(600):
        document = holder = copy.deepcopy(sound)
        key = draw.choice(["classes", "first_scores", "columns", "trees"], p=[0.1, 0.1, 0.3, 0.5])
        while isinstance(inner := holder[key], list | dict) and inner and draw.random() < 0.9:
            holder, key = inner, draw.choice([*inner] if isinstance(inner, dict) else len(inner))
        holder[key] = junk[draw.integers(len(junk))]
        try:
            read = loads(json.dumps(document).encode())
        except DtreeError as error:
            refused += "damaged" in str(error)
            continue
        sums = np.tile(read.first_scores, (len(table), 1))
        for tree, output in zip(read.trees, read.outputs, strict=True):
            sums[:, output] += tree.probabilities(table)[:, 0]
        assert np.array_equal(sums, read.scores(table))
    assert refused > 300


def test_exported_python_gives_the_same_digits(model):
    table, module = random_rows(model.schema), {}
    exec("\n".join(python_lines(model)), module)
    assert [module["scores"](row) for row in as_records(table)] == model.probabilities(table).tolist()


def check_query(model, database, mark="?"):
    table, query = random_rows(model.schema), "\n".join(sql_lines(model))
    database.execute("CREATE TEMPORARY TABLE data (s0 FLOAT8, unused FLOAT8, town TEXT, size TEXT)")
    for row in as_records(table):
        database.execute(f"INSERT INTO data VALUES ({', '.join([mark] * 4)})", [*row.values()])
    rows, labels = database.execute(query).fetchall(), model.schema.classes
    assert [row[0] for row in rows] == [labels[it] if labels else it for it in model.predict(table)]
    assert [[*row[bool(labels) :]] for row in rows] == model.probabilities(table).tolist()


SHAPES = [
    *((kind,) for kind in CLASSES),
    ("two", 0),
    ("two", 1010, 2),
    ("three", 110, 2),
    ("number", 1, 256, True),
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect], ids=["sqlite", "duckdb"])
def test_exported_sql_gives_the_same_digits(shape, connect):
    with closing(connect(":memory:")) as database:
        check_query(random_model(*shape), database)


@pytest.mark.server
def test_postgres_gives_the_same_digits():
    with engines.postgres_server() as server:
        for shape in SHAPES:
            with server.transaction(force_rollback=True):
                check_query(random_model(*shape), server, "%s")


def test_exported_sql_tells_apart_more_labels_than_a_number_has_bits():
    draw = np.random.default_rng(5)
    labels = [f"town {at}" for at in draw.integers(150, size=1500)]
    rows = pd.DataFrame({"town": labels, "y": [int(it[5:]) * 37 % 101 + 0.5 for it in labels]})
    model = dtcli.train(rows, gradient_boost=10, min_leaf=1)
    rows.loc[:1, "town"] = [None, "unseen"]
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("data", database)
        assert " AS b1" in (query := model.export("sql"))
        assert engines.column(database.execute(query)) == model.predict(rows).tolist()


def test_exported_sql_follows_costs_and_needs_no_exp():
    model = replace(random_model("three"), costs=np.arange(16.0).reshape(4, 4) % 5)
    assert "EXP(" not in "".join(sql_lines(model))
    with closing(sqlite3.connect(":memory:")) as database:
        check_query(model, database)


@pytest.fixture(scope="module")
def frame():
    draw = np.random.default_rng(4)
    x, z = draw.random((2, 300))
    return pd.DataFrame(
        {"x": x, "z": np.where(x > 0.5, np.nan, z), "y": np.where(x + z / 9 > 0.5, "yes", "no")}
    )


def test_a_pickled_model_answers_alike(frame):
    model = dtcli.train(frame, gradient_boost=5)
    assert pickle.loads(pickle.dumps(model)).predict_proba(frame).equals(model.predict_proba(frame))


def test_show_gives_a_summary_or_one_tree(dtree, frame, tmp_path):
    dtcli.train(frame, gradient_boost=5).save(path := tmp_path / "m.json")
    assert "Each adds to the log-odds of" in dtree("show", path).stdout
    assert "change in log-odds of" in dtree("show", path, "--tree", "2").stdout
    with pytest.raises(DtreeError, match="needs one tree, but this model is an ensemble"):
        dtcli.load(path).export("dot")


@pytest.mark.parametrize("form", ["tree", "weka", "rules", "dot", "svg", "html"])
def test_a_split_of_missing_from_known_numbers_shows_no_threshold(form):
    moves = np.array([[0, 1, 0, 0, 0]], np.int32)
    trees = Trees(moves, np.array([1], np.int32), np.array([[1.0, 2.0]]), np.ones((1, 2)))
    text = dtcli.Model(replace(random_model("number"), sums=(trees,)), "rows").export(form, tree=1)
    assert "known" in text
    assert form == "html" or "e+308" not in text
