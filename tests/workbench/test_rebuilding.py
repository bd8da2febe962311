"""Whatever the edits, the commands that a workbench shows give its tree and its figures."""

import json
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import dtcli
from dtcli import shell

INPUTS = ["age", "pay", "town", "size"]
CLASSES, NUMBERS = {"only": INPUTS}, {"only": INPUTS, "target": "price"}
CASES = {
    "j48": (0, CLASSES),
    "missing": (0.1, CLASSES | {"positive": "yes", "ordinals": {"size": list("SMLX")}}),
    "branch": (0.1, CLASSES | {"missing": "branch", "nominal_splits": "binary"}),
    "fill": (0.1, CLASSES | {"missing": "fill", "prune": "rep", "seed": 4}),
    "weights": (0.1, CLASSES | {"weight": "n", "costs": {"no:yes": 3}, "laplace": True}),
    "groups": (0, CLASSES | {"group": "id", "split": 50, "bare": True}),
    "times": (0, CLASSES | {"time": "day", "max_leaves": 4}),
    "cart": (0.1, CLASSES | {"algorithm": "cart"}),
    "complete cart": (0, CLASSES | {"algorithm": "cart"}),
    "numbers": (0.1, NUMBERS | {"algorithm": "cart", "alpha": 5}),
    "compact": (0.1, CLASSES | {"algorithm": "compact"}),
    "compact numbers": (0.1, NUMBERS | {"algorithm": "compact"}),
    "optimal": (0.1, CLASSES | {"algorithm": "optimal", "max_depth": 2}),
}


def edit_at_random(bench, chance):
    node = chance.randrange(min(bench.state()["size"]["nodes"], 9))
    towns = chance.sample(["北京", "a: b", "missing", "<0", "x -> y (1)"], 4)
    edits = [
        lambda: bench.split(node, chance.choice(INPUTS)),
        lambda: bench.split(node, "age", chance.randint(25, 60)),
        lambda: bench.split(node, "town", groups=[towns[:1], towns[1:3]]),
        lambda: bench.move(node, chance.choice([4.5, 40, "M"])),
        lambda: bench.regroup(node, chance.choice([[towns[:2]], [["S"], ["M", "L"]]])),
        lambda: bench.cut(node or 1),
        lambda: bench.grow(node),
        lambda: bench.finish(node, pruned=False),
        lambda: (bench.start_pruning(), bench.prune_to_cut()),
    ]
    with suppress(dtcli.DtreeError):
        chance.choice(edits)()


def assert_rebuilt(dtree, bench):
    state = bench.state()
    Path("tree.txt").write_bytes(bench.download("tree").content)
    train, evaluate = (shell.split(it["line"])[1:] for it in state["commands"])
    fit = json.loads(dtree(*train, "--format", "json").stdout)["training"]
    tested = json.loads(dtree(*evaluate, "--format", "json").stdout)

    assert Path("model.json").read_bytes() == bench.download("model").content
    edited, rebuilt = bench._editor.model, dtcli.load("model.json").learnt
    assert np.array_equal(edited.tree.branches, rebuilt.tree.branches)
    assert edited.tree.counts == pytest.approx(rebuilt.tree.counts)
    for key in ("accuracy", "confusion") if state["classes"] else ("rmse", "mae"):
        assert np.allclose(state["training"][key], fit[key])
        assert np.allclose(state["held_out"][key], tested[key])
    case = {"pay": "3"}
    if state["classes"]:
        shares = {it["class"]: it["probability"] for it in bench.case(case)["probabilities"]}
        assert shares == pytest.approx(bench.model.predict_proba("pay=3").iloc[0].to_dict())


@pytest.mark.parametrize("name", CASES)
def test_the_commands_give_the_same_model_and_figures(dtree, loans, name):
    missing, options = CASES[name]
    bench, chance = dtcli.Workbench(loans(missing), **options), random.Random(name)
    first = bench.state()
    assert_rebuilt(dtree, bench)

    for _ in range(2):
        for _ in range(10):
            edit_at_random(bench, chance)
        assert_rebuilt(dtree, bench)

    last = bench.state()
    assert len(last["curve"]["steps"]) > 2
    while bench.state()["undo"]:
        bench.undo()
    assert bench.state() | {"redo": None, "selected": 0} == first
    while bench.state()["redo"]:
        bench.redo()
    assert bench.state() == last


@pytest.mark.parametrize("name", ["missing", "numbers", "compact"])
def test_a_saved_model_opens_with_the_rows_that_it_held_out(dtree, loans, name):
    missing, options = CASES[name]
    bench = dtcli.Workbench(loans(missing), **options)
    bench.split(1, "age", 40)
    Path("saved.json").write_bytes(bench.download("model").content)

    reading = {key: it for key, it in options.items() if key in ("only", "ordinals")}
    again = dtcli.Workbench("loans.csv", model="saved.json", **reading)

    assert again.outline() == bench.outline()
    assert again.state()["held_out"]["error"] == pytest.approx(bench.state()["held_out"]["error"])
    assert again.state()["caution"] == bench.state()["caution"]
    assert_rebuilt(dtree, again)


@pytest.mark.parametrize("name", ["compact", "compact numbers"])
def test_a_reopened_compact_tree_keeps_its_shrunk_rates(dtree, loans, name):
    missing, options = CASES[name]
    bench = dtcli.Workbench(loans(missing), **options)
    Path("saved.json").write_bytes(bench.download("model").content)

    again = dtcli.Workbench("loans.csv", model="saved.json", only=INPUTS)

    assert again.model.learnt.answers == pytest.approx(bench.model.learnt.answers)
    assert_rebuilt(dtree, again)
