"""A picture as shapes, which SVG and matplotlib both draw. Lengths are in pixels, and y runs downwards."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from dtcli.render.pictures.palette import INK
from dtcli.render.terminal.screen import Screen, Span, width_of

FONT, SMALL_FONT, TINY_FONT = 13, 11, 10
LINE_CELLS = 30  # of text in a box
DASHES = 4, 3
DOT_RADIUS, DOT_OPACITY = 1.6, 0.55
# In ems, no less than in bold Helvetica and Arial. The viewer picks the font, so nothing can be measured.
WIDTHS = dict.fromkeys(" .,:;!'|()[]{}/\\-fijlrtI", 0.39) | dict.fromkeys("mwMW@%", 0.98)
Point = tuple[float, float]


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    outline: str | None = None
    radius: int = 0
    dashed: bool = False


class Label(NamedTuple):
    """One line of text."""

    x: float
    baseline: float
    text: str
    size: int = FONT
    colour: str = INK
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"


class Polyline(NamedTuple):
    points: tuple[Point, ...]
    colour: str
    dashed: bool = False
    width: int = 1


class Dots(NamedTuple):
    points: tuple[Point, ...]
    colour: str


Shape = Rectangle | Label | Polyline | Dots


class ShapeGroup(NamedTuple):
    """Shapes that are measured from one point, and drawn in order."""

    x: float
    y: float
    shapes: Sequence[Shape]


class Picture(NamedTuple):
    title: str
    width: int
    height: int
    parts: list[ShapeGroup]


def wrapped(text: str, cells: int = LINE_CELLS) -> list[str]:
    """Short lines, broken between words where there are any."""
    if width_of(text) <= cells:
        return [text]
    return list(Screen(cells).wrap([*map(Span, re.split("(?<= )", text))]))


@lru_cache(4096)
def text_width(line: str, font: int) -> float:
    return font * sum(map(_ems, line))


@lru_cache(4096)
def _ems(character: str) -> float:
    if character.isascii():
        return WIDTHS.get(character, 0.78 if character.isupper() or character == "&" else 0.61)
    return 1.3 if character > "\uffff" else (0, 0.85, 1.05)[width_of(character)]
