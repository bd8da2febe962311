"""Gains, lift and calibration. Rows with one probability stay together, so their order never matters."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.ranking.decision import last_chosen, round_threshold
from dtcli.ranking.histogram import ratio
from dtcli.ranking.measures import RankingMetrics

STEPS = 10  # of the rows in a gains table, and of probability in a calibration table
FEW_SCORES = 16  # a gains table lists each of so many, as a small tree's leaves give


class Gains(NamedTuple):
    """What each threshold chooses, from the highest. Its band is the rows that it adds."""

    threshold: Floats
    rows: Floats
    share: Floats  # of all the rows
    found: Floats  # rows of the class
    gain: Floats  # their share of all its rows
    rate: Floats  # their share of the chosen rows
    lift: Floats  # that, over the rate in all the rows
    band_predicted: Floats  # the mean probability
    band_rate: Floats


class Calibration(NamedTuple):
    """By range of probability: above `low`, and up to `high`. The first includes 0. None is empty."""

    low: Floats
    high: Floats
    rows: Floats
    predicted: Floats  # the mean probability
    rate: Floats


def gains_curve(ranking: RankingMetrics) -> Gains:
    """At every probability."""
    scores = ranking.scores.values[::-1]
    return _gains(ranking, np.arange(len(scores), dtype=np.int32), scores)


def gains_table(ranking: RankingMetrics) -> Gains:
    """At the thresholds that --top 10%, 20% and so on would take, unless there are few to take."""
    scores = ranking.scores
    ends = list(range(len(scores.values)))
    if len(ends) > FEW_SCORES:
        ends = sorted({*(last_chosen(scores, step / STEPS) for step in range(1, STEPS)), ends[-1]})
    return _gains(ranking, np.array(ends), np.array([round_threshold(scores, end) for end in ends]))


def _gains(ranking: RankingMetrics, ends: Ints, thresholds: Floats) -> Gains:
    """`ends` count the distinct probabilities from the highest."""
    starts = np.append(0, ends[:-1] + 1)
    rows, hits, expected = (np.add.reduceat(it[::-1], starts) for it in _by_score(ranking))
    chosen, found = rows.cumsum(), hits.cumsum()
    share, gain = chosen / chosen[-1], ratio(found, found[-1])
    return Gains(
        thresholds, chosen, share, found, gain, found / chosen, gain / share, expected / rows, hits / rows
    )


def calibration(ranking: RankingMetrics) -> Calibration:
    edges = np.arange(STEPS + 1) / STEPS
    # scikit-learn's edges, of which some are a hair above the tenth
    bins = np.linspace(0, 1, STEPS + 1)[1:-1].searchsorted(ranking.scores.values)
    used = np.unique(bins)
    rows, hits, expected = (np.bincount(bins, it)[used].astype(float) for it in _by_score(ranking))
    return Calibration(edges[used], edges[used + 1], rows, expected / rows, hits / rows)


def _by_score(ranking: RankingMetrics) -> tuple[Floats, Floats, Floats]:
    """For each probability, rising: its rows, those of the class, and how many of those it predicts."""
    scores, rows = ranking.scores
    hits = np.zeros(len(scores))
    hits[scores.searchsorted(ranking.positives.values)] = ranking.positives.weights
    return rows, hits, rows * scores
