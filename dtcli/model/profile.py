"""How the values of each tested attribute were spread in training, to hold later files against."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.spread import evenly_spread
from dtcli.data.table import Column, Floats, Ints, Table

if TYPE_CHECKING:
    from dtcli.model.base import Model

SAMPLE_ROWS = 5000  # chance then adds about 0.002 to a population stability index
RANGES, MOST_VALUES = 10, 12
FEWEST_ROWS = 5  # in a range or with a listed value, so that the profile describes no single row
FEWEST_AMONG_MANY = 20  # the commonest of many rare values are just the luckiest, and will seem to fall
PLACES = 4  # of a share
UNITS = {"date": (86_400_000, 3_600_000, 60_000, 1000), "time": (3600, 60, 1)}  # what their round values are


class Profile(NamedTuple):
    """One attribute's bins: ranges between thresholds, or the listed values and then all the others."""

    attribute: int
    rows: int  # how many equal rows the shares are as exact as
    bounds: tuple[float, ...]  # the thresholds, or the positions of the listed values
    shares: tuple[float, ...]  # of all the rows, by bin
    missing: float


def with_profiles(model: "Model", table: Table) -> "Model":
    """The model of this table, with a profile of each attribute that it tests, if its kind has room."""
    if "profiles" not in vars(model) or not (tested := model.tested_attributes()):
        return model
    labelled = table.labelled()
    weighted = labelled if table.weights.all() else labelled[(table.weights > 0)[labelled]]
    rows = evenly_spread(weighted, SAMPLE_ROWS)
    weights = table.weights[rows]
    are_cases = table.counted or (table.schema.weight_kind != "relative" and not (weights % 1).any())
    size = effective_rows(weights, are_cases and len(rows) < SAMPLE_ROWS)
    cases = _cases(weights) if are_cases else np.arange(len(rows))
    weights = weights / math.fsum(weights.tolist())
    profiles = []
    for at in tested:
        attribute, values = table.schema.attributes[at], table.columns[at][rows]
        some = values[cases]
        bounds = _common_values(some) if attribute.kind == "nominal" else _thresholds(attribute, some)
        sums = np.bincount(bins_of(attribute, bounds, values), weights, len(bounds) + 2)
        *shares, missing = (round(share, PLACES) for share in sums.tolist())
        profiles.append(Profile(at, size, bounds, tuple(shares), missing))
    return model.changed(profiles=tuple(profiles))


def bins_of(attribute: Attribute, bounds: tuple[float, ...], values: Column) -> Column:
    """Each value's bin. Missing values have one more, after the last."""
    if attribute.kind != "nominal":
        return np.searchsorted([*bounds, math.inf], values)  # NaN sorts last
    bins = np.full(len(attribute.values) + 1, len(bounds))
    bins[[*map(int, bounds), -1]] = [*range(len(bounds)), len(bounds) + 1]
    return bins[values]


def effective_rows(weights: Floats, are_cases: bool) -> int:
    """The cases or, for relative weights, Kish's effective sample size."""
    if are_cases:
        return round(float(weights.sum()))
    scaled = weights / weights.max()
    return round(float(scaled.sum() ** 2 / (scaled**2).sum()))


def _cases(counts: Floats) -> Ints:
    """Each row's position, once for each of its cases or, of very many, in that proportion."""
    ends = np.cumsum(counts)
    size = int(min(ends[-1], SAMPLE_ROWS))
    return np.asarray(np.searchsorted(ends, (np.arange(size) + 0.5) * (ends[-1] / max(size, 1))), np.int32)


def _common_values(codes: Ints) -> tuple[int, ...]:
    counts = np.bincount(codes + 1)[1:]
    commonest = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    fewest = FEWEST_ROWS if np.count_nonzero(counts) <= MOST_VALUES else FEWEST_AMONG_MANY
    return tuple(sorted(commonest[counts[commonest] >= fewest].tolist()))


def _thresholds(attribute: Attribute, values: Floats) -> tuple[float, ...]:
    """Round numbers near the deciles. A value that fills a tenth of the rows gets a range to itself."""
    known = np.sort(values[values == values])
    count = len(known)
    if (ranges := min(RANGES, count // FEWEST_ROWS)) < 2:
        return ()
    deciles = known[np.arange(1, ranges) * count // ranges - 1]
    starts, stops = (np.searchsorted(known, deciles, side).tolist() for side in ("left", "right"))
    cuts = {*stops, *(a for a, b in zip(starts, stops, strict=True) if (b - a) * ranges >= count)}
    thresholds, last = [], 0
    for cut in sorted(cuts):  # the number of rows below it
        if last + FEWEST_ROWS <= cut <= count - FEWEST_ROWS:
            last = min(cut + count // 100, count - FEWEST_ROWS)  # it may move up by 1% of the rows
            low, high = known.item(cut - 1), known.item(last)
            thresholds.append(next(it for it in _rounded_up(attribute, low, high) if low <= it < high) + 0.0)
            last = int(known.searchsorted(thresholds[-1], "right"))
    return tuple(thresholds)


def _rounded_up(attribute: Attribute, low: float, high: float) -> Iterator[float]:
    """Numbers from `low` up, the roundest first."""
    yield from (math.ceil(low / unit) * unit for unit in UNITS.get(attribute.kind, ()))
    yield 0.0
    exponent = int(f"{max(-low, high):e}".partition("e")[2])
    for power in range(exponent, max(exponent - 15, -300), -1):
        yield float(f"{math.ceil(round(low / float(f'1e{power}'), 6))}e{power}")
    yield low
