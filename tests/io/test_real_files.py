"""Files as Excel, R, pandas and Weka write them."""

import gzip
import io
from random import Random

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from dtcli.data.pool import pooled
from dtcli.errors import DtreeError
from dtcli.io.read import read_contents
from dtcli.io.text.kernels.numbers import read_numbers
from dtcli.io.values.numbers import parse_number


def workbook(rows, merged=()):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def test_cell_merged_down_a_column_holds_for_each_row(files):
    rows = [["Trial"], ["site", "x", "y"], ["A", 4, "p"], [None, 2, "q"], ["B", 7, "p"], [None, 1, "q"]]
    assert files.columns(workbook(rows, ["A1:C1", "A3:A4"]))["site"] == ["A", "A", "B", None]


def test_formulas_without_results_get_a_note(files):
    content = workbook([["x", "twice", "y"], [4, "=A2*2", "p"], [2, "=A3*2", "q"]])
    assert "first B2" in read_contents(files.save(content)).notes[0]


def test_decimal_commas_typed_as_text_leave_a_workbooks_numbers_alone(files):
    columns = files.columns(
        workbook([["x", "z", "y"], [1.125, "1,5", "p"], [2.375, "2,5", "q"], [7, 0.5, "q"]])
    )
    assert (columns["x"], columns["z"]) == ([1.125, 2.375, 7], [1.5, 2.5, 0.5])


def test_accounting_format_spells_zero_with_a_dash(files):
    assert files.columns("x,y\n $5.00 ,p\n $-   ,q\n")["x"] == [5, 0]


@pytest.mark.parametrize("before", [1, 200])
def test_number_without_its_percent_sign_is_an_error(files, tiny_blocks, before):
    content = "x,y\n" + "25%,p\n" * before + "40,q\n0,q\n"
    for training in (None, "x,y\n1%,p\n120%,q\n0,q\n"):
        assert files.error(content, training).startswith(f":{before + 2}: '40' in 'x' has no % sign")


def test_r_write_table_separates_by_spaces(files):
    content = '"x" "y"\n"1" 1.5 "a b"\n"2" NA "c, d"\n'
    assert files.columns(content) == {"x": [1.5, None], "y": ["a b", "c, d"]}


def test_wekas_quotes_are_not_part_of_names_or_labels(files):
    content = "'bank account',y\n'no checking',p\n<0,q\n'5\\%',q\n<0,p\n"
    assert files.columns(content)["bank account"] == ["no checking", "<0", "5%", "<0"]
    assert files.like(content, content)["bank account"] == ["no checking", "<0", "5%", "<0"]


def test_whole_class_may_have_decimal_commas(files):
    commas, points = "x;y\n1,5;0,0\n2,5;1,0\n", "x,y\n1.5,0.0\n2.5,1.0\n"
    assert files.like(commas, points)["y"] == ["0,0", "1,0"]
    assert files.like(points, commas)["y"] == ["0.0", "1.0"]


def test_doubled_space_is_a_slip(files):
    assert set(files.columns("x,y\n5,very high\n2,very  high\n3,very high\n")["y"]) == {"very high"}


def test_dates_in_last_place_are_the_class_only_on_request(files):
    content = "x,day\n" + "".join(f"{day % 3},2024-01-{day}\n" for day in [*range(10, 20)] * 2)
    assert "the class 'day' is date" in files.error(content)
    assert len(files.table(content, class_column="day").schema.target.values) == 10


@pytest.mark.parametrize(
    ("remarks", "oddity"),
    [
        ([f"n{row % 25}" for row in range(30)], "has 25 values in 30 rows"),
        (["a", "b", *[""] * 5], "most rows"),
    ],
)
def test_remarks_in_last_place_get_a_note(files, caplog, remarks, oddity):
    files.table("x,z,remark\n" + "".join(f"5,6,{remark}\n" for remark in remarks))
    assert oddity in caplog.text


def test_columns_share_one_array_however_often_they_grow(files, tiny_blocks):
    rows = "".join(f"{row % 7},{row / 2},p\n" for row in range(3000))
    columns = files.table(gzip.compress(f"a,b,y\n{rows}".encode())).columns[:2]
    assert np.shares_memory(pooled(columns, np.float64)[0], columns[1])
    assert columns[1].tolist() == [row / 2 for row in range(3000)]


def test_text_in_a_dataframe_is_read_as_in_its_csv(files):
    frame = pd.DataFrame(
        {
            "price": ["$1,200.50", "NA", "7", "7"],
            "comma": ["1,5", 2.25, "3", None],
            "day": ["31/01/2024", "01/02/2024", None, "01/02/2024"],
            "zip": ["01270", "12700", "01270", "12700"],
            "y": ["0", "1", "1", "0"],
        }
    )
    expected = files.columns(frame.replace({2.25: "2,25"}).to_csv(index=False))
    assert files.listed(read_contents(frame).table) == expected
    with pytest.raises(DtreeError, match="is ambiguous"):
        read_contents(frame[1:])


