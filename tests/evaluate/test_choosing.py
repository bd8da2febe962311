import csv
import json
import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from support.tables import from_arrays, random_table

from dtcli import shell
from dtcli.data import sampling
from dtcli.evaluate.answers import Answers, Predictions
from dtcli.evaluate.choosing.tuning import tune
from dtcli.evaluate.metrics.significance import corrected_t_test
from dtcli.evaluate.validation import run_fold
from dtcli.learn.metrics import ACCURACY
from dtcli.learn.registry import learner_for
from dtcli.learn.training import TrainingData
from dtcli.learn.tree.learner import PRESETS
from dtcli.learn.tuning.findings import Findings, Tried
from dtcli.learn.tuning.search import search, suitable_candidates, try_on_fold

WIDTH = "--class", "petalwidth"

TUNER = learner_for(tune=True)


@pytest.fixture
def report(dtree, datasets):
    def run(command, name, *options):
        return json.loads(dtree(command, datasets / name, *options, "--format", "json").stdout)

    return run


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize(("folds", "repeats"), [(2, 1), (3, 1), (2, 2), (5, 3), (10, 10), (10, 100)])
def test_the_t_test_is_the_paired_one_with_its_variance_widened(folds, repeats):
    first, second = np.random.default_rng(folds).normal([[0.8], [0.83]], 0.04, (2, folds * repeats))
    t = stats.ttest_rel(second, first).statistic / np.sqrt(1 + folds * repeats / (folds - 1))

    test = corrected_t_test(first, second, folds)

    assert (test.t, test.p) == pytest.approx((t, 2 * stats.t.sf(abs(t), folds * repeats - 1)))


def test_differences_that_never_vary_are_certain():
    assert corrected_t_test([0.5, 0.75], [0.5, 0.75], 2).p == 1
    assert corrected_t_test([0.5, 0.75, 0.25], [0.75, 1, 0.5], 3).p == pytest.approx(0)


def test_compare_agrees_with_eval_on_every_fold(report):
    shared = "--repeats", 3, "--folds", 5, "--seed", 4
    (file,) = report("compare", "vote.arff", "--with", "", "--with", "--max-depth 0", *shared)["files"]
    alone = [report("eval", "vote.arff", *options, *shared) for options in ([], ["--max-depth", 0])]
    first, second = ([fold["accuracy"] for fold in it["folds"]] for it in alone)

    assert [it["folds"] for it in file["results"]] == [first, second]
    assert [it["accuracy"] for it in file["results"]] == [alone[0]["accuracy"], file["baseline"]]
    assert file["results"][1]["t"] == pytest.approx(
        stats.ttest_rel(second, first).statistic / (1 + 15 / 4) ** 0.5
    )
    assert [it["verdict"] for it in file["results"]] == [None, "worse"]


def test_compare_lines_up_the_presets_or_the_pruning_methods(report):
    def names(*options):
        return [
            it["name"] for it in report("compare", "iris.arff", "--repeats", 1, "-x", 2, *options)["summary"]
        ]

    assert names() == list(PRESETS)
    assert names("--pruning") == ["none", "ebp", "rep", "pep", "ccp", "mdl", "entropy", "penalty"]
    assert names("--pruning", *WIDTH) == ["none", "ccp", "rep"]


def test_settings_with_the_same_costs_are_judged_by_cost(report):
    rivals = "--with", "--max-depth 0", "--with", ""
    found = report("compare", "vote.arff", "--cost", "democrat:republican=3", "--repeats", 1, *rivals)
    stump, tree = found["files"][0]["results"]

    assert tree["difference"] == pytest.approx(tree["cost"] - stump["cost"], abs=0.002)
    assert tree["verdict"] == "better"


def test_a_shared_option_goes_to_the_settings_that_can_use_it(report):
    c45, id3, *_ = report("compare", "labor.arff", "-C", 0.01, "--repeats", 1)["summary"]

    assert c45["leaves"] == report("eval", "labor.arff", "-C", 0.01)["leaves"]
    assert id3["leaves"] == report("eval", "labor.arff", "--algorithm", "id3")["leaves"]


