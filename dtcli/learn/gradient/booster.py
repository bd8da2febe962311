"""Boosted trees, and their answers for binned rows."""

from dataclasses import dataclass

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.gradient.losses import BoostingLoss
from dtcli.model.boosted.bins import Codes
from dtcli.model.boosted.trees import Trees
from dtcli.runtime import scratch, threads

BLOCK = 4096  # rows


def mean_of(runs: list[list[Trees]]) -> Trees:
    """Each run is a list of single trees."""
    trees = [tree for run in runs for tree in run]
    ends = np.cumsum([len(tree.moves) for tree in trees], dtype=np.int32)
    values = np.concatenate([tree.values for tree in trees]) / len(runs)
    weights = np.concatenate([tree.weights for tree in trees])
    return Trees(np.concatenate([tree.moves for tree in trees]), ends, values, weights)


@dataclass(frozen=True, eq=False)
class Booster:
    loss: BoostingLoss
    trees: tuple[Trees, ...]  # by output
    rounds: int
    explained: float | None = None  # the share of the held-out rows' loss that it saves, if there were any

    def predict(self, codes: Codes) -> Floats:
        """By row: the number, or the chance of each class."""
        answers = scratch.empty((len(codes), self.loss.width))

        def answer(start: int) -> None:
            answers[start : start + BLOCK] = self.loss.predictions(
                self._block_scores(codes[start : start + BLOCK])
            )

        threads.each(answer, range(0, len(codes), BLOCK))
        return answers

    def _block_scores(self, codes: Codes) -> Floats:
        by_column = np.ascontiguousarray(codes.T)
        scores = np.repeat(self.loss.first_scores[:, None], len(codes), axis=1)
        for trees, output in zip(self.trees, scores, strict=True):
            trees.add_to(output, by_column)
        return scores
