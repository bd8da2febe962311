"""Choosing alpha by cross-validation."""

import numpy as np
import pandas as pd

import dtcli
from dtcli.learn.tree.builder import TreeBuilder


def test_training_and_pruning_choose_from_the_same_folds_on_a_large_table(monkeypatch):
    random = np.random.default_rng(0)
    x, y = random.integers(0, 6, (2, 100_000))
    is_odd = ((x > 1) & (y > 2)) ^ (random.random(len(x)) < 0.05)
    frame = pd.DataFrame({"x": x, "y": y, "label": np.where(is_odd, "odd", "even")})
    paths, scored_path = [], TreeBuilder.scored_path
    monkeypatch.setattr(TreeBuilder, "scored_path", lambda *it: paths.append(scored_path(*it)) or paths[-1])

    trained = dtcli.train(frame, algorithm="cart")
    pruned = dtcli.prune(dtcli.train(frame, algorithm="cart", prune="none"), frame, method="ccp").model

    assert len(paths) == 2 and len(paths[0].alphas) > 2
    assert np.array_equal(*paths)
    assert pruned.learnt.settings["chosen_alpha"] == trained.learnt.settings["chosen_alpha"]
