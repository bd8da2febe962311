"""One sequence of trees as it grows, with the scores that it gives the rows so far."""

import math
from itertools import pairwise

import numpy as np

from dtcli.data.table import Column, Floats
from dtcli.learn.gradient.binning import Binned, Directions
from dtcli.learn.gradient.booster import Trees
from dtcli.learn.gradient.kernels.grower import GradientGrower
from dtcli.learn.gradient.losses import BoostingLoss, ordered_sum
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.runtime import scratch, threads

BLOCK = 1 << 15  # rows. It fixes the order of the sums, so it may not depend on the threads
LEAST_SHARD = 20_000  # rows


class Run:
    def __init__(
        self,
        binned: Binned,
        target: Column,
        weights: Floats,
        loss: BoostingLoss,
        settings: BoostSettings,
        monotone: Directions,
        seed: int,
    ) -> None:
        """A row of no weight is scored, but not learnt from."""
        self.binned, self.target, self.weights, self.loss = binned, target, weights, loss
        self.max_leaves = settings.max_leaves
        self.blocks = [slice(start, start + BLOCK) for start in range(0, len(binned), BLOCK)]
        self.scores, self.answers = (scratch.empty((loss.outputs, len(binned))) for _ in range(2))
        self.derivatives = scratch.empty((2, len(binned)))
        self.grower = GradientGrower(binned, self.derivatives, _shards(len(binned)), settings, monotone, seed)
        self.trees: list[list[Trees]] = [[] for _ in range(loss.outputs)]
        self.scores[...] = loss.first_scores[:, None]
        threads.each(self._answer, self.blocks)

    def add_round(self) -> None:
        """A tree for each output."""
        for output, trees in enumerate(self.trees):
            values = np.zeros((1, self.max_leaves))
            moves = self.grower.grow(*self._differentiate(output), self.loss.largest_step, values[0].data)
            trees.append(Trees(moves, np.array([len(moves)], np.int32), values))
        threads.each(self._score, self.blocks)

    def total_loss(self, weights: Floats) -> float:
        def of(block: slice) -> float:
            rows = block.start + np.flatnonzero(weights[block])
            predictions = self.loss.predictions(self.scores.take(rows, axis=1))
            return ordered_sum(self.loss.of_rows(predictions, self.target[rows]) * weights[rows])

        return math.fsum(threads.each(of, self.blocks))

    def _differentiate(self, output: int) -> tuple[float, float]:
        def of(block: slice) -> tuple[float, float]:
            answers, out = self.answers[:, block], self.derivatives[:, block]
            return self.loss.differentiate(answers, output, self.target[block], self.weights[block], out)

        gradients, hessians = zip(*threads.each(of, self.blocks), strict=True)
        return math.fsum(gradients), math.fsum(hessians)

    def _score(self, block: slice) -> None:
        for output, trees in enumerate(self.trees):
            trees[-1].add_to(self.scores[output, block], self.binned.by_column, block.start)
        self._answer(block)

    def _answer(self, block: slice) -> None:
        self.loss.answer(self.scores[:, block], self.answers[:, block])


def _shards(rows: int) -> list[slice]:
    count = max(1, min(threads.jobs(), rows // LEAST_SHARD))
    return [slice(*ends) for ends in pairwise(rows * part // count for part in range(count + 1))]
