"""The option table, and the two interfaces that are made from it."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.api import arguments
from dtcli.api.results import json_lines
from dtcli.api.wording import as_keywords
from dtcli.io.options import ReadOptions
from dtcli.learn import registry
from dtcli.learn.tree.learner import GreedyTree
from dtcli.options.lists import names_in
from dtcli.options.table import option
from dtcli.options.values import Choice, Number, Switch, Whole

SAMPLES = {
    "prefer": ("windy", "humidity"),
    "attribute_costs": (("outlook", 3),),
    "class_weights": (("no", 2.5),),
    "costs": (("no:yes", 4),),
    "cost_matrix": ((0, 1), (5, 0)),
    "outline": "windy = TRUE: no\nwindy = FALSE: ...\n",
    "root": "windy",
    "time_limit": 600,
    "metric": "log-loss",
    "monotone": (("humidity", "-"),),
}
OWNERS = {"min_bucket": {"algorithm": "oner"}, "monotone": {"algorithm": "compact"}, "metric": {"tune": True}}
OWNERS |= {"lean": {"boost": 2}, "learning_rate": {"gradient_boost": 2}}
OWNERS |= {"time_limit": {"algorithm": "optimal"}}
OPTIONS = registry.all_options()


def values_to_try(it):
    """Other than the default; for a number, one in range and one out of it."""
    if isinstance(it.type, Switch):
        return [not it.default]
    if isinstance(it.type, Choice):
        return [choice for choice in it.type.choices if choice != it.default]
    if isinstance(it.type, Number):
        return [SAMPLES.get(it.name, 3 if isinstance(it.type, Whole) else 0.3), -(2**70)]
    return [SAMPLES[it.name]]


@pytest.mark.parametrize("name", OPTIONS)
def test_flags_and_keywords_give_the_same_model_or_refusal(dtree, datasets, tmp_path, name):
    data, contexts = datasets / "weather.arff", [OWNERS.get(name, {})]
    if OPTIONS[name].needs:
        contexts += [{"prune": it} for it in ("none", "ccp", "entropy", "penalty")]
        contexts += [{"attribute_costs": SAMPLES["attribute_costs"]}, {"rules": True, "criterion": "gain"}]
        contexts += [{"midpoints": True}, {"bound": "normal"}]
    learnt = 0
    for keywords in (it | {name: value} for it in contexts for value in values_to_try(OPTIONS[name])):
        words = [word for key, value in keywords.items() for word in OPTIONS[key].words(value)]
        try:
            dtcli.train(data, **keywords).save("python.json")
        except dtcli.SettingsError as refusal:
            assert "--" not in str(refusal)
            assert str(refusal) in as_keywords(dtree("train", data, *words, code=2).stderr)
        else:
            assert dtree("train", data, "-o", "-", *words).stdout == (tmp_path / "python.json").read_text()
            learnt += 1
    assert learnt


@pytest.fixture
def rows():
    return pd.DataFrame({"x": [1.5, 2.5, 7.5, 8.5] * 5, "y": [1, 1, 0, 0] * 5})


@pytest.mark.parametrize("name", [*OPTIONS, "types", "header", "skip", "na", "jobs", "folds", "repeats"])
def test_a_value_of_the_wrong_type_is_refused_by_name(rows, name):
    with pytest.raises(dtcli.SettingsError, match=f"^{name} must be"):
        dtcli.cross_validate(rows, **{name: object()})


@pytest.mark.parametrize(
    "wrong", [{"laplace": 1}, {"rules": "no"}, {"max_depth": "3"}, {"bag": 2.5}, {"bag": True}, {"folds": 0}]
)
def test_a_value_is_not_guessed_at(rows, wrong):
    with pytest.raises(dtcli.SettingsError, match="must be"):
        dtcli.cross_validate(rows, **wrong)


def test_numpys_scalars_and_a_models_own_settings_are_taken(rows):
    model = dtcli.train(
        rows, algorithm="id3", max_depth=np.int64(3), min_leaf=np.float32(2), laplace=np.True_
    )
    assert dtcli.train(rows, **json.loads(json.dumps(model.settings))).settings == model.settings


def test_compare_takes_a_numeric_class_and_shares_options_where_they_have_a_use(rows):
    named = {"grown": {"prune": "none"}, "pruned": {}}
    table = dtcli.compare(rows.assign(y=rows["x"] * 1.1), named, folds=2, repeats=1, jobs=1, alpha=100)
    assert table["leaves"].tolist() == [4, 1]


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("Try --min-leaf 2, or --prune none.", "Try min_leaf=2, or prune='none'."),
        ("Use --prune none --no-collapse.", "Use prune='none', collapse=False."),
        ("--validation is for rep", "validation is for rep"),
        ("--confidence (-C) is for ebp", "confidence is for ebp"),
        ("It can't: add --no-header if it's data", "It can't: add header=False if it's data"),
        ("(--type 'a b=nominal' keeps it)", "(types={'a b': 'nominal'} keeps it)"),
        ("(--na '' keeps them)", "(na=[''] keeps them)"),
        ("Add --decimal , if so (--class picks another).", "Add decimal=',' if so (target picks another)."),
        ("Use --format rules, which prints it whole.", "Use form='rules', which prints it whole."),
        ("Use --depth 9, or save it with -o for dtree show.", "Use depth=9, or print model.export()."),
        ("For accuracy on new ones, use dtree eval.", "For accuracy on new ones, use dtcli.cross_validate."),
        ("No column is 'dtree eval'.", "No column is 'dtree eval'."),
        ("No column is '--rules' in a/--rules", "No column is '--rules' in a/--rules"),
    ],
)
def test_python_is_told_of_keywords(flags, keywords):
    assert as_keywords(flags) == keywords


def test_notes_name_keywords_too(tmp_path, caplog):
    (tmp_path / "d.csv").write_text("a,y\nYes,p\nYes,p\nyes,p\nNo,q\nNo,q\n")
    dtcli.train(tmp_path / "d.csv")
    assert "keep_case=True" in caplog.text


@pytest.mark.parametrize("labels", [[10, 9], [True, False], [1.5, 0.5], ["b", "a"], ["2", "1"]])
@pytest.mark.parametrize("dtype", [None, "category"])
@pytest.mark.parametrize("options", [{}, {"bag": 3}, {"rules": True}])
def test_labels_are_sorted_and_keep_their_type(rows, tmp_path, labels, dtype, options):
    rows["y"] = pd.Series([labels[0], labels[0], labels[1], labels[1]] * 5, dtype=dtype)
    model = dtcli.train(rows, types={"y": "nominal"}, **options)
    model.save(tmp_path / "m.json")
    for it in model, dtcli.load(tmp_path / "m.json"):
        assert repr(list(it.predict_proba(rows))) == repr(sorted(labels))
        assert repr(it.predict(rows).tolist()) == repr(rows["y"].tolist())
        assert it.predict_proba(rows).idxmax(axis=1).tolist() == rows["y"].tolist()


@pytest.mark.parametrize(
    "line",
    [
        "--cost no:yes=5,yes:no=2",
        "--class-weight no=3",
        "--cost-matrix 0,1;5,0",
        "--attribute-cost outlook=9,windy=2",
        "--type windy=string,humidity=nominal",
        "--ignore outlook,windy",
        "--ordinal outlook=sunny,rainy,overcast",
        "--prefer windy,humidity",
    ],
)
def test_full_width_punctuation_means_the_same(dtree, datasets, line):
    wide = line.translate(str.maketrans(",=:;", "，＝：；"))
    plain, *others = (
        dtree("train", datasets / "weather.arff", *it.split()).stdout.partition("\nData: ")[0]
        for it in (line, wide, wide.replace("，", "、"))
    )
    assert others == [plain, plain]


def test_a_name_may_hold_full_width_punctuation():
    assert names_in("高，宽、 色；x", {"高，宽", "色"}) == ["高，宽", "色", "x"]
    assert ReadOptions.options()["types"].parse("a＝b，c＝date") == (("a＝b，c", "date"),)


def test_a_learner_registered_at_run_time_brings_its_flags(dtree, datasets):
    class Toy(GreedyTree):
        algorithms = ("toy",)
        step_size: float = option(0.1, Number(0, 1), "Toy", "How far.")

    assert "--step-size" not in dtree("train", "--help-all").stdout
    registry.register(Toy)
    try:
        assert "--step-size" in dtree("train", "--help-all").stdout
        assert (
            "--step-size must be" in dtree("train", datasets / "iris.arff", "--step-size", 2, code=2).stderr
        )
    finally:
        registry.learners().remove(Toy)


def flags(keywords, own):
    known = OPTIONS | {it.name: it for it in own}
    return [word for name, value in keywords.items() for word in known[name].words(value)]


def without_times(figures):
    """As JSON has them."""
    text = "".join(json_lines(figures))
    return json.loads(
        text, object_hook=lambda it: {k: v for k, v in it.items() if k not in ("seconds", "command")}
    )


CALLS = {
    "eval": (dtcli.evaluation, arguments.EVALUATE),
    "compare": (dtcli.comparison, arguments.COMPARE),
    "tune": (lambda data, **keywords: dtcli.tune(data, **keywords)[1], arguments.TUNE),
    "prune": (lambda data, **keywords: dtcli.prune("full.json", data, **keywords), arguments.PRUNE),
    "explain": (dtcli.explain, arguments.EXPLAIN),
}


@pytest.mark.parametrize(
    ("command", "keywords", "refused"),
    [
        ("eval", {}, False),
        ("eval", {"folds": 3, "repeats": 2, "seed": 7}, False),
        ("eval", {"split": 66, "algorithm": "cart", "prune": "none"}, False),
        ("eval", {"leave_one_out": True}, False),
        ("eval", {"bias_variance": True, "folds": 2}, False),
        ("eval", {"model": "full.json"}, False),
        ("eval", {"test": "d.arff", "bag": 2}, False),
        ("eval", {"folds": 1}, True),
        ("eval", {"split": 100}, True),
        ("eval", {"split": 50, "folds": 3}, True),
        ("eval", {"repeats": 2, "test": "d.arff"}, True),
        ("eval", {"model": "full.json", "min_leaf": 3}, True),
        ("eval", {"tune": True, "validation": "d.arff"}, True),
        ("eval", {"memory": "1G", "bias_variance": True}, True),
        ("compare", {"folds": 2, "repeats": 2, "seed": 3}, False),
        ("compare", {"folds": 2, "repeats": 1, "pruning": True}, False),
        ("compare", {"algorithm": "id3"}, True),
        ("compare", {"repeats": 0}, True),
        ("tune", {"folds": 2, "max_depth": 2}, False),
        ("tune", {"forest": 3}, True),
        ("prune", {"confidence": 0.1, "trace": True}, False),
        ("prune", {"path": True}, False),
        ("prune", {"method": "rep"}, False),
        ("prune", {"method": "pep", "path": True}, True),
        ("prune", {"alpha": 0.1}, True),
        ("explain", {"at": ("outlook=sunny",), "below": True, "algorithm": "id3"}, False),
        ("explain", {"rules": True}, True),
    ],
)
def test_commands_and_calls_give_the_same_figures_or_refusal(dtree, datasets, command, keywords, refused):
    shutil.copy(datasets / "weather.arff", "d.arff")
    dtcli.train("d.arff", prune="none").save("full.json")
    call, own = CALLS[command]
    files = ["full.json", "d.arff"] if command == "prune" else ["d.arff"]
    printed = dtree(command, *files, *flags(keywords, own), "--format", "json", code=2 if refused else 0)
    if refused:
        with pytest.raises(dtcli.SettingsError) as refusal:
            call("d.arff", **keywords)
        assert "--" not in str(refusal.value)
        assert str(refusal.value) in as_keywords(printed.stderr)
    else:
        result = call("d.arff", **keywords)
        assert without_times(result.to_json()) == without_times(json.loads(printed.stdout))
        assert not re.search(r"--[a-z]", repr(result))
