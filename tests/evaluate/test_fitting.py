import numpy as np
import pytest
from support.tables import from_arrays

from dtcli.evaluate.fitting import TrainingFit
from dtcli.evaluate.metrics.rows import confusion
from dtcli.learn.tree.learner import GreedyTree

LEARNERS = [
    GreedyTree(),
    GreedyTree(mdl_correction=False, min_leaf=1, laplace=True),
    GreedyTree(nominal_splits="binary", midpoints=True),
    GreedyTree(nominal_splits="subsets"),
    GreedyTree(numeric_splits="intervals"),
    GreedyTree(prune="rep"),
    GreedyTree(prune="mdl"),
    GreedyTree(max_leaves=6),
    GreedyTree(missing="ignore"),
    GreedyTree(missing="fill"),
]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_the_fit_is_what_predicting_each_row_gives(learner, seed):
    random = np.random.default_rng(seed)
    amount, code = random.normal(size=400), random.integers(0, 5, 400)
    target = (code + (amount > 0.3) + (random.random(400) < 0.3)) % 3
    target[:5] = -1
    if seed == 3:
        amount[::7] = np.nan
    data = from_arrays([amount, code, random.normal(size=400)], target)
    model = learner.train(data)

    assert np.array_equal(TrainingFit.of(model, data, learner).result.matrix, confusion(model, data).matrix)
