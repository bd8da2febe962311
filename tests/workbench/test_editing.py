import pytest

import dtcli

INPUTS = ["age", "pay", "town", "size"]
LECTURE = """\
outlook = sunny
    humidity <= 75 -> yes
    humidity > 75 -> no
outlook = overcast -> yes
outlook = rainy
    windy = TRUE -> no
    windy = FALSE -> yes
"""


@pytest.fixture
def weather(dtree):
    dtree("datasets", "weather.numeric", "-o", "weather.arff")
    return "weather.arff"


def test_the_lecture_s_tree_is_built_from_a_bare_root_on_all_14_rows(weather):
    bench = dtcli.Workbench(weather, bare=True)
    assert bench.state()["training"]["confusion"] == [[9, 0], [5, 0]]

    bench.split(0, "outlook")
    bench.grow(bench.find(0))
    bench.finish(0)

    assert bench.outline() == LECTURE
    state = bench.state()
    assert state["held_out"] is None
    assert [(it["leaves"], round(14 * it["training"])) for it in state["curve"]["steps"]] == [
        (1, 5), (3, 4), (4, 2), (5, 0)
    ]  # fmt: skip


def test_regrouping_keeps_the_subtree_that_most_rows_had(weather):
    bench = dtcli.Workbench(weather)

    bench.regroup(0, [["sunny", "overcast"]])

    tests = [line.split()[0] for line in bench.outline().splitlines()]
    assert tests == ["outlook", "humidity", "humidity", "outlook", "windy", "windy"]


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        ("cut", [99], "no such node"),
        ("cut", ["0"], "no such node"),
        ("cut", [2], "is a leaf"),
        ("split", [0, "outlok"], "outlook"),
        ("split", [0, "play"], "is the class"),
        ("split", [0, "humidity", 500], "one branch"),
        ("split", [0, "humidity", float("nan")], "needs a number"),
        ("split", [0, "windy", 3], "no order"),
        ("split", [0, "humidity", None, [["a"]]], "no values to group"),
        ("move", [0, 3], "no threshold"),
        ("move", [1, 80, 1], "numbered 0 to 0"),
        ("regroup", [0, [["sunny"], ["sunny"]]], "two groups"),
        ("regroup", [0, "sunny"], "lists of values"),
        ("grow", [2], "nothing to grow"),
        ("start_pruning", ["rep"], "methods for this tree"),
        ("prune_step", [], "Start pruning"),
        ("undo", [], "nothing to undo"),
    ],
)
def test_a_bad_edit_changes_nothing(weather, edit, arguments, message):
    bench = dtcli.Workbench(weather)
    before = bench.state()

    with pytest.raises(dtcli.DtreeError, match=message):
        getattr(bench, edit)(*arguments)

    assert bench.state() == before


@pytest.mark.parametrize("options", [{"forest": 3}, {"rules": True}, {"gradient_boost": 5}])
def test_only_one_tree_can_be_edited(weather, options):
    with pytest.raises(dtcli.SettingsError, match="Only one tree"):
        dtcli.Workbench(weather, **options)


def test_a_model_of_all_the_rows_has_none_held_out(loans):
    model = dtcli.train(loans(), only=INPUTS)

    assert dtcli.Workbench("loans.csv", model=model, only=INPUTS).state()["held_out"] is None
    assert "may have learnt" in dtcli.Workbench("loans.csv", model=model, split=66).state()["caution"]


def test_a_written_answer_outlasts_edits_elsewhere(weather):
    bench = dtcli.Workbench(weather, outline=LECTURE.replace("overcast -> yes", "overcast -> no"))

    bench.cut(bench.find(0))

    assert "overcast -> no" in bench.outline()
    assert bench.case({"outlook": "overcast"})["answer"] == "no"


def test_a_case_is_read_as_predict_reads_it(weather):
    bench = dtcli.Workbench(weather)

    assert bench.case({"outlook": "", "humidity": " "})["answer"] is None
    assert bench.case({"outlook": "Sunny", "humidity": "$5,000"})["nodes"] == [0, 1, bench.find(0, 1)]
    assert [it["share"] for it in bench.case({"outlook": "sunny"})["leaves"]] == pytest.approx([0.6, 0.4])
    assert "needs a number" in bench.case({"humidity": "damp"})["errors"]["humidity"]


@pytest.mark.parametrize("method", ["ebp", "pep", "mdl", "ccp", "entropy", "penalty"])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_verdicts_end_in_the_learner_s_own_tree(loans, method, missing):
    options = {"only": INPUTS, "prune": method}
    bench = dtcli.Workbench(loans(missing), bare=True, **options)
    bench.finish(0, pruned=False)
    bench.start_pruning()

    for _ in range(min(bench.state()["pruning"]["total"] - 1, 20)):
        state = bench.state()
        bench.prune_step()
        is_kept = state["pruning"]["next"]["verdict"] == "keep"
        assert (bench.state()["size"] == state["size"]) == is_kept
    bench.prune_rest()

    assert bench.outline() == dtcli.Workbench("loans.csv", **options).outline()


@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_curve_runs_from_the_root_to_the_tree(loans, missing):
    bench = dtcli.Workbench(loans(missing), only=INPUTS)
    state = bench.state()
    root, *between, whole = state["curve"]["points"]

    assert between and whole["held_out"] == state["held_out"]["error"]
    bench.cut(0)
    assert bench.state()["curve"]["points"] == [pytest.approx(root)]


def test_pictures_and_the_report_are_of_the_edited_tree(loans):
    bench = dtcli.Workbench(loans(), only=INPUTS, positive="yes", bare=True)
    bench.split(0, "age", 41.25)

    assert b"41.25" in bench.download("svg").content
    report = bench.report().export("text")
    assert "flatter" in report and "--from tree.txt" in report and "age <= 41.25" in report
