"""The reader's quick paths give what its general ones would."""

import gc
import random
import weakref

import pytest

from dtcli.io import gather
from dtcli.runtime import threads


@pytest.mark.parametrize("mark", ".,")
def test_numbers_of_every_short_length_are_read_as_python_reads_them(files, mark):
    draw = random.Random(1)

    def digits(count):
        return "".join(draw.choices("0123456789", k=count))

    texts = [
        sign + digits(whole) + (mark + digits(decimals) if decimals else "")
        for sign in ("", "-")
        for whole in range(1, 11)
        for decimals in range(11)
    ]
    columns = files.columns("x;y\n" + "".join(f"{text};a\n" for text in texts), decimal=mark)
    assert columns["x"] == [float(text.replace(mark, ".")) for text in texts]


def test_labels_that_differ_in_one_byte_or_in_length_stay_apart(files):
    labels = [
        "a" * before + last + "a" * after for before in range(10) for last in "ab" for after in range(10)
    ]
    assert files.columns("x,y\n" + "".join(f"{label},{label}\n" for label in labels))["y"] == labels


@pytest.mark.parametrize(
    "header", ["x,y,z\n", "@attribute x string\n@attribute y string\n@attribute z {c}\n@data\n"]
)
def test_a_row_may_stop_being_plain_at_any_cell(files, header):
    rows = ["a,?,c", '"a",?,c', "a, ?,c", 'a,?,"c"', "a,?,c ", "a,?,c,"]
    columns = files.columns(header + "\n".join(rows), types=(("y", "string"),))
    assert columns == {"x": ["a"] * 6, "y": [None] * 6, "z": ["c"] * 6}


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("is_arff", [False, True])
def test_blocks_that_are_read_ahead_give_each_cell_its_value(files, tiny_blocks, is_arff, jobs):
    draw = random.Random(2)
    numbers = [
        draw.choice([None, draw.randrange(999), round(draw.gauss(0, 1e3), at % 9)]) for at in range(400)
    ]
    labels = draw.choices([None, "a", "seven77", "eight888"], k=400)
    spell = [str, str, str, str, " {}".format, '"{}"'.format]
    rows = [
        ",".join("?" if cell is None else draw.choice(spell)(cell) for cell in (*row, "c"))
        for row in zip(numbers, labels, strict=True)
    ]
    declarations = "@attribute x real\n@attribute y {a,seven77,eight888}\n@attribute z {c}\n@data"
    with threads.limit(jobs):
        columns = files.columns("\n".join([declarations if is_arff else "x,y,z", *rows]))
    assert columns == {"x": numbers, "y": labels, "z": ["c"] * 400}


def test_plain_rows_run_on_past_a_tile(files):
    columns = files.columns("x,y\n" + "".join(f"{row / 4},{row % 3}a\n" for row in range(5000)))
    assert columns == {"x": [row / 4 for row in range(5000)], "y": [f"{row % 3}a" for row in range(5000)]}


@pytest.mark.parametrize("jobs", [1, 4])
def test_the_first_fault_is_reported_though_later_blocks_were_read_ahead(files, tiny_blocks, jobs):
    rows = ["1.5,a"] * 200
    rows[100], rows[140] = "oops,a", "1,a,b"
    with threads.limit(jobs):
        error = files.error("@attribute x real\n@attribute y {a}\n@data\n" + "\n".join(rows))
    assert error.startswith(":104: 'oops'")


def test_a_range_that_is_measured_in_parts_is_that_of_the_whole(files, tiny_blocks, monkeypatch):
    monkeypatch.setattr(gather, "MEASURED_ROWS", 16)
    cells = ["1.5"] * 20 + ["?"] * 40 + ["-2.5"] + ["1.5"] * 40 + ["7.5"]
    table = files.table("x,y\n" + "".join(f"{cell},a\n" for cell in cells))
    assert table.schema.attributes[0].range == (-2.5, 7.5)


@pytest.mark.parametrize("cells", [["0.0", "-0.0"] * 20, ["-0.0", "0.0"] * 20, ["-0.0"] * 40])
def test_a_range_never_ends_at_minus_zero(files, cells):
    table = files.table("x,y\n" + "".join(f"{cell},a\n" for cell in cells))
    assert repr(table.schema.attributes[0].range) == "(0.0, 0.0)"


def test_a_line_break_between_digits_is_no_decimal_mark(files):
    assert "'1\\n2' in 'x' is not a number" in files.error("x,y\n" + "10,a\n7,b\n" * 9 + '"1\n2",a\n')


def test_columns_are_freed_with_their_table(files, tiny_blocks):
    gc.disable()
    try:
        with threads.limit(1):
            columns = weakref.ref(files.table("x,y\n" + "1.5,a\n2.5,b\n" * 200).columns[0].base)
        assert columns() is None
    finally:
        gc.enable()
