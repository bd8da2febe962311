"""The exports read a table as `predict` reads the file, however an engine has loaded it."""

import csv
import random
import re
import sqlite3
from datetime import datetime, timedelta, timezone
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pytest
from psycopg.errors import UndefinedFunction
from support import engines
from support.exports import COLUMNS, LABELS, VARIANTS, predicted, rows, save

from dtcli.model.file.document import load_model
from dtcli.render.code.options import Query
from dtcli.render.code.sql import sql_lines

DRAW = random.Random(0)
MOMENTS = [datetime(1890, 1, 1) + timedelta(seconds=DRAW.randrange(7 * 10**9)) for _ in range(12)]
MOMENTS += [datetime(2024, 2, 29, 22) + timedelta(minutes=50 * step) for step in range(6)]
ZONES = [timezone(timedelta(minutes=DRAW.choice([-480, -210, 0, 60, 345]))) for _ in MOMENTS]
ZONED = [moment.replace(tzinfo=zone) for moment, zone in zip(MOMENTS, ZONES, strict=True)]

# The type that suits the column, the cells of training, and further cells to predict
CASES = {
    "yes and no": ("BOOLEAN", ["Yes", "No"], ["yes", ""]),
    "t and f": ("BOOLEAN", ["t", "f"], [""]),
    "true and false": ("BOOLEAN", ["TRUE", "FALSE"], ["true", ""]),
    "true is not yes": ("TEXT", ["Yes", "No", "No phone"], ["true", "no  PHONE."]),
    "codes": ("INTEGER", ["007", "010", "000", "120"], ["7", "0", ""]),
    "merged": ("TEXT", [*["New York", "Écija", "2"] * 9, "New  York", "new york.", "ÉCIJA", "2.00"], []),
    "respelled": (
        "TEXT",
        ["New York", "Écija"],
        ["NEW     YORK", "New\xa0York ", "écija", "E\u0301cija", "x"],
    ),
    "line ends": ("TEXT", ["north", "south", "east"], ["south\r", "east\n"]),
    "odd blanks": (
        "TEXT",
        ["north", "south", "east"],
        ["\u2009south", "east\u202f", "ea\u200bst", "'t north"],
    ),
    "spare zeros": ("TEXT", ["a", "1.50", "2.25", "06:01"], ["1.5", "6:01"]),
    "leap days": ("DATE", ["2000-02-28", "2000-02-29", "2024-02-29", "2024-03-01"], []),
    "days among blanks": ("TEXT", ["2024-03-01", "2024-03-05"], ["?", "NA", "2024-03-04T23:00Z"]),
    "codes with commas": ("TEXT", ["a", "007", "-1", "0"], ["7,0", "-1,00", "00"]),
    "quoted by weka": ("TEXT", ["it's", "Écija", "x"], ["'it\\'s'", "Écija."]),
    "blanks": ("TEXT", ["1.5", "20", "-3", " ", "NA"], ["?", "n/a", "—", " 20 ", "2E1", "+.5", "5."]),
    "decimals": ("FLOAT8", [str(round(DRAW.uniform(-9, 9), places)) for places in range(18)], ["1e-7", ""]),
    "short floats": ("REAL", ["0.1", "0.2", "0.3", "0.7"], []),
    "money": ("TEXT", ["$1,200", "$950.50", "-$3", "$1,200,000.25", "€7"], ["1200", "1,201"]),
    "percent": ("TEXT", ["25%", "7.3%", "100%", "0.7%"], ["0.25", "26 %"]),
    "days": ("DATE", [f"{moment:%Y-%m-%d}" for moment in MOMENTS], [""]),
    "times": ("TIMESTAMP", [f"{moment:%Y-%m-%dT%H:%M:%S}.25" for moment in MOMENTS], []),
    "utc": ("TIMESTAMPTZ", [f"{moment:%Y-%m-%dT%H:%M:%S}Z" for moment in MOMENTS[12:]], []),
    "zones": ("TIMESTAMPTZ", [moment.isoformat() for moment in ZONED[12:]], []),
    "short zones": (
        "TEXT",
        [f"2024-03-01 {hour:02}:10" for hour in (0, 4, 8, 12)],
        ["2024-03-01 9:00 GMT+1", "2024-03-01 9:30 +5:30", "2024-03-01 6:00 UTC-2"],
    ),
    "months": ("TEXT", ["2019-01", "2019-12", "2020-02"], ["2019-07", "2019-06"]),
    "months first": ("TEXT", ["01/2019", "7/2019", "12-2019"], ["2019M06", "2019/8", "2019年7月"]),
    "month names": ("TEXT", ["Jan 2019", "August 2019", "Sept. 2019"], ["Aug-19", "2019 Oct", "Jan-99"]),
    "quarters": ("TEXT", ["2019-Q1", "2019Q2", "Q3 2019", "2019 Q4"], ["2019-05-17"]),
    "spelled days": (
        "TEXT",
        ["5 March 2024", "Mar 6, 2024", "07-Mar-24", "Friday, March 8th, 2024", "21st August 2024"],
        ["6MAR2024", "2024年3月7日", "Thu, 7 Mar 2024 23:00:00 EST", "7 Oct 2024, 1:00"],
    ),
    "dates with am and pm": (
        "TEXT",
        [f"3/15/2024 {hour}:15 {half}M" for half in "AP" for hour in (12, 1, 11)],
        [],
    ),
    "short years": ("TEXT", ["3/15/24", "12/1/24", "1/20/99"], []),
    "units": (
        "TEXT",
        ["1h 30m", "45 min", "2 days", "PT1H30M5S", "2 hours 10 secs"],
        ["1:30:01", "P1D", "1 Day 2:00"],
    ),
    "lone units": ("TEXT", ["45m", "1h30m", "30s", "2d", "46m"], ["2h"]),
    "hours with an h": ("TEXT", ["8h30", "8h31", "9h", "14h05"], ["8:29", "8h32"]),
    "chinese times": ("TEXT", ["8点30分", "8点31", "9点", "9点半", "1小时5分钟", "14时5分9秒"], ["8:29"]),
    "chinese am and pm": (
        "TEXT",
        ["上午8:30", "下午 3:00:00", "下午12:10"],
        ["上午 9:00", "下午 3"],
    ),
    "clock in utc": ("TEXT", ["08:00Z", "08:01Z", "17:30Z"], ["08:02Z"]),
    "seconds in utc": ("TIMETZ", ["08:00:00Z", "08:00:01Z", "17:30:00Z"], []),
    "weeks": (
        "TEXT",
        ["2019-W01", "2019-W02", "2020-W53", "2021-W01", "1965-W10"],
        ["2019-01-03", "2019-01-04"],
    ),
    "bare months": ("TEXT", ["Mar", "Jan", "Oct", "Jul"], ["Feb", "DEC", "sep", ""]),
    "clock": ("TIME", ["6:01", "06:02", "12:30", "23:59"], ["0:00", ""]),
    "am and pm": ("TIME", ["12:10 AM", "8:25 am", "12:05 PM", "8:25:30 pm"], []),
    "am and pm with stops": ("TEXT", ["0:10", "8:25 a.m.", "8:25 p.m."], ["8:25 pm.", "8:26 p.m"]),
    "durations": ("INTERVAL", ["0:10:00.25", "36:00:00", "2 days 01:00:00", "100:00:01"], []),
    "delays": ("INTERVAL", ["-0:10:00", "-1:30:00.5", "0:05:00"], ["-0:02:31"]),
    "laps": ("TEXT", ["58:30", "1:02:10", "9:59.5", "45:00"], []),
    "thousands": ("TEXT", ["125K", "60K", "1.2M", "900"], ["125000"]),
    "decimal commas": ("TEXT", ["1,5", "1,250", "1.200,75", "30"], []),
    "day first": ("TEXT", [f"{moment:%d/%m/%Y}" for moment in MOMENTS], []),
    "month first": ("TEXT", [f"{it.month}/{it.day}/{it.year} {it.hour}:{it:%M}" for it in MOMENTS], []),
}
NEED_PARSING = {  # without --parse-text, these may stop the query
    *("true is not yes", "respelled", "blanks", "money", "thousands", "months", "months first"),
    *("month names", "quarters", "spelled days", "weeks", "line ends", "codes with commas", "quoted by weka"),
    "odd blanks",
}
UNREADABLE = [
    (["1", "2"], "many"),
    (["1", "2"], "1,5"),
    (["1", "2"], "12 kg"),
    (["1", "2"], "5m"),
    (["8:00", "9:30"], "noon"),
    (["8:00", "9:30"], "8:75"),
    (["10%", "30%"], "20"),
    (["2024-01-01", "2024-02-01"], "2024-13-01"),
    (["2024-01-01", "2024-02-01"], "5 March"),
    (["2024-01-01", "2024-02-01"], "2024-Q5"),
    (["2024-01-01", "2024-02-01"], "2024-01-01 10:00 XT"),
    *((["1", "2"], cell) for cell in ("1,2,345", "8$3", "1e", "5%%")),
    *((["8:00", "9:30"], cell) for cell in ("13:00 pm", "8:5", "1h9 30m", "30m1h", "08:00+00")),
    *((["2024-01-01", "2024-02-01"], cell) for cell in ("2024-02-30", "2023-02-29", "2024-01-01 25:00")),
    *((["2024-01-01", "2024-02-01"], cell) for cell in ("2021-W53", "Mar. , 2024", "6019-07")),
]


