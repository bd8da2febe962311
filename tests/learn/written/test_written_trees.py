"""Learning with --from and --root."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.tables import random_table, table

import dtcli
from dtcli.data.schema import Attribute
from dtcli.learn.registry import learner_for
from dtcli.render.outline import outline
from dtcli.render.terminal.screen import Screen
from dtcli.render.terminal.tree import tree_lines

# Tan, Steinbach and Kumar's example, with the last refund missing.
TAX = """Refund,Status,Income,Cheat
Yes,Single,125,No\nNo,Married,100,No\nNo,Single,70,No\nYes,Married,120,No\nNo,Divorced,95,Yes
No,Married,60,No\nYes,Divorced,220,No\nNo,Single,85,Yes\nNo,Married,75,No\n?,Single,90,Yes
"""
SLIDES = """Refund
  Yes: No
  No: Status
    Married: No
    Single, Divorced: Income
      < 80: No
      > 80: Yes
"""
NAMES = ["a b", "x<=1", "- y", "纹理", "2. q", "# n", "p: q", "w (kg)", "a in b", "if", "u → v", "|z", "t\tu"]
LABELS = [
    *[
        "<0",
        "0<=X<200",
        ">=200",
        "a, b",
        'say "hi"',
        "it's",
        "{x}",
        "(1, 2]",
        "a: b",
        "x -> y",
        "是",
        "é",
        "?",
    ],
    *[
        "missing",
        "else",
        "...",
        "1 (2 rows)",
        "3 (4.0)",
        "a\nb",
        "back\\n",
        "08:30",
        "a、b",
        "Yes",
        "yes",
        "-",
        "1.0",
    ],
]
SHAPES = [
    {},
    {"nominal_splits": "binary", "missing": "branch"},
    {"algorithm": "id3", "max_depth": 4},
    {"algorithm": "cart", "prune": "none", "max_depth": 5},
    {"algorithm": "c50"},
    {"algorithm": "oc1", "mdl_correction": False},
    {"numeric_splits": "intervals", "missing": "fill", "prune": "none"},
    {"prune": "rep", "laplace": True},
    {"class_weights": "balanced", "missing": "ignore"},
]


@pytest.fixture
def tax(dtree):
    Path("tax.csv").write_text(TAX)
    Path("slides.txt").write_text(SLIDES)
    return "tax.csv"


def learn(data, **options):
    return learner_for(**options).train(data)


def printed(model, screen=None, **display):
    return "\n".join(tree_lines(model, screen or Screen(), **display)) + "\n"


def awkward_table(seed, gaps=None):
    """With names and labels that look like an outline's own signs, and ordinals, dates and times."""
    data, random = random_table(seed, gaps=gaps), np.random.default_rng(seed)
    attributes, columns = [], list(data.columns)
    for at, (old, name) in enumerate(
        zip(data.schema.attributes, random.permutation(NAMES).tolist(), strict=False)
    ):
        labels = (*random.permutation(LABELS).tolist(), *old.values)[: len(old.values)]
        kind = old.kind if labels else ["numeric", "numeric", "numeric", "date", "time"][random.integers(5)]
        if kind in ("date", "time"):
            columns[at] = (columns[at] * 1000).round() * (3_600_001 if kind == "date" else 7)
        ordered = bool(labels) and at != data.schema.class_index and random.random() < 0.3
        attributes.append(Attribute(name, kind, labels, ordered))
    return replace(data, schema=replace(data.schema, attributes=tuple(attributes)), columns=tuple(columns))


def test_the_slides_tree_gives_their_query_0_55(dtree, tax):
    dtree("train", tax, "--from", "slides.txt", "-o", "tax.json")
    Path("slides.txt").unlink()

    query = "Refund,Status,Income\nNo,?,85\n"
    answer = dtree("predict", "tax.json", "-", "--proba", "--format", "jsonl", input=query).stdout
    assert json.loads(answer)["p_Yes"] == pytest.approx(0.55)
    assert "Income ≥ 80 → Yes (2.67 rows)" in dtree("show", "tax.json").stdout


