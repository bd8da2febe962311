import pytest


def column(files, *cells, **options):
    """What these cells become as the first column of a file with semicolons."""
    return files.columns("x;y\n" + "".join(f"{cell};a\n" for cell in cells), header=True, **options)["x"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["01270", "12700", "01270"], ["01270", "12700", "01270"]),
        (["030", "0221", "030"], ["030", "0221", "030"]),
        (["05", "7", "120"], [5, 7, 120]),
        (["9007199254740993"] * 2, ["9007199254740993"] * 2),
        (["2", "more", "4", "more"], ["2", "more", "4", "more"]),
        (["1.500", "2,25"], [1500, 2.25]),
        (["1,500", "2.25"], [1500, 2.25]),
        (["1.500", "2.250"], [1.5, 2.25]),
        (["Yes", "yes", "no", "Yes", "NO", "no"], ["Yes", "Yes", "no", "Yes", "no", "no"]),
        (["AA", "Aa", "aa", "AA"], ["AA", "Aa", "aa", "AA"]),
        (["mW", "MW", "mW", "MW"], ["mW", "MW", "mW", "MW"]),
        (["NA", "EU", "NA", "None"], ["NA", "EU", "NA", "None"]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/24", "1/13/24 2:05 PM"], ["2024-01-02", "2024-01-13T14:05:00"]),
        (["01.02.2024", "3 Feb 2024", "Feb 4, 2024"], ["2024-02-01", "2024-02-03", "2024-02-04"]),
        (["2024-02-01T05:30:00+05:30", "2024年2月2日"], ["2024-02-01", "2024-02-02"]),
    ],
)
def test_cells_are_read_as_they_were_meant(files, cells, expected):
    assert column(files, *cells) == expected


@pytest.mark.parametrize(
    ("usual", "late", "expected"),
    [
        ("12700", "01270", ["12700", "01270"]),
        ("1.500", "2,5", [1500, 2.5]),
        ("1,500", "2.5", [1500, 2.5]),
        ("1,500", "2,5", [1.5, 2.5]),
        ("7", "NULL", [7, None]),
        ("7", "many", ["7", "many"]),
        ("", "many", [None, "many"]),
        ("01/02/2024", "01/13/2024", ["2024-01-02", "2024-01-13"]),
        ("2024-01-02", "soon", ["2024-01-02", "soon"]),
    ],
)
def test_evidence_that_comes_late_decides_the_early_rows_too(files, tiny_blocks, usual, late, expected):
    cells = column(files, *[usual] * 600, *[late] * 50)

    assert [cells[0], cells[-1]] == expected


def test_a_late_decimal_comma_in_one_column_settles_another(files, tiny_blocks):
    columns = files.columns("a;b;y\n" + "1.500;2;x\n" * 99 + "1.500;2,5;x\n")

    assert (columns["a"][0], columns["b"][-1]) == (1500, 2.5)


def test_ambiguous_cells_are_refused_until_an_option_settles_them(files):
    assert "--dates dmy" in files.error("x;y\n01/02/2024;a\n")
    assert column(files, "01/02/2024", dates="mdy") == ["2024-01-02"]
    assert "--decimal" in files.error("x;y\n1,500;a\n")
    assert column(files, "1,500", decimal=",") == [1.5]


def test_missing_value_words_among_labels_follow_the_numbers_and_the_quotes(files, caplog):
    assert files.columns("a,n,y\nNA,NA,-\nx,-,+\nx,1,+\n") == {
        "a": [None, "x", "x"],
        "n": [None, None, 1],
        "y": ["-", "+", "+"],
    }
    assert "as missing, also among labels" in caplog.text
    assert files.columns("a,n,y\nNA,NA,p\nEU,1,p\n", na=("",))["a"] == ["NA", "EU"]
    assert files.columns('"a","y"\n"NA","p"\nNA,"p"\n"EU","p"\n')["a"] == ["NA", None, "EU"]
    assert column(files, "-999", "-999.0", "3", na=("-999",)) == [None, None, 3]


def test_a_class_of_few_whole_numbers_keeps_its_spelling(files):
    assert files.columns("x,y\n5,1\n2,007\n7,NA\n4,1.0\n")["y"] == ["1", "007", None, "1"]


