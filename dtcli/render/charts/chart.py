"""What a chart is made of. Its text is plain: whatever draws it escapes it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from dtcli.data.table import Column, Floats
from dtcli.io.write.columns import OutColumn


class Axis(NamedTuple):
    label: str
    limits: tuple[float, float]
    ticks: dict[float, str] | None = None  # None: round numbers
    log: bool = False
    thresholds: dict[float, str] | None = None  # named on the opposite side, the weightiest first


class Series(NamedTuple):
    name: str
    colour: str
    x: Floats
    y: Floats
    style: Literal["curve", "points", "dots", "mark", "guide"] = "curve"  # points are joined; dots aren't


class Ground(NamedTuple):
    """Cells behind the series."""

    x_edges: Floats
    y_edges: Floats
    owners: Column  # by y and x: the position of the series whose colour the cell takes
    borders: Floats  # lines between regions, each as two points


class Panel(NamedTuple):
    x: Axis
    y: Axis
    series: list[Series]
    ground: Ground | None = None


class Chart(NamedTuple):
    title: str
    panels: list[Panel]
    columns: Sequence[OutColumn]
    caption: str = ""  # what it takes to draw it again