def test_a_lower_error_is_better_in_regression(report):
    found = report(
        "compare",
        "iris.arff",
        *WIDTH,
        "--repeats",
        1,
        "--max-depth",
        0,
        "--with",
        "",
        "--with",
        "--max-depth 3",
    )
    stump, tree = found["files"][0]["results"]

    assert stump["rmse"] == pytest.approx(found["files"][0]["baseline"])
    assert tree["verdict"] == "better"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare --with '-C 7'", "With -C 7: --confidence must be"),
        ("compare --with --nothing", "No such option"),
        ("compare --with '--seed 2'", "outside --with"),
        ("compare --with -U --with -U", "twice"),
        ("""compare --with '--prefer "a'""", "No closing quotation"),
        ("compare --with -U --pruning", "Give one"),
        ("compare --algorithm id3", "put it in --with"),
        ("compare --penalty 2", "would change none"),
        ("eval --loo --repeats 2", "Give one"),
        ("eval --bias-variance --split 50", "Give one"),
        ("eval --bias-variance --repeats 1", "--repeats 2 or more"),
        ("eval --predictions a -o a", "both write"),
        ("tune --class petalwidth --laplace", "needs class labels"),
    ],
)
def test_options_that_make_no_sense_are_refused(dtree, datasets, line, words):
    assert words in dtree(*shlex.split(line), datasets / "iris.arff", code=2).stderr


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("credit-g.arff", "--cost bad:good=5 --ignore age,job --seed 3"),
        ("vote.arff", "-M 2 -O --no-average-gain --prefer crime,immigration"),
        ("labor.arff", "-R -N 4 --cost-matrix '0 1; 2.5 0'"),
        ("iris.arff", "--algorithm cart"),
        ("iris.arff", "--class petalwidth"),
        ("iris.arff", "--class petalwidth --algorithm cart --alpha 0.001"),
        ("weather.numeric.csv", "--type humidity=nominal --ordinal outlook=sunny,overcast,rainy --header -U"),
    ],
)
def test_the_printed_command_trains_the_tuned_model(dtree, report, name, options):
    command = report("tune", name, *shlex.split(options), "-x", 2, "-o", "tuned.json")["command"]

    dtree(*shell.split(command)[1:], "-o", "trained.json")

    assert Path("tuned.json").read_bytes() == Path("trained.json").read_bytes()


def test_tune_reports_chance_on_shuffled_labels():
    reported, flattered = [], []
    for seed in range(12):
        random = np.random.default_rng(seed)
        columns = [*random.normal(size=(4, 100)), *random.integers(0, 4, (6, 100))]
        tuning = tune(from_arrays(columns, random.permutation(100) % 2), TUNER)
        reported.append(tuning.evaluation.score.headline[1])
        flattered.append(1 - tuning.findings.best.loss)

    assert np.mean(reported) == pytest.approx(0.5, abs=0.03)
    assert np.mean(flattered) > np.mean(reported)


def test_the_search_is_blind_to_rows_outside_its_own():
    table = random_table(3, rows=120)
    fold = next(sampling.folds(table, 3, 1))
    before = search(TUNER, TrainingData(table), fold.train)
    table.target[fold.test] = 0

    assert search(TUNER, TrainingData(table), fold.train) == before


@pytest.mark.parametrize("seed", range(4))
def test_sharing_a_grown_tree_changes_no_result(seed):
    data = TrainingData(table := random_table(seed, rows=90))
    fold = next(sampling.folds(table, 3, 1, table.labelled()))
    settings = [*suitable_candidates(TUNER, table.schema, ACCURACY)]
    settings += [learner_for(prune="rep"), learner_for(prune="rep", prune_folds=4), learner_for(prune="mdl")]

    alone = [try_on_fold(data, [it], fold, ACCURACY, None, 0)[0] for it in settings]

    assert np.array_equal(try_on_fold(data, settings, fold, ACCURACY, None, 0), alone)


def test_the_smallest_tree_that_is_nearly_the_best_is_chosen():
    best, close, far = (
        Tried({}, None, loss, 0.02, leaves, True, 0.8) for loss, leaves in [(0.2, 30), (0.201, 12), (0.3, 2)]
    )

    assert Findings([best, far, close], ACCURACY, 0.02).chosen is close


