"""The small plot inside a test's box: its rows by class, or a numeric class against its attribute."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import Floats, Ints, Table
from dtcli.evaluate.nodes import NodeRows, bin_edges, histogram, mean_of
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree_model import TreeModel
from dtcli.render.pictures.cards import key
from dtcli.render.pictures.palette import COLOURS, FAINT_INK, INK, LINE, class_colours
from dtcli.render.pictures.shapes import TINY_FONT, Dots, Label, Polyline, Rectangle, Shape, text_width
from dtcli.render.terminal.screen import chopped
from dtcli.render.text import counted, legible
from dtcli.render.words import exact_threshold, quantity

WIDTH, HEIGHT, BARS_WIDTH, ROW, SPACE = 140, 48, 84, 14, 4
BINS, MOST_VALUES, NAME_CELLS, MOST_DOTS = 16, 10, 20, 300
DOT_COLOUR, MEAN_COLOUR = COLOURS[0], COLOURS[5]
Inset = tuple[float, float, list[Shape]]  # its width and height first


class HistogramDrawer:
    def __init__(self, model: TreeModel, table: Table, escapes: Mapping[int, str]) -> None:
        self.model, self.escapes = model, escapes
        if model.tree.regression:  # one scale for all the nodes, so that they can be compared
            known = table.target[table.labelled()]
            self.limits = float(known.min(initial=np.inf)), float(known.max(initial=-np.inf))
        else:
            self.colours = [colour for _, colour in key(model)]
            self.groups = np.array([*map(self.colours.index, class_colours(model.tree.counts[0]))], np.int32)

    def draw(self, node: int, rows: NodeRows) -> Inset:
        test = self.model.tree.tests(node)[0]
        attribute = self.model.schema.attributes[test.attribute]
        if test.kind == SplitKind.OBLIQUE:
            attribute = Attribute("", "numeric")
        return (self._by_value if attribute.kind == "nominal" else self._by_number)(attribute, test, rows)

    def _by_number(self, attribute: Attribute, test: Split, rows: NodeRows) -> Inset:
        cuts, regression = test.ranges(self.model.schema)[0], self.model.tree.regression
        edges = bin_edges(rows.values, cuts[0], BINS)
        least, most = float(rows.values.min()), float(rows.values.max())
        ends = [_number(attribute, it, most - least) for it in (least, most)]
        width = max(WIDTH, sum(text_width(it, TINY_FONT) for it in ends) + 3 * SPACE)
        scale = self._limit_names() if regression else []
        left = max((text_width(it, TINY_FONT) + SPACE for it in scale), default=0)

        def across(values: Floats) -> Floats:
            return np.interp(values, edges[[0, -1]], [left, left + width])

        shapes: list[Shape] = [
            *(self._scatter(rows, across(rows.values)) if regression else self._columns(rows, edges, width)),
            Polyline(((left, HEIGHT), (left + width, HEIGHT)), LINE),
            *(Polyline(((x, -2), (x, HEIGHT + 2)), INK, True) for x in across(np.array(cuts)).tolist()),
            _name(left, HEIGHT + 11, ends[0])._replace(anchor="start"),
            _name(left + width, HEIGHT + 11, ends[1]),
            *(_name(left - SPACE, y, text) for y, text in zip((HEIGHT - 2, 7), scale, strict=False)),
        ]
        return left + width, HEIGHT + ROW, shapes

    def _columns(self, rows: NodeRows, edges: Floats, width: float) -> Iterator[Shape]:
        size = len(edges) - 1
        counts = histogram(rows, edges[1:-1].searchsorted(rows.values).astype(np.int32), size, self.groups)
        for at, lengths in enumerate(counts * HEIGHT / counts.sum(axis=1).max()):
            for start, length, colour in self._stacked(lengths):
                yield Rectangle(
                    at * width / size + 0.5, HEIGHT - start - length, width / size - 1, length, colour
                )

    def _scatter(self, rows: NodeRows, x: Floats) -> Iterator[Shape]:
        yield _dots(x, np.interp(rows.target, self.limits, [HEIGHT - 2, 2]))
        for branch in np.unique(rows.branches):
            side = rows.branches == branch
            y = float(np.interp(mean_of(rows, side), self.limits, [HEIGHT - 2, 2]))
            yield Polyline(((x[side].min() - 2, y), (x[side].max() + 2, y)), MEAN_COLOUR, width=2)

    def _by_value(self, attribute: Attribute, test: Split, rows: NodeRows) -> Inset:
        """A line for each of the commonest values, in the order of their branches."""
        codes, firsts, bins = np.unique(rows.values.astype(np.int32), return_index=True, return_inverse=True)
        branches = rows.branches[firsts]
        commonest = (-np.bincount(bins, rows.weights)).argsort(kind="stable")[:MOST_VALUES]
        shown = sorted(commonest.tolist(), key=lambda at: (branches[at], at))
        names = [self._value_name(attribute.values[codes[at]]) for at in shown]
        left = max(text_width(name, TINY_FONT) for name in names) + SPACE
        width, height = left + BARS_WIDTH, ROW * len(shown)
        shapes: list[Shape] = [_name(left - SPACE, ROW * at + 10, name) for at, name in enumerate(names)]
        if self.model.tree.regression:
            for line, at in enumerate(shown):
                shapes += self._strip(rows, at, bins.astype(np.int32), left, ROW * line)
            low, high = self._limit_names()
            if text_width(low + high, TINY_FONT) + SPACE < BARS_WIDTH:
                shapes.append(_name(left, height + 11, low)._replace(anchor="start"))
            shapes += [_name(width, height + 11, high), Polyline(((left, height), (width, height)), LINE)]
            height += ROW
        else:
            counts = histogram(rows, bins.astype(np.int32), len(codes), self.groups)[shown]
            for line, lengths in enumerate(counts * BARS_WIDTH / counts.sum(axis=1).max()):
                for start, length, colour in self._stacked(lengths):
                    shapes.append(Rectangle(left + start, ROW * line + 2, length, ROW - 4, colour))
        for line, (above, below) in enumerate(pairwise(branches[shown]), 1):
            if above != below and test.kind != SplitKind.VALUES:
                shapes.append(Polyline(((0, ROW * line), (width, ROW * line)), INK, True))
        if others := len(codes) - len(shown):
            shapes.append(_name(width, height + 10, counted(others, "rarer value")))
            height += ROW
        return width, height, shapes

    def _strip(self, rows: NodeRows, at: int, bins: Ints, left: float, top: float) -> list[Shape]:
        """The class of the rows that have one value, and its mean."""
        chosen, ends = bins == at, [left + 2, left + BARS_WIDTH - 2]
        x = np.interp(rows.target[chosen], self.limits, ends)
        mean = float(np.interp(mean_of(rows, chosen), self.limits, ends))
        spread = (np.arange(len(x)) * 0.618 + 0.5) % 1 * (ROW - 8)  # so that equal rows don't hide each other
        return [
            _dots(x, top + 4 + spread),
            Polyline(((mean, top + 2), (mean, top + ROW - 2)), MEAN_COLOUR, width=2),
        ]

    def _stacked(self, lengths: Floats) -> Iterator[tuple[float, float, str]]:
        for end, length, colour in zip(
            lengths.cumsum().tolist(), lengths.tolist(), self.colours, strict=True
        ):
            if length:
                yield end - length, length, colour

    def _limit_names(self) -> list[str]:
        return [quantity(it, 10 * (self.limits[1] - self.limits[0])) for it in self.limits]

    def _value_name(self, value: str) -> str:
        first, *rest = chopped(legible(value).translate(self.escapes), NAME_CELLS) or [""]
        return f"{first}…" if rest else first


def _name(right: float, baseline: float, text: str) -> Label:
    return Label(right, baseline, text, TINY_FONT, FAINT_INK, anchor="end")


def _number(attribute: Attribute, number: float, spread: float) -> str:
    return quantity(number, spread) if attribute.kind == "numeric" else exact_threshold(attribute, number)


def _dots(x: Floats, y: Floats) -> Dots:
    step = -(-len(x) // MOST_DOTS)
    return Dots(tuple(zip(x[::step].tolist(), y[::step].tolist(), strict=True)), DOT_COLOUR)
