import pytest

from dtcli.data.schema import Schema
from dtcli.errors import DtreeError

TRAINING = (
    "soil,water,day,grew\nsand,1,13/02/2024,no\nclay,NA,14/02/2024,yes\nNA,3,15/02/2024,no\nsand,3,,no\n"
)


def test_columns_match_by_name_and_are_read_as_in_training(files, caplog):
    columns = files.like(
        TRAINING, "Report\n\nDay;extra;Water;soil\n01/02/2024;x;2,5;CLAY\n2024-03-01;x;;NA\n"
    )

    assert columns == {
        "soil": ["clay", None],
        "water": [2.5, None],
        "day": ["2024-02-01", "2024-03-01"],
        "grew": [None, None],
    }
    assert "unknown" not in caplog.text


def test_unseen_values_are_unknown_and_counted_once(files, caplog, tiny_blocks):
    columns = files.like(TRAINING, "soil,water,day\n" + "peat,1,\nsand,1,\n" * 50)

    assert columns["soil"] == [None, "sand"] * 50
    assert [text for text in caplog.messages if "unknown" in text] == [
        "Read 50 cells as unknown, since training never saw the value: first 'peat' in 'soil', line 2."
    ]


def test_unseen_class_is_refused_so_that_it_cannot_raise_the_accuracy(files):
    text = "soil,water,day,grew\nsand,1,,no\nsand,1,,maybe\n"

    assert files.error(text, TRAINING).startswith(":3: the class 'maybe' was not seen")
    assert files.like(TRAINING, text, na=("maybe",))["grew"] == ["no", None]


def test_needed_column_is_named_when_absent(files):
    assert "no column is named 'water', which the model needs" in files.error("soil,day\nsand,\n", TRAINING)


@pytest.mark.parametrize(
    ("late", "message"), [("sand;2,5;", "decimal mark"), ("sand;1;02/13/2024", "--dates mdy")]
)
def test_a_stream_that_contradicts_its_first_rows_stops(files, tiny_blocks, late, message):
    assert message in files.error("soil;water;day\n" + "sand;1.500;01/02/2024\n" * 50 + late, TRAINING)


def test_case_is_kept_where_it_had_meaning(files):
    assert files.like("g,y\nAA,p\naa,q\nAA,p\n", "g\naa\nAa\n")["g"] == ["aa", None]


def test_labels_match_in_the_single_quotes_of_wekas_csv(files):
    assert files.like("a,y\nx z,p\nx z,q\n", "a\n'x z'\n")["a"] == ["x z"]


def test_rows_without_a_header_match_by_position(files):
    assert files.like(TRAINING, "clay,2,\n", header=False)["water"] == [2]


def test_training_options_also_serve_a_test_file_with_other_columns(files):
    columns = files.like(TRAINING, "water,day,soil\n2,,clay\n", ignore=("1",), class_column="4")

    assert (columns["soil"], columns["water"]) == ([None], [2])


def test_schema_survives_json_and_refuses_any_other_value(files):
    schema = files.table(TRAINING).schema
    assert Schema.from_json(schema.to_json()) == schema

    for junk in 7, [7], {"a": []}, [["x"]], ["x", "x"], "\ud800":
        for at, entry in enumerate(schema.to_json()["attributes"]):
            for key in *entry, "other":
                document = schema.to_json()
                document["attributes"][at][key] = junk
                with pytest.raises(DtreeError):
                    Schema.from_json(document)
        for key in "class", "weight", "attributes":
            with pytest.raises(DtreeError):
                Schema.from_json(schema.to_json() | {key: junk})


@pytest.mark.parametrize(
    ("day", "remedy"),
    [
        ("45600", "format the column as dates there and save it again."),
        ("45600.25", "format the column as dates there and save it again."),
        ("soon", "Correct it, or add --na soon if it marks a missing value."),
    ],
)
def test_cell_that_is_no_date_gets_the_remedy_for_its_cause(files, day, remedy):
    assert files.error(f"soil,water,day\nsand,1,{day}\n", TRAINING).endswith(remedy)


@pytest.mark.parametrize(("cell", "value"), [("1,200K", 1200), ("1,5K", 1500), ("１，２００", 1.2)])
def test_a_decimal_comma_holds_in_amounts_and_full_width_digits(files, cell, value):
    assert files.like("x;y\n1,5;a\n2,25;b\n", f"x;y\n{cell};a\n")["x"] == [value]
