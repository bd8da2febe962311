"""The boosting loop: each round, a tree for each output follows the gradient of the loss."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Column, Floats
from dtcli.learn.gradient.binning import Binned
from dtcli.learn.gradient.booster import Booster, Trees
from dtcli.learn.gradient.kernels.grower import Grower
from dtcli.learn.gradient.losses import Loss, SquaredError, loss_for, ordered_sum
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.runtime import scratch, threads

BLOCK = 1 << 15  # rows. It fixes the order of the sums, so it may not depend on the threads
LEAST_SHARD = 20_000  # rows


class HeldOut(NamedTuple):
    binned: Binned
    target: Column
    weights: Floats


def boost(
    binned: Binned,
    target: Column,
    weights: Floats,
    classes: int,
    settings: BoostSettings,
    monotone: NDArray[np.int8] | None = None,
    seed: int = 1,
    held_out: HeldOut | None = None,
) -> Booster:
    """Every row has a `target`: one of so many `classes`, or a number if there are none.

    `monotone` has 1 for an ordered column with which the number, or the second of two classes, may only rise,
    -1 where it may only fall, and else 0. With rows `held_out`, the rounds end where their loss is least.
    """
    loss = loss_for(classes, target, weights)
    first_scores = loss.first_scores(target, weights)
    training = _Scored(loss, first_scores, binned, target, weights)
    judged = None if held_out is None else _Scored(loss, first_scores, *held_out)
    derivatives = scratch.empty((2, len(binned)))
    directions = np.zeros(len(binned.columns), np.int8) if monotone is None else monotone.astype(np.int8)
    parts = _shards(len(binned))
    grower = Grower(binned, training.by_column, derivatives, parts, threads.each, settings, directions, seed)

    trees: list[list[Trees]] = [[] for _ in range(loss.outputs)]
    gains = np.zeros(len(binned.columns))
    kept, kept_gains, least_loss = 0, gains, math.inf
    for done in range(1, settings.rounds + 1):
        for output, grown in enumerate(trees):
            values = np.zeros((1, settings.max_leaves))
            moves = grower.grow(*training.differentiate(output, derivatives), values[0].data, gains.data)
            grown.append(Trees(moves, np.array([len(moves)], np.int32), values))
        latest = [grown[-1] for grown in trees]
        training.add(latest)
        if judged is None:
            kept = done
            continue
        judged.add(latest)
        if (now := judged.total_loss()) < least_loss or not kept:
            kept, kept_gains, least_loss = done, gains.copy(), now
        elif done - kept >= settings.patience:
            break
    return Booster(loss, first_scores, tuple(Trees.joined(grown[:kept]) for grown in trees), kept_gains)


def _shards(rows: int) -> list[slice]:
    count = max(1, min(threads.jobs(), rows // LEAST_SHARD))
    return [slice(*ends) for ends in pairwise(rows * part // count for part in range(count + 1))]


class _Scored:
    """Rows, with the scores and answers that the trees so far give them."""

    def __init__(
        self, loss: Loss, first_scores: Floats, binned: Binned, target: Column, weights: Floats
    ) -> None:
        self.loss, self.weights = loss, np.ascontiguousarray(weights, float)
        self.target = np.ascontiguousarray(target, float if isinstance(loss, SquaredError) else np.int32)
        self.blocks = [slice(start, start + BLOCK) for start in range(0, len(binned), BLOCK)]
        self.by_column = scratch.empty(binned.codes.shape[::-1], np.uint8)
        self.scores, self.answers = (scratch.empty((loss.outputs, len(binned))) for _ in range(2))

        def start(block: slice) -> None:
            self.by_column[:, block] = binned.codes[block].T
            self.scores[:, block] = first_scores[:, None]
            loss.answer(self.scores[:, block], self.answers[:, block])

        threads.each(start, self.blocks)

    def add(self, trees: list[Trees]) -> None:
        """One for each output."""

        def add_to(block: slice) -> None:
            for output, tree in enumerate(trees):
                tree.add_to(self.scores[output, block], self.by_column, block.start)
            self.loss.answer(self.scores[:, block], self.answers[:, block])

        threads.each(add_to, self.blocks)

    def differentiate(self, output: int, out: Floats) -> tuple[float, float]:
        def of(block: slice) -> tuple[float, float]:
            answers = self.answers[:, block]
            return self.loss.differentiate(
                answers, output, self.target[block], self.weights[block], out[:, block]
            )

        gradients, hessians = zip(*threads.each(of, self.blocks), strict=True)
        return math.fsum(gradients), math.fsum(hessians)

    def total_loss(self) -> float:
        def of(block: slice) -> float:
            losses = self.loss.of_rows(self.loss.predictions(self.scores[:, block]), self.target[block])
            return ordered_sum(losses * self.weights[block])

        return math.fsum(threads.each(of, self.blocks))
