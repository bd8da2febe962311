import csv
import json
import random
import sqlite3

import duckdb
import pytest

NAMES = ["O'Brien", 'a"b', "day", "y"]
LABELS = ["</script>", "it's", "red", "two\nlines"]
VARIANTS = [
    "c45 --cost c'1:c'2=4",
    "c45 --missing branch",
    "c45 --missing fill",
    "cart --missing fractional",
]


def rows(seed, labels, numeric):
    draw = random.Random(seed)
    for _ in range(120):
        x, label, month = draw.random(), draw.choice(labels), draw.randint(1, 9)
        y = int(x * 2 + (label in LABELS[:2]) + (month > 4) + draw.random())
        cells = [None if draw.random() < 0.2 else cell for cell in (x, label, f"2020-0{month}-11")]
        yield [*cells, y + x if numeric else f"c'{y}"]


@pytest.mark.parametrize("options", ["c45", "cart", "id3", "c45 -A -B", "cart numeric", *VARIANTS])
def test_code_gives_the_answers_of_predict(dtree, options):
    numeric = "numeric" in options
    fresh = list(rows(2, [*LABELS, "unseen"], numeric)) * 2
    for name, body in ("train.csv", rows(1, LABELS, numeric)), ("new.csv", fresh):
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows([NAMES, *body])
    dtree("train", "train.csv", "-o", "m.json", "--algorithm", *options.removesuffix("numeric").split())
    printed = csv.DictReader(dtree("predict", "m.json", "new.csv").stdout.splitlines())
    expected = [row["prediction"] for row in printed]
    if numeric:
        expected = pytest.approx(list(map(float, expected)), rel=1e-5)
    module = {}
    exec(dtree("show", "m.json", "--format", "python").stdout, module)
    assert [module["predict"](dict(zip(NAMES, row, strict=True))) for row in fresh] == expected
    query = dtree("show", "m.json", "--format", "sql").stdout
    for engine in sqlite3, duckdb:
        database = engine.connect(":memory:")
        database.execute("""CREATE TABLE data ("O'Brien" DOUBLE, "a""b" TEXT, day DATE)""")
        database.executemany("INSERT INTO data VALUES (?, ?, ?)", [row[:3] for row in fresh])
        assert [answer for (answer,) in database.execute(query).fetchall()] == expected
        database.close()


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
    query = dtree("train", "-", "-o", "m.json", "--format", "sql", input=data).stdout
    cells, module = [" RED", "x\x1by", "x\0", None], {}
    exec(dtree("show", "m.json", "--format", "python").stdout, module)
    assert [module["predict"]({"x": cell}) for cell in cells] == [*"abcc"]
    for engine in sqlite3, duckdb:
        database = engine.connect(":memory:")
        database.execute("CREATE TABLE data (x TEXT)")
        database.executemany("INSERT INTO data VALUES (?)", [[cell] for cell in cells])
        assert [answer for (answer,) in database.execute(query).fetchall()] == [*"abcc"]
        database.close()
