"""The charts of an attribute at a selected node. Places and lengths are shares, from 0 to 1."""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import Floats
from dtcli.model.splits import ANY_NUMBER, Split
from dtcli.render.pictures.palette import NEUTRAL, SCALE, class_colours, mixed
from dtcli.render.reports.explain.formulas import TITLES, number_format
from dtcli.render.reports.explain.verdict import short_threshold
from dtcli.render.text import amount, counted, multiples, round_step
from dtcli.render.words import sides
from dtcli.teach.counting import Alternatives, CountTable, gain_key
from dtcli.teach.selected_node import BINS, NodeHistogram, SelectedNode

# From Paul Tol's muted scheme: for a node's commonest classes among those that the tree draws in grey.
SPARE_COLOURS = "#332288", "#882255", "#999933", "#44aa99", "#aa4499", "#cc6677", "#117733"
MOST_NAMED = 6  # classes, in the words for one bar
TICKS, DAY, MINUTE = 5, 86_400_000, 60
Place = Callable[[float], float]


class Bars:
    """Vectors as bars: stacked by class or, for a numeric class, shaded by their mean."""

    def __init__(self, node: SelectedNode) -> None:
        self.counter = counter = node.counter
        if not counter.regression:
            by_name = dict(zip(node.schema.classes, class_colours(node.root_counts), strict=True))
            self.colours = [by_name[name] for name in counter.classes]
            grey = [at for at in np.argsort(-counter.total, kind="stable") if self.colours[at] == NEUTRAL]
            for at, colour in zip(grey, SPARE_COLOURS, strict=False):
                self.colours[at] = colour

    def key(self) -> list[dict[str, Any]]:
        counter = self.counter
        return [
            {"name": name, "rows": amount(rows), "share": rows / counter.size, "colour": colour}
            for name, rows, colour in zip(counter.classes, counter.total.tolist(), self.colours, strict=True)
        ]

    def of(self, vectors: Floats) -> list[dict[str, Any]]:
        """The longest has length 1."""
        sizes = self.counter.sizes(vectors)
        longest = float(sizes.max()) or 1
        return [
            {"rows": amount(size), "words": self._words(vector), "parts": parts}
            for vector, size, parts in zip(
                vectors, sizes.tolist(), self._parts(vectors, longest), strict=True
            )
        ]

    def _parts(self, vectors: Floats, longest: float) -> list[list[tuple[str, float]]]:
        if not self.counter.regression:
            return [
                [(colour, length) for colour, length in zip(self.colours, lengths, strict=True) if length]
                for lengths in (vectors / longest).tolist()
            ]
        means = np.nan_to_num(self.counter.means(vectors), nan=self.counter.mean)
        shades = (means - means.min()) / (np.ptp(means) or 1)
        lengths = (vectors[:, 0] / longest).tolist()
        return [
            [(mixed(*SCALE, shade), length)] for shade, length in zip(shades.tolist(), lengths, strict=True)
        ]

    def _words(self, vector: Floats) -> str:
        counter = self.counter
        if not counter.sizes(vector):
            return "no rows"
        if counter.regression:
            return f"mean {float(counter.means(vector)):z.5g}"
        named = np.sort(np.argsort(-vector, kind="stable")[: min(MOST_NAMED, np.count_nonzero(vector))])
        words = ", ".join(f"{counter.classes[at]}: {amount(vector[at])}" for at in named)
        return words if np.count_nonzero(vector) <= MOST_NAMED else f"{words}, ..."


def value_chart(node: SelectedNode, test: Split) -> list[dict[str, Any]]:
    """Each value of a nominal attribute, with its branch in the test."""
    names = node.schema.attributes[test.attribute].values
    bars = Bars(node).of(node.selection.by_value(test.attribute).branches)
    return [
        {"name": name, "branch": branch, **bar}
        for name, branch, bar in zip(names, test.branch_of_values(node.schema), bars, strict=True)
    ]


