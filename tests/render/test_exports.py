import json
import math
import re
import sqlite3
from pathlib import Path

import duckdb
import pytest
from support.exports import COLUMNS, LABELS, VARIANTS, predicted, rows, save
from support.shapes import cuts
from support.tables import table

from dtcli.learn.registry import learner_for
from dtcli.model import splits
from dtcli.model.ensemble import Ensemble
from dtcli.model.file.document import load_model
from dtcli.model.matcher import UNANSWERED
from dtcli.model.rules import Rule, RuleSet
from dtcli.render.code.program import program_of
from dtcli.render.code.python import python_lines
from dtcli.render.code.sql import sql_lines


def answers(code, query, columns, cells):
    """From Python, SQLite and DuckDB."""
    exec(code, module := {})
    found = [[module["predict"](dict(zip(columns, row, strict=True))) for row in cells]]
    declared = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name, kind in columns.items())
    for engine in sqlite3, duckdb:
        database = engine.connect(":memory:")
        database.execute(f"CREATE TABLE data ({declared})")
        slots = ", ".join([f"({', '.join('?' * len(columns))})"] * len(cells))
        database.execute(f"INSERT INTO data VALUES {slots}", [cell for row in cells for cell in row])
        found.append([row[0] for row in database.execute(query).fetchall()])
        database.close()
    return found


def exported(dtree, columns, cells):
    code, query = (dtree("show", "m.json", "--format", form).stdout for form in ("python", "sql"))
    return answers(code, query, columns, cells)


def coded(model, columns, cells):
    return answers("\n".join(python_lines(model)), "\n".join(sql_lines(model)), columns, cells)


@pytest.mark.parametrize("options", VARIANTS)
def test_code_gives_the_answers_of_predict(dtree, options):
    numeric = "numeric" in options.split()
    fresh = [row[:-1] for row in rows(2, [*LABELS, "unseen"], numeric)] + [[None] * len(COLUMNS)] * 2
    save("train.csv", [*COLUMNS, "y"], *rows(1, LABELS, numeric))
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", *options.removesuffix("numeric").split())
    steps = program_of(load_model(Path("m.json"))).steps
    assert any(route.terms for step in steps for route in step.routes) == ("oc1" in options)

    expected = list(map(float if numeric else str, predicted(dtree, COLUMNS, fresh)))

    assert len(set(expected)) > 2
    assert exported(dtree, COLUMNS, fresh) == [expected] * 3


@pytest.mark.parametrize(
    ("kind", "low", "high", "marks"),
    [
        ("DOUBLE", 1, 9, [-999, -999.0]),
        ("INTEGER", 1, 9, [-999]),
        ("TEXT", 1, 9, ["-999", "-999.00", "Unknown", " Unknown", "NA"]),
        ("TEXT", "2020-01-01", "2021-01-01", ["-999", "Unknown"]),
        ("TEXT", "low", "high", ["-999", "Unknown"]),
    ],
)
def test_code_knows_the_words_that_marked_missing_values_in_training(dtree, kind, low, high, marks):
    save("train.csv", "xy", *[[low, "a"]] * 4, *[[high, "b"]] * 4, *[["-999", "c"], ["Unknown", "c"]] * 2)
    dtree("train", "train.csv", "-qo", "m.json", "--na", "-999", "--na", "Unknown", "--missing", "branch")
    cells = [[cell] for cell in (low, high, *marks)]

    expected = predicted(dtree, ["x"], cells)

    assert expected == ["a", "b", *"c" * len(marks)]
    assert exported(dtree, {"x": kind}, cells) == [expected] * 3


def test_an_infinity_lies_beyond_every_threshold():
    model = learner_for().train(table("x,y", *["0,a", "1,b"] * 3))
    cells = [[math.inf], [-math.inf], [1.797e308], [-1.797e308], [math.nan]]

    assert coded(model, {"x": "DOUBLE"}, cells) == [[*"babaa"]] * 3


def test_members_vote_by_their_weights_and_a_tie_goes_to_the_first_class():
    by_x, by_z = (learner_for().train(table("x,z,y", *["0,0,a", f"{row},b"] * 3)) for row in ("1,0", "0,1"))
    columns, cells = {"x": "DOUBLE", "z": "DOUBLE"}, [[0, 1], [1, 0], [None, 1], [None, None]]

    for votes, expected in ((0.1, 0.1), "aaba"), ((0.1, 0.3), "baba"):
        assert coded(Ensemble(by_x.schema, (by_x, by_z), votes), columns, cells) == [[*expected]] * 3


def test_rules_tie_ask_for_missing_values_and_fall_back_on_the_default():
    schema = table("x,z,y", "0,0,a", "0,0,b", "0,0,c").schema
    x, z = (splits.Split(splits.SplitKind.CUTS, at, (0.5,)) for at in (0, 1))
    rules = Rule(((x, 1),), 1, 4, 0), Rule(((z, 1),), 0, 4, 0), Rule(((x, UNANSWERED),), 1, 9, 0)
    columns, cells = {"x": "DOUBLE", "z": "DOUBLE"}, [[1, 0], [1, 1], [None, 1], [0, None]]

    assert coded(RuleSet(schema, rules, 2), columns, cells) == [[*"babc"]] * 3
    assert coded(RuleSet(schema, (), 2), columns, cells) == [[*"cccc"]] * 3


def test_sqlite_indexes_the_edges_of_a_big_tree():
    model = cuts([2] + [0, 2] * 8500 + [0, 0])
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE data (x DOUBLE)")

    plan = database.execute("EXPLAIN QUERY PLAN " + "\n".join(sql_lines(model))).fetchall()

    database.close()
    assert any(re.match(r"SEARCH (.* AS )?e ", step[-1]) for step in plan)


def test_rules_spell_out_an_oblique_test(dtree):
    data = "x,z,y\n" + "".join(f"{x},{z},{'ab'[x > z]}\n" for x in range(12) for z in range(12))

    printed = dtree("train", "-", "--algorithm", "oc1", "--format", "rules", input=data).stdout

    for rule in printed.splitlines()[::2]:
        premise, label = rule.removeprefix("IF ").split(" THEN y = ")
        for x, z in (3, 4), (4, 4), (5, 4), (11, 0):
            assert eval(premise.replace("AND", "and"), {"x": x, "z": z}) == (label == "ab"[x > z])


def test_rules_merge_conditions_and_importance_counts_a_row_once(dtree):
    data = "x,y\n" + "".join(f"{x},{'ab'[10 <= x < 20]}\n" for x in range(30))
    rules = dtree("train", "-", "-o", "m.json", "--format", "rules", input=data).stdout
    assert "IF 9 < x <= 19 THEN y = b\n   (covers 10, 33.33%; confidence 100.00%)" in rules
    report = json.loads(dtree("show", "m.json", "--importance", "--format", "json").stdout)
    assert report["attributes"] == [{"name": "x", "gain": 1, "rows": 1, "tests": 2}]
    assert "100.00%" in dtree("show", "m.json", "--importance").stdout


def test_labels_are_found_in_any_case_and_with_control_characters(dtree):
    labels = {"red": "a", "x\x1by": "b", "blue": "c"}
    data = "x,y\nRed,a\n" + "".join(f"{x},{y}\n" * (20 + ord(y) - 97) for x, y in labels.items())
    dtree("train", "-", "-qo", "m.json", input=data)

    assert exported(dtree, {"x": "TEXT"}, [[" RED"], ["x\x1by"], ["x\0"], [None]]) == [[*"abcc"]] * 3
