"""Exported code gives all that `predict --proba --leaf --keep` does."""

import csv
import sqlite3
from contextlib import closing

import duckdb
import pytest
from support import engines
from support.exports import COLUMNS, LABELS, VARIANTS, rows, save

from dtcli.render.code.sql import cases

TYPES = {"id": "TEXT", **COLUMNS}
SMALL = [f"{it} --max-leaves 8" for it in ("c45", "cart", "compact")]
QUICK = [*SMALL, "compact numeric", "c45 --cost c'1:c'2=4", "c45 --boost 2", "c45 --rules"]


@pytest.fixture(scope="module")
def server():
    with engines.postgres_server() as connection:
        yield connection


def scored(dtree, options, *deciding):
    """The header and rows of predict, and the new rows."""
    numeric = "numeric" in options.split()
    save("train.csv", [*COLUMNS, "y"], *rows(1, LABELS, numeric))
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", *options.removesuffix("numeric").split())
    fresh = [[f"0{at}", *row[:-1]] for at, row in enumerate(rows(2, [*LABELS, "unseen"], numeric))]
    save("new.csv", TYPES, *fresh)
    asked = [] if numeric else ["--proba"]
    if not {"--boost", "--bag", "--forest", "--rules"} & {*options.split()}:
        asked.append("--leaf")
    printed = dtree("predict", "m.json", "new.csv", "--keep", "id", *asked, *deciding).stdout
    header, *lines = csv.reader(printed.splitlines())
    start = 1 if numeric else 2
    return header, [(*line[:start], *map(float, line[start:])) for line in lines], fresh


def query(dtree, *options):
    return dtree("show", "m.json", "--format", "sql", *options).stdout


def run(database, text, fresh, slot="?"):
    database.execute(engines.create(TYPES, TYPES))
    values = ", ".join([f"({', '.join([slot] * len(TYPES))})"] * len(fresh))
    database.execute(f"INSERT INTO data VALUES {values}", [cell for row in fresh for cell in row])
    cursor = database.execute(text)
    return [it[0] for it in cursor.description], cursor.fetchall()


def check(dtree, options, *deciding):
    header, expected, fresh = scored(dtree, options, *deciding)
    text = query(dtree, "--keep", "id", *deciding)
    for engine in sqlite3, duckdb:
        with closing(engine.connect(":memory:")) as database:
            assert run(database, text, fresh) == (header, expected)
    exec(dtree("show", "m.json", "--format", "python", *deciding).stdout, code := {})
    for cells, line in zip(fresh, expected, strict=True):
        row = dict(zip(TYPES, cells, strict=True))
        chances = code["predict_proba"](row).values() if "predict_proba" in code else []
        leaf = [code["leaf"](row)] if "leaf" in header else []
        assert (row["id"], code["predict"](row), *chances, *leaf) == line


@pytest.mark.parametrize("options", QUICK)
def test_code_gives_probabilities_leaves_and_kept_columns(dtree, options):
    check(dtree, options)


@pytest.mark.parametrize("options", [*SMALL[::2], "c45 --rules", "c45 --cost c'1:c'2=4"])
def test_code_follows_a_threshold(dtree, options):
    check(dtree, options, "--positive", "c'2", "--threshold", "0.25")


def test_a_tree_too_deep_for_a_case_gives_the_same_columns(dtree, monkeypatch):
    monkeypatch.setattr(cases, "DEEPEST", 1)
    check(dtree, SMALL[0])
    assert "RECURSIVE" in query(dtree)


@pytest.mark.server
@pytest.mark.parametrize("options", [*SMALL, *VARIANTS])
def test_postgres_gives_probabilities_leaves_and_kept_columns(dtree, server, options):
    header, expected, fresh = scored(dtree, options)

    with server.transaction(force_rollback=True):
        assert run(server, query(dtree, "--keep", "id"), fresh, "%s") == (header, expected)


@pytest.mark.parametrize(("learner", "lines"), [("c45", 80), ("compact", 80), ("cart", 95)])
def test_eight_leaves_take_few_short_lines_and_no_tricks(dtree, learner, lines):
    """With its surrogates, cart reads twice as many columns."""
    dtree("datasets", "credit-g", "-o", "loans.csv")
    dtree("train", "loans.csv", "-qo", "m.json", "--algorithm", learner, "--max-leaves", "8")

    assert len((text := query(dtree)).splitlines()) < lines
    assert all(len(line) <= 130 and line.isprintable() for line in text.splitlines())
    assert not any(trick in text for trick in ("RECURSIVE", "RANDOM", "/* /*", "::"))


@pytest.mark.parametrize("parsing", [[], ["--parse-text"]])
@pytest.mark.parametrize("name", ["leaf", "w1", "x */ y", "it's; --"])
def test_names_stay_names(dtree, name, parsing):
    save("train.csv", [name, "y"], *[[1, "a"], [5, "b"]] * 3)
    dtree("train", "train.csv", "-qo", "m.json")
    text = query(dtree, "--table", 'main."a.b""; --"', "--keep", name, *parsing)

    for engine in sqlite3, duckdb:
        with closing(engine.connect(":memory:")) as database:
            database.execute(f'CREATE TABLE "a.b""; --" AS SELECT 5 AS "{name}"')
            cursor = database.execute(text)
            assert cursor.fetchall() == [(5, "b", 0, 1, 2)]
            assert len({it[0] for it in cursor.description}) == 5


@pytest.mark.parametrize("table", ["a..b", 'a"b', "scores"])
def test_a_table_name_that_would_not_work_is_refused(dtree, table):
    scored(dtree, "c45")

    assert "--table" in dtree("show", "m.json", "--format", "sql", "--table", table, code=2).stderr


@pytest.mark.parametrize("options", SMALL)
def test_duckdb_plans_no_join_or_limit_which_would_reorder_or_slow_the_rows(dtree, options):
    labels = ["None", *(f"v{at}" for at in range(19))]
    save("train.csv", "xzy", *[[it, labels[at // 2], "ab"[at % 4 // 2]] for at, it in enumerate(labels)] * 9)
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", *options.replace("8", "30").split())

    with duckdb.connect() as database:
        database.execute("CREATE TABLE data AS FROM 'train.csv'")
        plan = database.execute("EXPLAIN " + query(dtree)).fetchall()[0][1].upper()

    assert not any(step in plan for step in ("JOIN", "CROSS", "LIMIT"))


def test_a_label_in_doubt_stops_the_query_and_an_unseen_one_is_missing(dtree):
    save("train.csv", "xy", *[["New York", "a"]] * 3, *[["Ulm", "b"]] * 4)
    dtree("train", "train.csv", "-qo", "m.json")
    save("new.csv", "x", [" NEW YORK"], ["York"], ["München"], ["?"])
    assert engines.in_sqlite(query(dtree), "new.csv", {}) == [*"abbb"]

    for cell in "New  York", "new york.", "Ｕlm", "Ulm\u200b", "New\xa0York":
        save("new.csv", "x", [cell])
        with pytest.raises(sqlite3.OperationalError, match="JSON"):
            engines.in_sqlite(query(dtree), "new.csv", {})
        with pytest.raises(duckdb.Error, match="Bad: "):
            engines.in_duckdb(query(dtree), "new.csv")