def number_chart(node: SelectedNode, index: int, split: CountTable) -> dict[str, Any] | None:
    """The histogram, the gain at each threshold, and where the `split` cuts."""
    if (histogram := node.histogram(index)) is None:
        return None
    attribute, counter, measure = node.schema.attributes[index], node.counter, node.selection.criterion.key
    low, high, number = float(histogram.lows[0]), float(histogram.highs[-1]), number_format(counter)
    margin = 1 / BINS  # for half a bar at each end

    def place(value: float) -> float:
        share = (value / 2 - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else 0.5
        return min(max(margin + share * (1 - 2 * margin), 0), 1)

    def cut(threshold: float) -> dict[str, Any]:
        text, gain = sides(attribute, threshold, True, short_threshold)[2], split.figures[gain_key(measure)]
        return {"threshold": threshold, "text": text, "at": place(threshold), "gain": number(gain)}

    curve, ticks = node.curve(index), _ticks(attribute, low, high)
    points = _points(node, index, curve, place) if curve else []
    title = "gain" if gain_key(measure) == "gain" else f"fall in {TITLES[measure]}"
    key = ["Darker bars have a higher mean."] if counter.regression else []
    if any(point["small"] for point in points):
        key.append(
            f"On the dashed line, a side has under {counted(node.selection.least_side[index], 'row')}."
        )
    if curve and len(points) < curve.total:
        key.append(f"These are {len(points)} of {curve.total:,} thresholds; type any other.")
    return {
        "bars": _columns(node, attribute, histogram, place),
        "bars_title": f"rows, up to {amount(float(counter.sizes(histogram.vectors).max()))}",
        "ticks": [{"at": place(tick), "text": short_threshold(attribute, tick)} for tick in ticks],
        "measure": title,
        "curve": points,
        "curve_title": f"{title}, up to {max(points, key=itemgetter('height'))['gain']}" if points else "",
        "cuts": [cut(it) for it in (split.test.parameters if split.test else ()) if it != ANY_NUMBER],
        "key": " ".join(key),
    }


def _columns(
    node: SelectedNode, attribute: Attribute, histogram: NodeHistogram, place: Place
) -> list[dict[str, Any]]:
    lows, highs = histogram.lows.tolist(), histogram.highs.tolist()
    half = float(np.diff([*map(place, lows)]).min(initial=2 / BINS)) / 2 if lows == highs else 0

    def text(value: float) -> str:
        return short_threshold(
            attribute, float(f"{value:.6g}") if attribute.kind == "numeric" else round(value)
        )

    return [
        {
            "from": place(low) - half,
            "to": place(high) + half,
            "name": short_threshold(attribute, low) if low == high else f"{text(low)} to {text(high)}",
            **bar,
        }
        for low, high, bar in zip(lows, highs, Bars(node).of(histogram.vectors), strict=True)
    ]


def _points(node: SelectedNode, index: int, curve: Alternatives, place: Place) -> list[dict[str, Any]]:
    selection, attribute, number = node.selection, node.schema.attributes[index], number_format(node.counter)
    gains = curve.figures[gain_key(selection.criterion.key)].clip(0)
    best = node.best(index)
    small = selection.too_small(index, curve) if index in selection.least_side else np.zeros(len(gains), bool)
    heights = gains / (gains.max() or 1)
    return [
        {
            "threshold": test.parameters[0],
            "text": short_threshold(attribute, test.parameters[0]),
            "at": place(test.parameters[0]),
            "gain": number(gain),
            "height": height,
            "best": bool(best and test.parameters[0] in best.parameters),
            "small": light,
        }
        for test, gain, height, light in zip(
            curve.tests, gains.tolist(), heights.tolist(), small.tolist(), strict=True
        )
    ]


def _ticks(attribute: Attribute, low: float, high: float) -> list[float]:
    """Round numbers in the range. Dates and times are long, so they get three."""
    if attribute.kind != "numeric":
        unit = DAY if attribute.kind == "date" else MINUTE
        unit = unit if high - low > 4 * unit else 1
        return sorted({math.ceil(low / unit) * unit, (low + high) / 2 // unit * unit, high // unit * unit})
    if (rough := high / TICKS - low / TICKS) < max(1e-300, abs(high) * 1e-13):
        return [low]
    return multiples(round_step(0.8 * rough), low, high)
