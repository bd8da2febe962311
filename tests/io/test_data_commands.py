import csv
import io
import json
import os
import subprocess

import arff
import openpyxl
import pytest

ROWS = "outlook,humidity,windy\nsunny,070,FALSE\n,,\n\nsunny,90.50,TRUE\n"


@pytest.fixture
def model(dtree, datasets):
    dtree("train", datasets / "weather.arff", "-o", "model.json")
    return "model.json"


def test_predict_answers_every_row_even_one_of_bare_separators(dtree, model):
    assert dtree("predict", model, input=ROWS).stdout == "prediction\nyes\nyes\nno\n"
    assert dtree("predict", model, input=ROWS.split()[0]).stdout == "prediction\n"


def test_append_keeps_cells_as_typed(dtree, model):
    lines = dtree("predict", model, "--append", "--proba", input=ROWS).stdout.split()

    assert lines[:2] == ["outlook,humidity,windy,prediction,p_yes,p_no", "sunny,070,FALSE,yes,1,0"]
    assert float(lines[2].split(",")[4]) == pytest.approx(9 / 14)
    assert lines[3] == "sunny,90.50,TRUE,no,0,1"


def test_other_programs_read_each_format(dtree, model):
    def last_row(form, parse):
        return parse(dtree("predict", model, "--append", "--proba", "--format", form, input=ROWS).stdout)[-1]

    row = ["sunny", 90.5, "TRUE", "no", 0, 1]
    assert last_row("arff", lambda text: arff.loads(text)["data"]) == row
    assert list(last_row("jsonl", lambda text: list(map(json.loads, text.splitlines()))).values()) == row
    assert last_row("tsv", str.splitlines) == "sunny\t90.50\tTRUE\tno\t0\t1"
    assert last_row("table", str.splitlines).split() == ["sunny", "90.50", "TRUE", "no", "0.000", "1.000"]


def test_predictions_in_a_workbook_keep_text_as_text_and_numbers_as_numbers(dtree, model):
    rows = "id,fee,outlook,humidity,windy,note\n007,1.50,sunny,90.50,TRUE,=1+1\n8,-2,rainy,,FALSE,好\n"

    dtree("predict", model, "--append", "--proba", "-o", "p.xlsx", input=rows)

    sheet = openpyxl.load_workbook("p.xlsx").active
    assert list(sheet.values) == [
        ("id", "fee", "outlook", "humidity", "windy", "note", "prediction", "p_yes", "p_no"),
        ("007", 1.5, "sunny", 90.5, "TRUE", "=1+1", "no", 0, 1),
        ("8", -2, "rainy", None, "FALSE", "好", "yes", 1, 0),
    ]
    assert sheet["F2"].data_type == "s"


def test_eval_writes_every_repeat_to_a_workbook(dtree, datasets):
    for name in "p.xlsx", "p.csv":
        dtree("eval", datasets / "weather.arff", "-x", 2, "--repeats", 2, "--predictions", name)

    assert dtree("convert", "p.xlsx", "-").stdout == dtree("convert", "p.csv", "-").stdout


def test_more_predictions_than_a_sheet_holds_are_refused(dtree, model):
    rows = "outlook,humidity,windy\n" + "sunny,1,TRUE\n" * 2**20

    assert "Write CSV instead" in dtree("predict", model, "-o", "p.xlsx", input=rows, code=1).stderr
    assert os.listdir() == [model]


def test_sparse_rows_are_appended_in_full(dtree, model):
    header = (
        "@relation r\n@attribute outlook {sunny}\n@attribute humidity real\n@attribute windy {TRUE}\n@data\n"
    )

    assert dtree("predict", model, "--append", input=header + "{}\n{1 ?}").stdout.split()[1:] == [
        "sunny,0,TRUE,yes",
        "sunny,,TRUE,no",
    ]


def test_formulas_stay_text_and_labels_stay_untouched(dtree, tmp_path):
    formulas, labels = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x"], ["+", "-1", "<=50K", "-"]
    (tmp_path / "in.csv").write_text("x,y\n" + "".join(f"1,{text}\n" for text in formulas + labels))

    def written(*options):
        return [row[1] for row in csv.reader(io.StringIO(dtree("convert", "in.csv", "-", *options).stdout))][
            1:
        ]

    dtree("convert", "in.csv", "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]
    assert written() == ["'" + text for text in formulas] + labels
    assert written("--raw") == formulas + labels
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in formulas + labels]


def test_escape_codes_stay_text_on_a_terminal(model, posix):
    ours, theirs = os.openpty()
    rows = b"outlook,humidity,windy,note\nsunny,70,TRUE,a\x1b[2Jb\n"

    subprocess.run(["dtree", "predict", model, "--append"], input=rows, stdout=theirs, check=True)
    os.close(theirs)
    shown = os.read(ours, 1000)
    os.close(ours)

    assert b"a\\x1b[2Jb" in shown


