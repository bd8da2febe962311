import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from rich.cells import cell_len
from scipy.stats import entropy
from sklearn.metrics import precision_recall_curve, roc_curve
from support.drawing import HOSTILE, require

from dtcli.evaluate.curves import thresholds
from dtcli.evaluate.regions import learnt_regions
from dtcli.io.options import ReadOptions
from dtcli.io.read import read_table
from dtcli.learn.registry import learner_for
from dtcli.ranking.measures import RankingMetrics

KINDS = ["learning", "complexity", "roc", "boundary"]


@pytest.fixture
def numbers(dtree):
    def run(*args):
        return list(csv.DictReader(io.StringIO(dtree("plot", *args, "--format", "csv").stdout)))

    return run


def column(rows, name):
    return [float(row[name]) for row in rows]


def evaluation(dtree, *args):
    return json.loads(dtree("eval", *args, "--format", "json").stdout)


def test_the_learning_curve_ends_at_what_eval_reports(dtree, numbers, datasets):
    rows = numbers("learning", datasets / "vote.arff", "--folds", 5)

    assert column(rows, "rows")[::10] == [18, 348]
    accuracy = evaluation(dtree, datasets / "vote.arff", "--folds", 5)["accuracy"]
    assert column(rows, "held_out_error")[-1] == pytest.approx(1 - accuracy)


def test_a_numeric_class_is_measured_by_root_mean_squared_error(dtree, numbers, datasets):
    options = datasets / "iris.arff", "--algorithm", "cart", "--class", 1, "--alpha", 0.01
    expected = pytest.approx(evaluation(dtree, *options)["rmse"])

    for kind in "learning", "complexity":
        assert column(numbers(kind, *options), "held_out_rmse")[-1] == expected
    assert "needs class labels" in dtree("plot", "roc", *options, code=1).stderr


def test_sizes_too_small_to_hold_rows_out_are_left_off_the_curve(numbers, datasets):
    assert min(column(numbers("learning", datasets / "weather.arff", "-R"), "rows")) >= 3


def test_complexity_runs_from_the_baseline_to_the_unpruned_tree(dtree, numbers, datasets):
    data = datasets / "credit-g.arff"

    *subtrees, pruned = numbers("complexity", data)

    training = column(subtrees, "training_error")
    assert training == sorted(training, reverse=True)
    assert (subtrees[0]["leaves"], training[0]) == ("1", pytest.approx(0.3))
    for row, options in (subtrees[-1], ["-U", "-O"]), (pruned, []):
        report = evaluation(dtree, data, *options)
        assert float(row["leaves"]) == pytest.approx(report["leaves"])
        assert float(row["held_out_error"]) == pytest.approx(1 - report["accuracy"])


def test_thresholds_match_scikit_learn():
    random = np.random.default_rng(1)
    scores, weights = random.random(200).round(1), random.random(200)
    positive = random.random(200) < scores

    curve = thresholds(RankingMetrics.of(scores, positive, weights))

    alarms, recall, _ = roc_curve(positive, scores, sample_weight=weights, drop_intermediate=False)
    precision = precision_recall_curve(positive, scores, sample_weight=weights)[0]
    assert curve.false_positive_rate == pytest.approx(alarms)
    assert curve.recall == pytest.approx(recall)
    assert curve.precision[1:] == pytest.approx(precision[-2::-1])


@pytest.mark.parametrize("options", [[], ["--model", "model.json"]])
def test_the_area_under_the_roc_curve_is_the_one_that_eval_reports(dtree, numbers, datasets, options):
    data = datasets / "vote.arff"
    dtree("train", data, "-o", "model.json")

    rows = numbers("roc", data, "--positive", "republican", *options)

    area = np.trapezoid(column(rows, "recall"), column(rows, "false_positive_rate"))
    assert area == pytest.approx(evaluation(dtree, data, *options)["per_class"][1]["roc_area"])


def test_impurities_are_the_textbook_ones(numbers):
    rows = numbers("impurity")

    p = np.array(column(rows, "p"))
    assert column(rows, "entropy") == pytest.approx(entropy([p, 1 - p], base=2))
    assert column(rows, "gini") == pytest.approx(2 * p * (1 - p))
    assert column(rows, "error") == pytest.approx(np.minimum(p, 1 - p))


@pytest.mark.parametrize("pair", ["sepalwidth,sepallength", "petallength,sepalwidth"])
def test_regions_are_the_answers_of_the_tree_of_those_two_attributes(dtree, datasets, tmp_path, pair):
    others = {"sepallength", "sepalwidth", "petallength", "petalwidth"} - set(pair.split(","))
    dtree("train", datasets / "iris.arff", "--ignore", ",".join(others), "-o", "model.json")

    dtree(
        "plot",
        "boundary",
        datasets / "iris.arff",
        "--attributes",
        pair,
        "--prefer",
        "petalwidth",
        "-o",
        "grid.csv",
    )

    header, *cells = (tmp_path / "grid.csv").read_text().split()
    assert header == f"{pair},class"
    assert dtree("predict", "model.json", "grid.csv").stdout.split()[1:] == [c.split(",")[2] for c in cells]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("charset", ["utf-8", "ascii"])