@pytest.fixture(scope="module")
def server():
    with engines.postgres_server() as connection:
        yield connection


def learn(dtree, seen, further=()):
    """A tree that tells all the values apart, and its answers for new.csv."""
    labels = {cell: f"c{at}" for at, cell in enumerate(seen)}
    lines = [[cell, "k", labels[cell]] for cell in seen] * 3
    with open("train.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["x", "z", "y"], *lines])
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", "id3", "--missing", "branch")
    return predicted(dtree, ["x", "z"], [[cell, "k"] for cell in (*seen, *further)])


def sql(dtree):
    return "\n".join(sql_lines(load_model(Path("m.json")), Query(parse_text=True)))


def typed_sql(dtree):
    return dtree("show", "m.json", "--format", "sql").stdout


def agrees_or_stops(run, query, *loading, expected, may_stop):
    try:
        assert run(query, "new.csv", *loading) == expected
    except (sqlite3.OperationalError, duckdb.DataError, duckdb.InvalidInputException, psycopg.DataError):
        if not may_stop:
            raise


def python(dtree):
    exec(dtree("show", "m.json", "--format", "python").stdout, module := {})
    return module["predict"]


@pytest.mark.parametrize("case", CASES)
def test_a_column_is_read_as_predict_reads_it(dtree, case):
    kind, seen, further = CASES[case]
    expected, query, predict = learn(dtree, seen, further), sql(dtree), python(dtree)

    assert len(set(expected)) > 1
    assert [predict({"x": cell}) for cell in (*seen, *further)] == expected
    assert list(map(predict, pd.read_csv("new.csv").to_dict("records"))) == expected
    assert engines.in_sqlite(query, "new.csv", {}) == expected
    assert engines.in_sqlite(query, "new.csv", {"x": kind}) == expected
    assert engines.through_pandas(query, "new.csv") == expected
    assert engines.in_duckdb(query, "new.csv") == expected
    if "--parse-text" in (query := typed_sql(dtree)):
        check = partial(agrees_or_stops, expected=expected, may_stop=case in NEED_PARSING)
        check(engines.in_sqlite, query, {})
        check(engines.in_sqlite, query, {"x": kind})
        check(engines.through_pandas, query)
        check(engines.in_duckdb, query)


@pytest.mark.server
@pytest.mark.parametrize("case", CASES)
def test_postgres_reads_a_column_as_predict_does(dtree, server, case):
    kind, seen, further = CASES[case]
    expected, query = learn(dtree, seen, further), sql(dtree)

    for types in {}, {"x": kind}:
        assert engines.in_postgres(server, query, "new.csv", types) == expected
        run = partial(engines.in_postgres, server)
        try:
            agrees_or_stops(run, typed_sql(dtree), types, expected=expected, may_stop=case in NEED_PARSING)
        except UndefinedFunction as error:  # numbers in a column of text
            assert "text = double precision" in str(error)
            assert types.get("x", "TEXT") == "TEXT"


@pytest.mark.server
@pytest.mark.parametrize("options", VARIANTS)
def test_postgres_gives_the_answers_of_predict(dtree, server, options):
    numeric = "numeric" in options.split()
    save("train.csv", [*COLUMNS, "y"], *rows(1, LABELS, numeric))
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", *options.removesuffix("numeric").split())
    fresh = [row[:-1] for row in rows(2, [*LABELS, "unseen"], numeric)]
    expected = list(map(float if numeric else str, predicted(dtree, COLUMNS, fresh)))

    assert engines.in_postgres(server, typed_sql(dtree), "new.csv", COLUMNS) == expected


@pytest.mark.parametrize(("seen", "cell"), UNREADABLE)
def test_a_cell_that_cannot_be_read_stops_the_code(dtree, seen, cell):
    learn(dtree, seen)
    save("new.csv", "xz", [seen[0], "k"], [cell, "k"])
    message = re.escape(f"Cannot read {cell} in x")

    with pytest.raises(ValueError, match=re.escape(f"Cannot read '{cell}' in 'x'")):
        python(dtree)({"x": cell})
    with pytest.raises(sqlite3.OperationalError, match=message):
        engines.in_sqlite(sql(dtree), "new.csv", {})
    with pytest.raises(duckdb.Error, match=message):
        engines.in_duckdb(sql(dtree), "new.csv")
    with pytest.raises(sqlite3.OperationalError, match=f"{message}|malformed JSON"):
        engines.in_sqlite(typed_sql(dtree), "new.csv", {})
    with pytest.raises(duckdb.Error, match=re.escape(cell[:10])):
        engines.in_duckdb(typed_sql(dtree), "new.csv")


@pytest.mark.server
@pytest.mark.parametrize(("seen", "cell"), UNREADABLE)
def test_a_cell_that_cannot_be_read_stops_postgres(dtree, server, seen, cell):
    learn(dtree, seen)
    save("new.csv", "xz", [cell, "k"])

    with pytest.raises(psycopg.DataError, match=re.escape(f"Cannot read {cell} in x")):
        engines.in_postgres(server, sql(dtree), "new.csv", {})
    with pytest.raises((psycopg.DataError, UndefinedFunction)):
        engines.in_postgres(server, typed_sql(dtree), "new.csv", {})


@pytest.mark.parametrize(
    ("seen", "further"),
    [
        (["1", "2.5", "9"], ["", "?", "NA", " 2.5 ", "1e1"]),
        (["north", "South"], [" north", "SOUTH  ", "east", "?", ""]),
        (["北京", "上海"], [" 北京", "广州"]),
        (["2024-03-09", "2024-03-10", "2024-03-20"], ["2024-03-10 00:00:00.0", "2024-03-10T00:00:01Z", ""]),
    ],
)
def test_the_plain_query_reads_ordinary_text(dtree, seen, further):
    expected, query = learn(dtree, seen, further), typed_sql(dtree)

    assert len(query.splitlines()) < 40
    assert engines.in_sqlite(query, "new.csv", {}) == expected


@pytest.mark.parametrize("cell", ["Ｕlm", "são  paulo", "Ulm\u200b"])
def test_a_respelled_label_among_accented_ones_stops_the_plain_query(dtree, cell):
    learn(dtree, ["São Paulo", "Ulm"], [cell])

    with pytest.raises(sqlite3.OperationalError, match="JSON"):
        engines.in_sqlite(typed_sql(dtree), "new.csv", {})


def test_a_full_width_spelling_is_known_from_training_or_stops_the_query(dtree):
    expected = learn(dtree, [*["red", "blue"] * 9, "ｒｅｄ"])
    assert engines.in_sqlite(sql(dtree), "new.csv", {}) == expected

    save("new.csv", "x", ["bｌｕｅ"])
    with pytest.raises(duckdb.Error, match="full-width"):
        engines.in_duckdb(sql(dtree), "new.csv")


@pytest.mark.parametrize(
    ("seen", "cell"),
    [
        (["8:00", "9:30"], "-8:25 pm"),
        (["New York", "Ulm"], "nｅw  yorｋ．"),
        (["São Paulo", "Ulm"], "Ｕlm\u200b"),
        (["Straße", "Ulm"], "Ｓtraße"),
        (["São Paulo", "Ulm"], "''Ｕlm''"),
    ],
)
def test_a_spelling_that_only_predict_can_read_stops_the_query(dtree, seen, cell):
    learn(dtree, seen, [cell])

    for query in sql(dtree), typed_sql(dtree):
        with pytest.raises(sqlite3.OperationalError, match="JSON"):
            engines.in_sqlite(query, "new.csv", {})
        with pytest.raises(duckdb.Error, match=r"Cannot read|Bad: "):
            engines.in_duckdb(query, "new.csv")


@pytest.mark.parametrize("cells", [["6:01", "7:30"], ["25/03/2024", "01/04/2024"], ["1.50", "2.25"]])
def test_labels_are_known_after_an_engine_has_typed_them(dtree, cells):
    save("train.csv", "xy", *zip(cells * 3, "ab" * 3, strict=True))
    dtree("train", "train.csv", "-qo", "m.json", "--type", "x=nominal")

    for query in sql(dtree), typed_sql(dtree):
        assert engines.in_duckdb(query, "train.csv") == [*"ab" * 3]


@pytest.mark.parametrize(
    ("seen", "new", "remedy"),
    [
        (["None", "Some", "Much"], ["None", "Some"], "keep_default_na"),
        (["1.1", "1.10", "beta"], ["1.1", "1.10"], "as text"),
        (["950,5", "1.200", "2.400,75"], ["1.200", "2.000"], "thousands"),
    ],
)
def test_the_code_stops_where_pandas_has_changed_a_cell(dtree, seen, new, remedy):
    learn(dtree, seen)
    save("new.csv", "xz", *([cell, "k"] for cell in new))

    for query in sql(dtree), typed_sql(dtree):
        with pytest.raises(sqlite3.OperationalError, match=f"{remedy}|malformed JSON"):
            engines.through_pandas(query, "new.csv")
    with pytest.raises(ValueError, match=remedy):
        list(map(python(dtree), pd.read_csv("new.csv").to_dict("records")))


@pytest.mark.parametrize(
    ("seen", "new"),
    [(["01/15/2024", "02/20/2024"], ["01/03/2024", "02/04/2024"]), (["15/03/24", "16/04/24"],) * 2],
)
def test_the_query_stops_where_duckdb_has_guessed_a_date(dtree, seen, new):
    learn(dtree, seen)
    expected = predicted(dtree, "xz", [[cell, "k"] for cell in new])

    assert engines.in_sqlite(sql(dtree), "new.csv", {}) == expected
    with pytest.raises(duckdb.Error, match="guessed the order"):
        engines.in_duckdb(sql(dtree), "new.csv")


@pytest.mark.parametrize("cell", ["1.200", "1.200K", "-1.200%"])
def test_the_query_stops_at_a_point_that_may_mark_thousands(dtree, cell):
    learn(dtree, ["1,5", "2.400,75"])
    save("new.csv", "x", [cell])

    with pytest.raises(sqlite3.OperationalError, match="Cannot read"):
        engines.in_sqlite(sql(dtree), "new.csv", {})


def test_the_query_is_utf8_whatever_the_encoding_of_the_output(dtree):
    learn(dtree, ["清晰", "é"])

    assert dtree("show", "m.json", "--format", "sql", charset="cp1252").stdout_bytes.decode() == typed_sql(
        dtree
    )


def test_an_index_leaves_each_answer_with_its_row(dtree):
    expected = learn(dtree, ["5", "3", "9", "1"])
    indexes = "CREATE INDEX one ON data (x); CREATE INDEX two ON data (x, z); ANALYZE"

    for query in sql(dtree), typed_sql(dtree):
        assert engines.in_sqlite(query, "new.csv", {"x": "REAL"}, indexes) == expected


@pytest.mark.server
@pytest.mark.parametrize("sql", [sql, typed_sql])
def test_postgres_scans_the_table_alone_and_in_order(dtree, server, sql):
    learn(dtree, ["5", "3", "9", "1"])
    costs = [
        "parallel_setup_cost",
        "min_parallel_table_scan_size",
        "random_page_cost",
    ]  # as for a large table
    setup = "CREATE INDEX ON data (x);" + "".join(f"SET {cost} = 0;" for cost in costs)

    plan = "\n".join(engines.in_postgres(server, "EXPLAIN " + sql(dtree), "new.csv", {"x": "INT"}, setup))

    assert "Seq Scan on data" in plan
    assert "Gather" not in plan
