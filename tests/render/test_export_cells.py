"""Single cells in awkward spellings, as `predict`, exported Python and --parse-text read them."""

import ast
import random
import sqlite3
import sys
from collections import Counter
from contextlib import closing, suppress

import pytest
from support.exports import predicted, save

from dtcli.data.schema import Attribute
from dtcli.render.code.python_reading import reading_lines
from dtcli.render.code.sql.parsing import parsed_cells

CELLS = {
    "numeric": "12|-3.5|1e3|1,200.50|12,34,567|1 300|1'400.5|-$3|5 €|($1,200)|12.50-|$ -|125K|$3k|.5|007",
    "time": "8:25|8:25:30,5|8:26 pm|12:10 a.m.|8 pm|58:30.5|-0:10:00|-1 days +22:00:00|1.5h|2 days, 3 hours|"
    "8h30|P1DT2S|9点半|1小时5分钟|上午8:31|下午 3:00:00|下午 4|08:00Z",
    "date": "2024-03-01|2024-03-01T09:30:00+05:30|2024-03-01 9:30 GMT+1|2024-03-01 9:31 +5:30|2024/3/2|"
    "2024-03-01 09:30:00,5|5. Mar 2024|6MAR2024|Thu, 7 Mar 2024 23:00:00 EST|2024年3月7日 8:00|Aug-19|"
    "Q2 2019|2020-W53|1969-12-31T23:59:59.9995",
}


def exported(dtree):
    return dtree("show", "m.json", "--format", "python").stdout


def mistyped(draw, cell):
    at = draw.randrange(len(cell))
    wide = "".join(chr(ord(it) + 0xFEE0) if "!" <= it <= "~" else it for it in cell)
    slips = [cell[:at] + draw.choice(" .,-:+0159") + cell[at:], cell[:at] + cell[at + 1 :]]
    return draw.choice([*slips, *slips, cell.upper(), wide, f"\xa0{cell}\r"])


@pytest.mark.parametrize("kind", CELLS)
def test_python_reads_every_spelling_that_predict_does(dtree, kind):
    cells = CELLS[kind].split("|")
    save("train.csv", "xy", *[[cell, f"c{at}"] for at, cell in enumerate(cells)] * 2)
    dtree("train", "train.csv", "-qo", "m.json", "--algorithm", "id3", "--type", f"x={kind}")
    exec(exported(dtree), module := {})

    expected = predicted(dtree, "xz", [[cell, 1] for cell in cells])

    assert len(set(expected)) == len(cells)
    assert [module["predict"]({"x": cell}) for cell in cells] == expected


def test_python_reads_dates_by_the_pattern_that_training_declared(dtree, tmp_path):
    rows = "20240301,a\n20240401,b\n" * 3
    (tmp_path / "d.arff").write_text(
        f"@relation r\n@attribute x date yyyyMMdd\n@attribute y {{a,b}}\n@data\n{rows}"
    )
    dtree("train", "d.arff", "-qo", "m.json")
    exec(exported(dtree), module := {})

    assert [module["predict"]({"x": it}) for it in ("20240201", 20240501, "2024-05-01")] == [*"abb"]


@pytest.mark.parametrize("kind", CELLS)
def test_sql_reads_a_mistyped_cell_as_python_does_or_stops(kind):
    attribute, draw, compared = Attribute("x", kind), random.Random(0), 0
    exec("\n".join(reading_lines([attribute])), module := {})
    query = "WITH " + ",\n".join(parsed_cells({0: attribute}, "data", {})) + " SELECT x0 FROM parsed"

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE data (x TEXT); INSERT INTO data VALUES ('')")
        for cell in [mistyped(draw, cell) for cell in CELLS[kind].split("|") * 25]:
            database.execute("UPDATE data SET x = ?", [cell])
            with suppress(sqlite3.OperationalError):
                assert database.execute(query).fetchone()[0] == module["read"]({"x": cell}, "x"), cell
                compared += 1

    assert compared > 80


def test_python_lists_only_what_is_unusual_about_a_column():
    lines = [*reading_lines([Attribute("size", "numeric"), Attribute("sky", "nominal", ("sun",))])]

    assert "    'size': NumberCells()," in lines
    assert "    'sky': LabelCells(exact={'sun': 'sun'})," in lines


def test_python_needs_only_the_standard_library_and_defines_each_name_once():
    attributes = [Attribute(kind, kind) for kind in ("nominal", *CELLS)]
    code = "\n".join(reading_lines(attributes))
    tree = ast.parse(code)

    modules = {it.module for it in ast.walk(tree) if isinstance(it, ast.ImportFrom)}
    modules |= {it.names[0].name for it in ast.walk(tree) if isinstance(it, ast.Import)}
    names = [it.name for it in tree.body if isinstance(it, ast.FunctionDef | ast.ClassDef)]
    names += [ast.unparse(it.targets[0]) for it in tree.body if isinstance(it, ast.Assign)]

    assert code.isascii()
    assert {it.partition(".")[0] for it in modules} <= sys.stdlib_module_names
    assert [name for name, count in Counter(names).items() if count > 1] == []
    assert "parse_date" not in "".join(reading_lines(attributes[:2]))