@pytest.mark.parametrize("seed", range(45))
def test_any_printed_tree_reads_back_as_the_same_tree(seed):
    options = SHAPES[seed % len(SHAPES)]
    data = awkward_table(seed, gaps=0.03 if "class_weights" in options else None)
    model = learn(data, **options)
    screen = Screen(encoding="ascii" if seed % 2 else "utf-8")
    text = printed(model, screen, details=seed % 5 == 0, show_missing=seed % 4 == 0)

    again = learn(data, **options, outline=text)

    assert [it.condition for it in outline(again)] == [it.condition for it in outline(model)]
    assert np.array_equal(again.labels, model.labels)
    assert again.tree.counts == pytest.approx(model.tree.counts)
    assert again.tree.values is None
    assert again.probabilities(data) == pytest.approx(model.probabilities(data))


@pytest.mark.parametrize("seed", range(4))
def test_a_regression_tree_reads_back_with_its_exact_means(seed):
    data = random_table(seed)
    target = data.target * 1234.5 + np.random.default_rng(seed).normal(size=len(data))
    attributes = (*data.schema.attributes[:-1], Attribute("y", "numeric"))
    data = replace(
        data, schema=replace(data.schema, attributes=attributes), columns=(*data.columns[:-1], target)
    )
    model = learn(data, algorithm="cart", prune="none", max_depth=4)

    again = learn(data, algorithm="cart", outline=printed(model))

    assert again.tree.values is None and again.predict(data) == pytest.approx(model.predict(data))


def test_a_row_on_a_threshold_that_weka_rounded_stays_on_its_side():
    data = table("x,y", "0.1,a", "0.1234564,a", "0.2,b", "0.3,b")

    by_weka = learn(data, outline="x <= 0.123456: a (2.0)\nx > 0.123456: b (2.0)")
    typed = learn(data, outline="x <= 0.123456: a\nx > 0.123456: b")

    assert by_weka.tree.weights.tolist() == [4, 2, 2]
    assert typed.tree.weights.tolist() == [4, 1, 3]


def test_less_than_is_not_at_most():
    data = table("x,y", "1,a", "2,a", "3,b")

    assert learn(data, outline="x < 2\nelse").tree.weights.tolist() == [3, 1, 2]
    assert learn(data, outline="x <= 2\nelse").tree.weights.tolist() == [3, 2, 1]
    with pytest.raises(dtcli.DtreeError, match="line 1: some row is on the threshold"):
        learn(data, outline="x < 2\nx > 2")


def test_a_leaf_keeps_its_written_answer_or_takes_that_of_its_rows():
    labels, numbers = table("x,y", "1,a", "1,a", "2,b", "3,a", "3,b"), table("x,y", "1,5", "1,6", "2,9")

    model = learn(labels, outline="x <= 1: b\nx in (1, 2]\nx > 2: b")
    regression = learn(numbers, algorithm="cart", outline="x <= 1: 5\nx > 1")

    assert model.predict(labels).tolist() == [1] * 5
    assert model.probabilities(labels)[:, 1] == pytest.approx([1, 1, 1, 0.5, 0.5], abs=1e-4)
    assert regression.predict(numbers).tolist() == [5, 5, 9]


@pytest.mark.parametrize("method", ["ebp", "rep", "pep", "ccp", "mdl", "entropy", "penalty"])
def test_a_useless_written_test_is_never_pruned(method):
    data = table("noise,x,y", *(f"{'pq'[at % 2]},{at},{'ab'[at >= 30]}" for at in range(60)))

    model = learn(data, prune=method, outline="noise = p ...\nnoise = q ...")

    assert [model.tree.tests(node)[0].attribute for node in range(3)] == [0, 1, 1]
    assert model.leaves == 4


