"""One sequence of trees as it grows, with the scores that it gives the rows so far."""

import math

import numpy as np

from dtcli.data.table import Column, Floats, Ints
from dtcli.learn.gradient.binning import Binned, Directions
from dtcli.learn.gradient.bundles import bundled
from dtcli.learn.gradient.kernels.grower import GradientGrower
from dtcli.learn.gradient.losses import BoostingLoss, ordered_sum
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.model.boosted.kernels.scoring import add_and_weigh
from dtcli.model.boosted.trees import Trees
from dtcli.model.buffers import view
from dtcli.runtime import crew, scratch, threads

BLOCK = 1 << 15  # rows. It fixes the order of the sums, so it may not depend on the threads
LEAST_SHARD = 100_000  # cells
WORTH_THREADS = 20_000  # cells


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
        self.max_leaves, self.seed = settings.max_leaves, seed
        self.blocks = [slice(start, start + BLOCK) for start in range(0, len(binned), BLOCK)]
        self.scores, self.answers = (scratch.empty((loss.outputs, len(binned))) for _ in range(2))
        self.scores[...] = loss.first_scores[:, None]
        crew.each(self._answer, self.blocks)
        self.trees: list[list[Trees]] = [[] for _ in range(loss.outputs)]

        # Threads take a tree each or, if a round has only one, a shard of its rows.
        bundles = bundled(binned)
        jobs = threads.jobs() if bundles.codes.size > WORTH_THREADS else 1
        shards = max(1, min(jobs, bundles.codes.size // LEAST_SHARD)) if loss.outputs == 1 else 1
        self.side_by_side = min(jobs, loss.outputs) > 1
        self.idle_growers = [
            GradientGrower(binned, bundles, weights, shards, settings, monotone, seed)
            for _ in range(min(jobs, loss.outputs))
        ]

    def add_round(self) -> None:
        """A tree for each output."""
        grown = crew.each(self._grow, range(self.loss.outputs), self.side_by_side)

        def score(block: slice) -> Floats:
            by_leaf = np.zeros((len(grown), self.max_leaves))
            for tree, scores, weights in zip(grown, self.scores, by_leaf, strict=True):
                arrays = *tree, self.weights[block], scores[block], weights
                add_and_weigh(view(self.binned.by_column), block.start, *map(view, arrays))
            self._answer(block)
            return by_leaf

        by_leaf = np.asarray(sum(crew.each(score, self.blocks)))
        for trees, (moves, values), weights in zip(self.trees, grown, by_leaf, strict=True):
            trees.append(Trees(moves, np.array([len(moves)], np.int32), values[None], weights[None]))

    def total_loss(self, weights: Floats) -> float:
        def of(block: slice) -> float:
            rows = block.start + np.flatnonzero(weights[block])
            predictions = self.loss.predictions(self.scores.take(rows, axis=1))
            return ordered_sum(self.loss.of_rows(predictions, self.target[rows]) * weights[rows])

        return math.fsum(crew.each(of, self.blocks))

    def _grow(self, output: int) -> tuple[Ints, Floats]:
        """The moves and values of an output's next tree."""

        def differentiate(block: slice) -> tuple[float, float]:
            answers, out = self.answers[:, block], grower.derivatives[:, block]
            return self.loss.differentiate(answers, output, self.target[block], self.weights[block], out)

        grower, values = self.idle_growers.pop(), np.zeros(self.max_leaves)
        if self.loss.outputs > 1:  # any of the growers may get this tree
            grower.reseed(self.seed + len(self.trees[output]) * self.loss.outputs + output)
        gradients, hessians = map(math.fsum, zip(*crew.each(differentiate, self.blocks), strict=True))
        moves = grower.grow(gradients, hessians, self.loss.largest_step, view(values))
        self.idle_growers.append(grower)
        return moves, values

    def _answer(self, block: slice) -> None:
        self.loss.answer(self.scores[:, block], self.answers[:, block])
