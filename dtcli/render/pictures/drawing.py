"""A tree as shapes: a box for each node, the branches between them, and a key."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from dtcli.data.table import Table
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import positive_of
from dtcli.render.pictures.cards import Card, cards, legend, shares
from dtcli.render.pictures.layout import Position, Size, place
from dtcli.render.pictures.palette import FAINT_INK, INK, LINE, PAPER
from dtcli.render.pictures.shapes import (
    FONT,
    LINE_CELLS,
    SMALL_FONT,
    Label,
    Picture,
    Point,
    Polyline,
    Rectangle,
    Shape,
    ShapeGroup,
    text_width,
    wrapped,
)
from dtcli.render.text import legible

LEADING, PADDING, MARGIN, BAR, SWATCH = 16, 9, 16, 6, 12
NOTE_CELLS = 48
WIDEST = 1200  # a tree that would be wider grows from left to right


class Paragraph(NamedTuple):
    lines: tuple[str, ...]
    font: int
    width: float
    height: float

    def labels(self, x: float, top: float, colour: str = INK, bold: bool = False) -> list[Label]:
        return [
            Label(x, top + LEADING * at + 12, line, self.font, colour, bold)
            for at, line in enumerate(self.lines)
        ]


class NodeBox(NamedTuple):
    width: float
    height: float
    shapes: list[Shape]


class NodeParts(NamedTuple):
    branch: ShapeGroup | None  # the line that leads to it
    box: ShapeGroup
    inset: ShapeGroup | None


class Layout(NamedTuple):
    title: str
    width: int
    height: int
    heading: ShapeGroup
    nodes: list[NodeParts]
    footer: ShapeGroup | None

    def picture(self) -> Picture:
        parts = [self.heading, *(part for node in self.nodes for part in node), self.footer]
        return Picture(self.title, self.width, self.height, [part for part in parts if part])


def tree_picture(
    model: TreeModel,
    depth: int | None = None,
    details: bool = False,
    table: Table | None = None,
    caption: str = "",
    escapes: Mapping[int, str] | None = None,
) -> Picture:
    """Each test gets a histogram of the rows of any `table`. `escapes` stand for what no font can draw."""
    drawing, shown = Drawing(model, escapes or {}, table, depth), list(cards(model, depth, details))
    return drawing.layout(shown, list(map(drawing.box, shown)), caption).picture()


class Drawing:
    def __init__(
        self, model: TreeModel, escapes: Mapping[int, str], table: Table | None, depth: int | None
    ) -> None:
        self.model, self.escapes, self.paragraph = model, escapes, cache(self._paragraph)
        self.colours, self.mixes = shares(model)
        self.insets: dict[int, NodeBox] = {}
        if table is not None:
            self._add_histograms(table, depth)

    def _add_histograms(self, table: Table, depth: int | None) -> None:
        from dtcli.evaluate.nodes import rows_at_tests
        from dtcli.render.pictures.histograms import HistogramDrawer

        drawer = HistogramDrawer(self.model, table, self.escapes)
        for node, rows in rows_at_tests(self.model, table, depth):
            self.insets[node] = NodeBox(*drawer.draw(node, rows))

    def layout(self, shown: list[Card], boxes: list[NodeBox], caption: str) -> Layout:
        labels = [self.paragraph(card.edge) for card in shown]
        parents = [card.parent for card in shown]
        sizes, tags = [Size(*box[:2]) for box in boxes], [Size(it.width + 4, it.height) for it in labels]
        places = place(parents, sizes, tags, 14)
        self.sideways = max(at.middle for at in places) > WIDEST
        if self.sideways:
            sizes, tags = ([Size(*size[::-1]) for size in each] for each in (sizes, tags))
            places = place(parents, sizes, tags, 6)
        sized = list(zip(places, sizes, tags, strict=True))
        width, height = self._point(
            max(at.middle + max(size.across, tag.across) / 2 for at, size, tag in sized),
            max(at.start + size.along for at, size, _ in sized),
        )
        heading = self._heading(max(width, 400))
        nodes, footer, top = [], None, heading.height + 2 * MARGIN
        for card, box, label, (at, size, tag) in zip(shown, boxes, labels, sized, strict=True):
            branch = histogram = None
            if card.parent >= 0:
                parent = places[card.parent]
                stem = parent.middle, parent.start + sizes[card.parent].along
                x, y, shapes = self._branch(stem, at, label, tag)
                branch = ShapeGroup(MARGIN + x, top + y, shapes)
            x, y = self._point(at.middle - size.across / 2, at.start)
            placed = ShapeGroup(MARGIN + round(x), top + round(y), box.shapes)
            if inset := self.insets.get(card.node):
                x, y = x + (box.width - inset.width) / 2, y + box.height - inset.height - 4
                histogram = ShapeGroup(MARGIN + round(x), top + round(y), inset.shapes)
            nodes.append(NodeParts(branch, placed, histogram))
        width, bottom = max(width, heading.width), round(top + height)
        if caption:
            words = self._paragraph(legible(caption), SMALL_FONT, int(max(width, 400) / SMALL_FONT / 0.58))
            lines = [it._replace(anchor="start") for it in words.labels(0, 0, FAINT_INK)]
            footer = ShapeGroup(MARGIN, bottom + MARGIN, lines)
            width, bottom = max(width, words.width), round(bottom + MARGIN + words.height)
        title = f"Decision tree for {legible(self.model.schema.target.name)}"
        legend = ShapeGroup(MARGIN, MARGIN, heading.shapes)
        return Layout(title, round(width + 2 * MARGIN), bottom + MARGIN, legend, nodes, footer)

    def _point(self, across: float, along: float) -> Point:
        return (along, across) if self.sideways else (across, along)

    def _paragraph(self, text: str, font: int = FONT, cells: int = LINE_CELLS) -> Paragraph:
        lines = tuple(line for it in text.translate(self.escapes).split("\n") for line in wrapped(it, cells))
        return Paragraph(lines, font, max(text_width(line, font) for line in lines), LEADING * len(lines))

    def _branch(self, stem: Point, at: Position, label: Paragraph, tag: Size) -> ShapeGroup:
        """From the parent's `stem` to a node's box, measured from the label that breaks it."""
        middle, along = round(at.middle), round(at.label)
        aside, fork, clear = round(stem[0]) - middle, round(at.fork) - along, round(tag.along / 2) + 2
        point = self._point
        before = point(aside, round(stem[1]) - along), point(aside, fork), point(0, fork), point(0, -clear)
        after = point(0, clear), point(0, round(at.start) - along)
        shapes: list[Shape] = [
            Polyline(before, LINE),
            Polyline(after, LINE),
            *label.labels(0, -label.height / 2),
        ]
        return ShapeGroup(*point(middle, along), shapes)

    def box(self, card: Card, least_width: float = 0, least_height: float = 0) -> NodeBox:
        title = self.paragraph(card.title)
        note = self.paragraph("\n".join([card.note, *card.details]), SMALL_FONT, NOTE_CELLS)
        inset, words = None if card.colour else self.insets.get(card.node), title.height + note.height
        width: float = round(max(title.width, note.width, inset.width if inset else 0)) + 2 * PADDING
        height = words + PADDING + (BAR + 2 if self.colours else 0) + (inset.height + 4 if inset else 0)
        top = (max(least_height - height, 0) // 2) if card.colour else 0
        width, height = max(width, least_width), max(height, least_height)
        fill, outline, ink = card.colours
        shapes = [
            Rectangle(0, 0, width, height, fill, outline, radius=9 if card.colour else 0, dashed=card.folded),
            *title.labels(width / 2, top + 4, ink, bold=True),
            *note.labels(width / 2, top + 3 + title.height, ink if card.fill else FAINT_INK),
            *self._bar(self.mixes[card.node], top + words + 5, width - 2 * PADDING),
        ]
        if card.fill and inset:  # a histogram's colours need a white ground
            shapes.append(Rectangle(3, height - inset.height - 7, width - 6, inset.height + 4, PAPER))
        return NodeBox(width, height, shapes)

    def _bar(self, mix: Sequence[float], top: float, width: float) -> list[Shape]:
        patches: list[Shape] = []
        left: float = PADDING
        for colour, share in zip(self.colours, mix, strict=True):
            if share:
                patches.append(Rectangle(left, top, share * width, BAR, colour))
                left += share * width
        return patches

    def _heading(self, room: float) -> NodeBox:
        """The name of the class, and the key to its colours."""
        title, key = legend(self.model, bool(self.insets))
        shaded = positive_of(self.model) is not None
        name = self.paragraph(title, FONT, 2 * LINE_CELLS if shaded else LINE_CELLS)
        shapes: list[Shape] = [it._replace(anchor="start") for it in name.labels(0, 0, bold=True)]
        x, y, width, bottom = name.width + MARGIN, 0.0, name.width, name.height
        for text, colour in key:
            words = self.paragraph(text)
            length = SWATCH + 5 + words.width
            if x + length > room:
                x, y = 0, bottom + 4
            shapes.append(Rectangle(x, y + 2, SWATCH, SWATCH, colour, LINE if shaded else None))
            shapes += [it._replace(anchor="start") for it in words.labels(x + SWATCH + 5, y)]
            width, bottom = max(width, x + length), max(bottom, y + words.height)
            x += length + MARGIN
        return NodeBox(width, bottom, shapes)
