"""Choosing alpha by cross-validation."""

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.learn.prune import alpha
from dtcli.learn.tree.builder import TreeBuilder


def recorded(monkeypatch, name):
    results, method = [], getattr(TreeBuilder, name)
    monkeypatch.setattr(TreeBuilder, name, lambda *it: results.append(method(*it)) or results[-1])
    return results


@pytest.mark.parametrize(
    ("noise", "options", "folds"), [(0.05, {}, 3), (0.5, {}, 10), (0.05, {"prune_folds": 10}, 10)]
)
def test_training_and_pruning_stop_at_the_same_fold_of_a_large_table(monkeypatch, noise, options, folds):
    monkeypatch.setattr(alpha, "MANY_ROWS", 1000)
    random = np.random.default_rng(0)
    x, y, z = random.integers(0, 10, (3, 3000))
    inside = ((x > 3) & (y > 2)) ^ (random.random(len(x)) < noise)
    frame = pd.DataFrame({"x": x, "y": y, "z": z, "label": np.where(inside, "in", "out")})
    full = dtcli.train(frame, algorithm="cart", prune="none")
    paths, trees = recorded(monkeypatch, "scored_path"), recorded(monkeypatch, "grow")

    pruned = dtcli.prune(full, frame, method="ccp", **options).model
    assert len(trees) == folds
    trained = dtcli.train(frame, algorithm="cart", **options)

    assert np.array_equal(*paths)
    assert pruned.learnt.settings["chosen_alpha"] == trained.learnt.settings["chosen_alpha"]