@pytest.mark.parametrize("mark", ".,")
def test_amounts_read_in_bulk_agree_with_those_read_one_by_one(mark):
    random = Random(1)
    pieces = ["1", "23", "456", "000", "0", ",", ".", ",789", ".789", "-", "$", "9" * 8, "e+05"]
    texts = ["".join(random.choices(pieces, k=random.randint(1, 5))) for _ in range(3000)]
    lengths = np.array([len(text) for text in texts])
    spans = np.stack([np.cumsum(lengths) - lengths, lengths], axis=1).astype(np.int32)
    values = np.full(len(texts), np.inf)
    text = memoryview(bytearray("".join(texts) + "\n", "ascii"))
    read_numbers(text, spans[np.newaxis].data, {0: mark}, True, True, values[np.newaxis].data)
    read = {text: value for text, value in zip(texts, values.tolist(), strict=True) if abs(value) != np.inf}
    assert read == {text: parse_number(text, mark) for text in read}
    assert ("1,789" if mark == "." else "1.789") in read


def test_appended_amounts_keep_their_quotes(dtree, files, tmp_path):
    data, model = files.save("pay,y\n" + '"1,200.50",a\n7,b\n' * 3), tmp_path / "m.json"
    dtree("train", data, "-o", model)
    dtree("predict", model, data, "--append", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith('"1,200.50",a,a')


def test_time_of_day_adds_to_a_date_in_any_spelling(files):
    content = "t,y\n31/01/2024 9:05,p\n1 Feb 2024 23:59:58,q\n"
    assert files.columns(content)["t"] == ["2024-01-31T09:05:00", "2024-02-01T23:59:58"]
    assert "is not a date" in files.error(content + "31/01/2024 9:65,p\n")


def test_model_remembers_percentages(files):
    training = "x,y\n25%,p\n100%,q\n"
    assert files.like(training, "x\n0.25\n1\n")["x"] == [0.25, 1]
    assert "'25' in 'x' has no % sign, but the training rows did" in files.error("x\n25\n", training)


def test_codes_match_after_a_spreadsheet_dropped_their_zeros(files):
    assert files.like("x,y\n007,p\n120,q\n007,p\n", "x\n7\n120\n12\n")["x"] == ["007", "120", None]
    assert files.like("x,y\n007,p\n07,q\n007,p\n", "x\n7\n07\n")["x"] == [None, "07"]


def test_arff_rows_may_start_on_the_data_line(files):
    content = "@relation r\n@attribute x numeric\n@attribute y {p}\n@DATA 1,p\n"
    assert files.columns(content) == {"x": [1], "y": ["p"]}
    assert files.error(content + "z,p\n").startswith(":5: 'z'")


@pytest.mark.parametrize("separator", " ,\t;")
def test_r_write_table_puts_a_backslash_before_a_quote(files, tiny_blocks, separator):
    texts = ['5"', 'say "hi", twice', '"a" b', "C:\\x", 'two "\nlines'] * 20
    cells = [text.replace('"', '\\"') for text in texts]
    rows = [['"x"', '"y"'], *([f'"{at}"', f'"{cell}"', '"a"'] for at, cell in enumerate(cells, 1))]
    assert files.columns("".join(separator.join(row) + "\n" for row in rows))["x"] == texts


def test_r_write_table_s_first_escaped_quote_may_come_late(files):
    assert files.columns('"x" "y"\n' + '"a" "b"\n' * 10_000 + '"5\\"" "b"\n')["x"][-1] == '5"'


@pytest.mark.parametrize("separator", " ,")
def test_a_backslash_may_end_a_quoted_cell(files, separator):
    text = '"x","y"\n"C:\\","a"\n"D:\\","b"\n'.replace(",", separator)
    assert files.columns(text)["x"] == ["C:\\", "D:\\"]


def test_r_write_table_s_first_lines_may_end_inside_a_cell(files):
    long = "line\n" * 20_000 + "end"
    assert files.columns(f'"x","y"\n"5\\" wide","a"\n"{long}","b"\n')["x"] == ['5" wide', long]


@pytest.mark.parametrize("above", [1, 20_000])
@pytest.mark.parametrize(
    ("separator", "late", "message"),
    [
        (",", '"a","5\\"\nred, big"\n', "enclose whole rows"),  # or two rows, one ending in a backslash?
        (" ", '"C:\\" " b"\n', "a quote is left over"),
    ],
)
def test_a_backslash_that_reads_two_ways_is_refused(files, separator, late, message, above):
    error = files.error(('"x","y"\n' + '"a","b"\n' * above).replace(",", separator) + late)

    assert error.startswith(f":{above + 2}: ")
    assert message in error


def test_an_unquoted_cell_may_end_in_a_quote(files):
    assert files.columns('x,y\n"C:\\","a"\n5",b\n')["x"] == ["C:\\", '5"']