def test_a_row_is_answered_before_the_next_is_sent(model):
    with subprocess.Popen(
        ["dtree", "predict", model], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:

        def send(text):
            process.stdin.write(text)
            process.stdin.flush()
            return process.stdout.readline()

        assert send(b"outlook,humidity,windy\nsunny,70,TRUE\n") == b"prediction\n"
        assert process.stdout.readline() == b"yes\n"
        assert send(b'"sunny",90,TRUE\r\nsunny,') == b"no\n"
        assert send(b"70,TRUE\n") == b"yes\n"


def test_commands_chain_through_pipes_and_head_is_silent(shell):
    shell("dtree datasets weather.numeric.csv > w.csv")
    shell("(cat w.csv; yes sunny,1,1,TRUE,no | head -200000) > big.csv")

    done = shell("gzip < w.csv | dtree train - -o - | dtree predict - big.csv --append | head -2")

    assert (done.stdout.split()[1], done.stderr) == ("sunny,85,85,FALSE,no,no", "")


def test_an_endless_line_is_refused(shell):
    assert "limit of 16 MB" in shell("yes | tr -d '\\n' | dtree train -").stderr


def test_output_never_replaces_the_input_or_a_good_file_after_a_failure(model, shell, tmp_path, posix):
    (tmp_path / "rows.csv").write_text(ROWS)
    (tmp_path / "link.csv").symlink_to("rows.csv")

    for line in f"predict {model} rows.csv -o link.csv", f"predict {model} -o rows.csv < rows.csv":
        assert "overwrite" in shell(f"dtree {line}").stderr
    assert shell(f"dtree predict {model} -o rows.csv", input=ROWS + "sunny,9O,TRUE\n").returncode == 1
    assert (tmp_path / "rows.csv").read_text() == ROWS


def test_convert_carries_weights_both_ways(dtree):
    text = "@relation r\n\n@attribute x numeric\n@attribute y {a,b}\n\n@data\n1.5,a,{2}\n?,b,{1}\n"

    plain = dtree("convert", "-", "-", input=text).stdout
    back = dtree("convert", "-", "-", "--weight", "weight", "--format", "arff", input=plain).stdout

    assert plain == "x,weight,y\n1.5,2,a\n,1,b\n"
    assert back.lower().replace(", ", ",") == text.replace("@relation r", "@relation data")


def test_converted_identifier_is_kept_but_still_not_tested(dtree):
    text = dtree("convert", "-", "-", "--format", "arff", input="id,x,y\n1,5,a\n2,5,a\n3,6,b\n").stdout

    assert "@ATTRIBUTE id STRING" in text
    assert text.endswith("3,6,b\n")


def test_describe_reports_types_ranges_and_balance(dtree, datasets):
    report = json.loads(dtree("describe", datasets / "iris.arff", "--format", "json").stdout)
    first, last = report["attributes"][0], report["attributes"][-1]

    assert (report["rows"], report["total_weight"], report["class"]) == (150, 150, "class")
    assert (first["min"], first["max"], round(first["mean"], 2)) == (
        4.3,
        7.9,
        5.84,
    )  # as the file's header says
    assert last["counts"] == [50, 50, 50]


def test_describe_counts_the_distinct_texts_of_an_identifier(dtree):
    rows = "".join(f"P{min(row, 590)},1,a\n" for row in range(600)) + "?,1,a\n"

    first = json.loads(dtree("describe", "-", "--format", "json", input="k,x,y\n" + rows).stdout)[
        "attributes"
    ][0]

    assert (first["type"], first["distinct"], first["missing"]) == ("string", 591, 1)


def test_describe_explains_a_file_that_train_would_refuse(dtree):
    done = dtree("describe", "-", input="x,y\na,1.5\na,2.5\n")

    assert "1.5 to 2.5, mean 2" in done.stdout
    assert "--type y=nominal" in done.stderr


def test_every_listed_sample_prints_and_trains(dtree):
    for line in dtree("datasets").stdout.splitlines():
        assert "depth" in dtree("train", "-", input=dtree("datasets", line.split()[0]).stdout_bytes).stdout
    assert "Did you mean 'iris'?" in dtree("datasets", "irsi", code=1).stderr


def test_shell_completion_offers_samples(shell):
    done = shell("_DTREE_COMPLETE=bash_complete COMP_WORDS='dtree datasets ir' COMP_CWORD=2 dtree")

    assert "plain,iris" in done.stdout.split()


def test_parquet_is_trained_on_and_predicted_to(dtree, datasets, tmp_path):
    data, model, out = (tmp_path / name for name in ("w.parquet", "w.json", "out.parquet"))
    dtree("convert", datasets / "weather.arff", data)

    dtree("train", data, "-o", model)
    dtree("train", datasets / "weather.arff", "-o", "arff.json")
    assert dtree("show", model).stdout == dtree("show", "arff.json").stdout
    dtree("predict", model, data, "--append", "--proba", "-o", out)
    assert dtree("convert", out, "-").stdout == dtree("predict", model, data, "--append", "--proba").stdout