@pytest.mark.parametrize("rows", [5, 700])
@pytest.mark.parametrize(
    ("name", "spell"), [("n", str), ("code", "P-{}".format), ("编号", lambda row: 7 * row)]
)
def test_identifiers_are_left_out_with_a_note(files, caplog, rows, name, spell):
    text = f"{name},x,y\n" + "".join(f"{spell(row)},{row % 2},c{row % 3}\n" for row in range(rows))

    schema = files.table(text).schema

    assert schema.inputs == [1]
    assert schema.attributes[0].values == ()
    assert f"Left out {name!r} as an identifier" in caplog.text
    assert files.table(text, types=((name, "nominal"),)).schema.inputs == [0, 1]


def test_text_that_only_starts_out_distinct_is_no_identifier(files):
    text = "code,x,y\n" + "".join(f"P-{row % 600},{row % 7},c{row % 11}\n" for row in range(1800))

    assert len(files.table(text).schema.attributes[0].values) == 600


def test_the_only_attribute_is_never_left_out(files):
    assert files.table("x,y\n1,a\n2,a\n3,b\n").schema.inputs == [0]


def test_note_on_a_missing_value_word_among_dates_speaks_of_dates(files, caplog):
    assert files.columns("day,grew\n2024-01-05,no\nNaT,yes\n2024-01-09,no\n")["day"][1] is None
    assert "Read 'NaT' among dates as missing" in caplog.text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["45m", "1h30m"], [2700, 5400]),
        (["45m", "100m", "45m"], ["45m", "100m", "45m"]),
        (["5分", "3分", "5分"], ["5分", "3分", "5分"]),
        (["8h30", "9h"], [30600, 32400]),
        (["8点30分", "9点半", "45分钟"], [30600, 34200, 2700]),
        (["上午8:30", "下午 3:00:00"], [30600, 54000]),
        (["08:00Z", "09:30:01Z"], [28800, 34201]),
        (["2019-W01", "2020-W53"], ["2018-12-31", "2020-12-28"]),
        (["2019-W00", "2019-W01"] * 2, ["2019-W00", "2019-W01"] * 2),
        (["125K", "1.2M"] * 3, [125e3, 1.2e6] * 3),
        (["4K", "8K"] * 3, ["4K", "8K"] * 3),
    ],
)
def test_units_are_read_where_the_column_shows_their_meaning(files, cells, expected):
    assert column(files, *cells) == expected


def test_a_class_of_a_few_amounts_is_labels(files):
    assert files.table("x,y\n" + "a,125K\nb,1.2M\n" * 3).schema.target.values == ("125K", "1.2M")


@pytest.mark.parametrize(
    ("cells", "february"),
    [
        (["Oct", "Jan", "May"], "Feb"),
        (["Oct", "Jan.", "May"], "Feb"),
        (["october", "january", "may"], "february"),
        (["10月", "1月", "5月"], "2月"),
        (["十月", "一月", "五月"], "二月"),
    ],
)
def test_months_without_a_year_are_ordinal(files, cells, february):
    text = "x,z,y\n" + "".join(f"{cell},k,{cell}\n" for cell in cells)
    table = files.table(text)
    months = table.schema.attributes[0]

    assert (months.ordered, months.values[1], table.columns[0].tolist()) == (True, february, [9, 0, 4])
    assert table.schema.target.values == tuple(cells)
    assert not files.table(text, types=(("x", "nominal"),)).schema.attributes[0].ordered


@pytest.mark.parametrize(
    ("name", "is_id"), [("schid", True), ("custid", True), ("empno", True), ("paid", False), ("lipid", False)]
)
def test_a_repeating_id_may_have_a_name_that_is_run_together(files, name, is_id):
    rows = "".join(f"{row % 7},{100 + 3 * (row // 4)},{'ab'[row % 2]}\n" for row in range(120))
    assert files.table(f"x,{name},y\n{rows}").schema.attributes[1].ignored == is_id


@pytest.mark.parametrize(
    ("values", "takes_numbers", "kind"),
    [
        (range(12, 45), True, "numeric"),
        (range(12, 45), False, "nominal"),
        (range(1, 27), True, "nominal"),
        (range(26), True, "nominal"),
        (range(10, 200, 10), True, "nominal"),
    ],
)
def test_a_class_of_many_whole_numbers_is_a_quantity_unless_they_number_labels(
    files, values, takes_numbers, kind
):
    text = "x,y\n" + "".join(f"{value / 2},{value}\n" for value in values) * 3
    assert files.table(text, numeric_class=takes_numbers).schema.target.kind == kind