def test_tune_and_eval_tune_are_one_procedure_on_any_number_of_threads(report):
    tuned = report("tune", "labor.arff", "-o", "a.json", "--jobs", 1)
    tested = report("eval", "labor.arff", "--tune", "--folds", 5, "-o", "b.json", "--jobs", 3)

    assert tuned["folds"] == tested["folds"]
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


def test_tune_without_a_report_saves_the_same_model_from_one_search(dtree, report, datasets, monkeypatch):
    report("tune", "labor.arff", "-o", "reported.json")
    searches = []
    monkeypatch.setattr("dtcli.learn.tuning.search.Findings", lambda *it: searches.append(1) or Findings(*it))

    dtree("tune", datasets / "labor.arff", "-o", "quiet.json", "--quiet")

    assert len(searches) == 1
    assert Path("quiet.json").read_bytes() == Path("reported.json").read_bytes()


def test_a_fold_is_a_task_that_can_be_sent_elsewhere():
    table = random_table(1)
    task, *arguments = pickle.loads(pickle.dumps((run_fold, TUNER, next(sampling.folds(table, 3, 1)))))

    assert pickle.loads(pickle.dumps(task(TrainingData(table), *arguments))).leaves >= 1


def test_repeats_are_runs_on_the_next_seeds_and_add_no_rows(report):
    repeated = report("eval", "vote.arff", "--repeats", 3)
    singles = [report("eval", "vote.arff", "--seed", seed) for seed in (1, 2, 3)]

    assert repeated["repeats"] == [it["accuracy"] for it in singles]
    assert repeated["confusion"] == pytest.approx(np.mean([it["confusion"] for it in singles], axis=0))
    assert repeated["rows"] == 435
    assert repeated["accuracy_interval"] == pytest.approx(singles[0]["accuracy_interval"], abs=0.005)


def test_leaving_one_out_always_fools_the_majority_of_even_classes(report):
    found = report("eval", "iris.arff", "--leave-one-out", "--max-depth", 0)

    assert (found["accuracy"], len(found["folds"])) == (0, 150)


@pytest.mark.parametrize("way", [["--repeats", 2], ["--split", 60], ["--loo"]])
def test_the_predictions_give_the_reported_accuracy(report, way):
    found = report("eval", "labor.arff", *way, "--predictions", "answers.csv")
    rows = rows_of("answers.csv")

    assert np.mean([row["actual"] == row["prediction"] for row in rows]) == pytest.approx(found["accuracy"])
    assert len({(row["repeat"], row["row"]) for row in rows}) == sum(it["rows"] for it in found["folds"])
    assert all(float(row["p_" + row["prediction"]]) >= 0.5 for row in rows)


def test_predictions_never_overwrite_the_data(dtree):
    Path("data.csv").write_text(text := "a,b\nx,y\nz,w\n")

    dtree("eval", "data.csv", "--loo", "--predictions", "data.csv", code=1)

    assert Path("data.csv").read_text() == text


def test_bias_and_variance_of_labels_follow_kohavi_and_wolpert():
    table = from_arrays([np.zeros(3)], np.array([0, 0, 1]))
    # Always right; right half the time; always wrong. The second has variance (1 - 1/4 - 1/4) / 2 × 4/3.
    runs = [
        [Answers(table.all_rows(), np.array([0, it, 0]), np.zeros((3, 2)), table.weights)]
        for it in (0, 1, 0, 1)
    ]

    parts = Predictions(table, runs).bias_and_variance()

    assert parts == pytest.approx({"error": 1 / 2, "variance": 1 / 9, "bias": 7 / 18})


def test_bias_and_variance_of_numbers_sum_to_the_squared_error(report):
    options = "--algorithm", "cart", "--prune", "none", "--bias-variance", "--repeats", 4
    found = report("eval", "iris.arff", *WIDTH, *options, "--predictions", "answers.csv")
    answers = np.reshape([float(row["prediction"]) for row in rows_of("answers.csv")], (4, 150))
    parts = found["bias_variance"]

    assert parts["variance"] == pytest.approx(answers.var(axis=0, ddof=1).mean())
    assert parts["bias"] + parts["variance"] == pytest.approx(found["rmse"] ** 2)
