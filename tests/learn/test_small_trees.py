"""A tree that ends small says why, and its advice works."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest


def write(rows):
    Path("d.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return "d.csv"


def rare():
    random = np.random.default_rng(0)
    x = random.random(600).round(3)
    return write(
        [("x", "y"), *zip(x, np.where(random.random(600) < 0.25 * (x > 0.8), "a", "b"), strict=True)]
    )


def three_rows():
    return write([("x", "y"), ("u", "a"), ("u", "a"), ("v", "b")])


def weak_cut():
    return write([("x", "y"), *((at + 0.5, label) for at, label in enumerate("aabaabbabb"))])


def long_noise():
    random = np.random.default_rng(0)
    return write([("x", "y"), *zip(random.random(12_000), random.choice(["a", "b"], 12_000), strict=True)])


def exclusive_or():
    return write([("p", "q", "y"), *[("u", "u", "a"), ("u", "v", "b"), ("v", "u", "b"), ("v", "v", "a")] * 4])


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (rare, "", "collapsing"),
        (rare, "--max-depth 1 -U", "collapsing"),
        (rare, "--algorithm cart", "cost-complexity"),
        (rare, "--algorithm c50", "The tree had"),
        (rare, "--prune mdl", "MDL|collapsing"),
        (three_rows, "", "least rows in a leaf"),
        (weak_cut, "", "MDL correction"),
        (long_noise, "--max-depth 1", "MDL correction ruled out"),
        (three_rows, "-M 9", "in place of your --min-leaf"),
        (exclusive_or, "--algorithm c50", "in place of c50"),
        (exclusive_or, "", "no single test gains"),
    ],
)
def test_the_options_in_the_note_keep_more(dtree, data, options, cause):
    words = "train", data(), *options.split(), "--format", "json"
    small = dtree(*words)
    note = " ".join(small.stderr.split())
    advice, instead = re.search(r"use (--.*?)( in place of|\.)", note).groups()
    kept = ("train", "d.csv", "--format", "json") if instead != "." else words
    larger = dtree(*kept, *advice.split())

    assert re.search(cause, note)
    assert json.loads(larger.stdout)["leaves"] > json.loads(small.stdout)["leaves"]


@pytest.mark.parametrize(
    ("name", "algorithm"), [*product(["iris", "vote"], ["c45", "cart", "c50"]), ("labor", "c45")]
)
def test_healthy_pruning_gets_no_note(dtree, datasets, name, algorithm):
    assert "The tree" not in dtree("train", datasets / f"{name}.arff", "--algorithm", algorithm).stderr


@pytest.mark.parametrize("words", ["eval", "train --bag 3"])
def test_folds_and_members_get_no_note(dtree, words):
    assert "The tree" not in dtree(*words.split(), rare()).stderr


def test_pruning_a_saved_tree_to_a_leaf_gets_a_note(dtree):
    dtree("train", rare(), "--algorithm", "id3", "-o", "m.json")
    assert "left 1 leaf" in " ".join(dtree("prune", "m.json", "--method", "ccp", "--alpha", 1).stderr.split())


def test_tune_gives_the_note_once(dtree):
    assert dtree("tune", rare(), "--confidence", 0.1).stderr.count("The tree") == 1