def test_terminal_plots_fit_the_screen_with_chinese_names(dtree, datasets, kind, charset):
    lines = dtree("plot", kind, datasets / "watermelon.csv", charset=charset).stdout.splitlines()

    assert max(map(cell_len, lines)) <= 80
    assert {cell_len(line) for line in lines if line.endswith(("│", "|"))} == {80}
    assert "\\u25" not in "".join(lines)


@pytest.mark.parametrize("kind", KINDS)
def test_constant_columns_and_a_tree_of_one_leaf_are_drawn(dtree, tmp_path, kind):
    (tmp_path / "flat.csv").write_text("day,size,class\n" + "2024-01-01,0,a\n" * 12 + "2024-01-01,0,b\n")

    dtree("plot", kind, "flat.csv", "-o", "flat.png")

    assert (tmp_path / "flat.png").read_bytes().startswith(b"\x89PNG")
    assert "┌" in dtree("plot", kind, "flat.csv").stdout


def test_hostile_names_stay_text_and_the_same_plot_gives_the_same_bytes(dtree, tmp_path):
    with (tmp_path / "data.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [[at, name, name] for at, name in enumerate(HOSTILE[1:])] * 3
        csv.writer(file).writerows([["=1+1", "$a^$", "class"], *rows])
    plot = "plot", "boundary", "data.csv"

    picture = dtree(*plot, "--format", "svg").stdout

    texts = {element.text for element in ElementTree.fromstring(picture).iter()}
    assert {"$a^$", *HOSTILE[1:5], "_清晰\\uffff"} <= texts
    assert picture == dtree(*plot, "--format", "svg").stdout
    assert "\x1b" not in dtree(*plot).stdout
    assert dtree(*plot, "--format", "csv").stdout.startswith("'=1+1,")


def test_a_png_finds_a_font_for_chinese(dtree, datasets):
    fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])
    require(fonts, "a Chinese font")

    assert dtree("plot", "boundary", datasets / "watermelon.csv", "-o", "melon.png").stderr == ""


def test_a_png_without_such_a_font_says_what_to_do(dtree, datasets, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)

    assert "install a font" in dtree("plot", "roc", datasets / "watermelon.csv", "-o", "melon.png").stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("roc", 2, "Missing argument 'DATA'"),
        ("impurity iris.csv", 2, "DATA would do nothing"),
        ("boundary iris.csv --folds 3", 2, "--folds (-x) would do nothing"),
        ("boundary iris.csv --attributes petalwidth", 2, "two different names"),
        ("boundary iris.csv --attributes petalwidth,petalength", 1, "petallength"),
        ("roc iris.csv --positive setosa", 1, "Iris-setosa"),
        ("roc iris.csv -o roc.jpg", 2, ".png, .pdf, .svg"),
        ("roc iris.csv --format png", 2, "needs a file"),
        ("roc iris.csv -o iris.csv", 1, "overwrite the input"),
    ],
)
def test_mistakes_are_named(dtree, datasets, arguments, code, message):
    dtree("convert", datasets / "iris.arff", "iris.csv")

    assert message in dtree("plot", *arguments.split(), code=code).stderr


def test_only_pictures_load_matplotlib(shell):
    imports = shell("export PYTHONPROFILEIMPORTTIME=1; dtree --help; dtree plot impurity --format csv").stderr

    assert "dtcli.render.charts.curves" in imports
    assert "matplotlib" not in imports and "plotext" not in imports


def test_a_plot_names_its_data_options_and_seed(dtree, datasets):
    for form in "text", "svg":
        drawn = dtree("plot", "roc", datasets / "vote.arff", "-M", 5, "--seed", 7, "--format", form).stdout

        assert all(it in " ".join(drawn.split()) for it in ("vote.arff", "--min-leaf", "Seed:", "chance"))


def test_a_boundary_has_a_border_for_each_test(datasets):
    table = read_table(datasets / "iris.arff", ReadOptions())

    found = learnt_regions(table, learner_for())

    assert (found.x.thresholds, found.y.thresholds) == ([4.9], [0.6, 1.7, 1.5])
    assert found.borders[0] == pytest.approx(np.array([[4.9, 0.6], [4.9, 1.7]]), abs=0.01)
    assert found.borders[3] == pytest.approx(np.array([[4.9, 1.5], [7.13, 1.5]]), abs=0.02)


def test_a_saved_models_boundary_holds_its_other_attributes_still(dtree, numbers, datasets):
    data = datasets / "iris.arff"
    dtree("train", data, "-o", "model.json")

    drawn = dtree(
        "plot", "boundary", data, "--model", "model.json", "--attributes", "sepalwidth,petalwidth"
    ).stdout

    assert numbers("boundary", data, "--model", "model.json") == numbers("boundary", data)
    assert "petallength: 4.3" in " ".join(drawn.split())
    assert "Thresholds of petalwidth: 0.6, 1.7\n" in drawn