@pytest.mark.parametrize("seed", range(18))
def test_naming_the_learners_own_root_changes_nothing(seed):
    options = SHAPES[seed % 5] | {"max_depth": 4, "raising": False}
    options |= (
        {"prune": "ccp", "alpha": 0.004} if options.get("algorithm") == "cart" else {"global_pruning": False}
    )
    data = random_table(seed, rows=200)
    if (model := learn(data, **options)).leaves == 1:
        model = learn(data, **(options := options | {"prune": "none", "collapse": False, "zero_gain": True}))
    name = data.schema.attributes[model.tree.tests(0)[0].attribute].name

    assert printed(learn(data, **options, root=name), show_missing=True) == printed(model, show_missing=True)


def test_an_open_branch_with_one_id_has_nothing_to_choose_alpha_by():
    data = table("site,x,y", *(f"{'pq'[at > 5]},{at},{'ab'[at % 6 > 2]}" for at in range(12)))

    model = learn(replace(data, groups=data.columns[0]), algorithm="cart", root="site")

    assert model.leaves == 2


def test_a_folded_print_is_grown_again_with_a_note(dtree, datasets):
    folded = dtree("train", datasets / "weather.arff", "--depth", "1").stdout

    result = dtree("train", datasets / "weather.arff", "--from", "-", input=folded)

    assert "5 leaves" in result.stdout and "folded print" in result.stderr


def test_a_branch_that_is_left_out_gets_a_leaf_and_a_note(dtree, tax):
    result = dtree("train", tax, "--from", "-", input="Status = Single: Yes\nStatus = Married: No")

    assert "Status = Divorced → No (2 rows, 1 wrong)" in result.stdout
    assert "line 1: no branch takes 'Divorced'" in result.stderr


def test_a_deep_outline_needs_no_recursion():
    data = table("x,y", *(f"{at},{'ab'[at % 2]}" for at in range(1101)))
    text = "".join(f"{' ' * at}x <= {at}\n{' ' * at}x > {at}\n" for at in range(1100))

    model = learn(data, outline=text)

    assert model.size()["depth"] == 1100
    assert printed(learn(data, outline=printed(model))) == printed(model)


@pytest.mark.parametrize("given", [("--from", "slides.txt"), ("--root", "Status")])
@pytest.mark.parametrize(
    "command", ["eval -x 3", "report -x 3", "compare -x 3 --repeats 1", "explain --all", "tune -x 2"]
)
def test_every_command_that_learns_takes_them(dtree, tax, command, given):
    assert " ".join(given) in " ".join(dtree(*command.split(), tax, *given).stdout.split())


def test_folds_keep_the_written_answers(tax):
    assert dtcli.cross_validate(tax, outline="Yes\n", folds=3).to_json()["accuracy"] == pytest.approx(0.3)


def test_python_takes_a_path_or_the_text(tax):
    models = [dtcli.train(tax, outline=it) for it in ("slides.txt", Path("slides.txt"), SLIDES)]

    assert len({it.export() for it in models}) == 1 and models[0].learnt.leaves == 4


@pytest.mark.parametrize("other", ["--forest 3", "--boost 3", "--rules", "--root Refund", "--algorithm oner"])
def test_it_is_refused_where_it_cannot_apply(dtree, tax, other):
    assert "--from" in dtree("train", tax, "--from", "slides.txt", *other.split(), code=2).stderr


def test_the_outline_is_not_written_over(dtree, tax):
    dtree("eval", tax, "--from", "slides.txt", "-o", "slides.txt", code=1)

    assert Path("slides.txt").read_text() == SLIDES


def test_an_exact_name_wins_over_another_letter_case():
    rows = {"x": [*"abab"], "X": [*"ccdd"], "Wind": [*"effe"], "y": [*"ppqq"]}

    def root(name, **reading):
        model = dtcli.train(rows, algorithm="id3", root=name, **reading).learnt
        return model.schema.attributes[model.tree.tests(0)[0].attribute].name

    assert [*map(root, ["x", "X", "WIND"])] == ["x", "X", "Wind"]
    for reading in {"ignore": "X"}, {"target": "X"}:
        with pytest.raises(dtcli.DtreeError, match="no tested attribute is called 'X'"):
            root("X", **reading)
