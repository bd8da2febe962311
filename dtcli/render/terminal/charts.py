"""A chart in a terminal. plotext draws the canvas; names go around it, since it misplaces wide characters."""

from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
import plotext

from dtcli.render.charts.chart import Axis, Chart, Panel
from dtcli.render.pictures.palette import PAPER, mixed
from dtcli.render.terminal.screen import Screen, Span
from dtcli.render.text import multiples, round_step

HEIGHT, WIDEST, NARROWEST = 20, 110, 30
MOST_THRESHOLDS = 12
SIGNS = "o*#+x%@"
SHADES = ".:-~'/^="  # of regions: quieter than the letters of their rows
ASCII_FRAME = str.maketrans("─│┌┐└┘┬┴├┤┼", "-|+++++++++")


def chart_lines(chart: Chart, screen: Screen) -> Iterator[str]:
    yield from screen.paragraph(chart.title, "bold")
    for panel in chart.panels:
        own = ascii_uppercase if panel.ground else SIGNS
        signs = "".join("." if it.style == "guide" else own[at] for at, it in enumerate(panel.series))
        yield ""
        yield from screen.paragraph(_caption(panel.y))
        yield from _canvas(panel, screen, signs)
        yield from (line.center(_width(screen)).rstrip() for line in screen.paragraph(_caption(panel.x)))
        keys = map("{} {}".format, signs, SHADES) if panel.ground else signs
        entries = zip(keys, panel.series, strict=False)
        yield from screen.wrap(
            [Span(f"{sign} {screen.text(it.name)}   ", _visible(it.colour)) for sign, it in entries]
        )
        if panel.ground:
            yield from screen.paragraph("Letters are rows, and the shading is the tree's answer.", "dim")
        for axis in panel.x, panel.y:
            if axis.thresholds:
                named = [axis.thresholds[cut] for cut in sorted([*axis.thresholds][:MOST_THRESHOLDS])]
                more = ", and others" if len(named) < len(axis.thresholds) else ""
                yield from screen.paragraph(f"Thresholds of {axis.label}: {', '.join(named)}{more}")
    if chart.caption:
        yield from screen.paragraph(chart.caption, "dim")


def _width(screen: Screen) -> int:
    return max(min(screen.width, WIDEST), NARROWEST)


def _canvas(panel: Panel, screen: Screen, signs: str) -> list[str]:
    width = _width(screen)
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, HEIGHT)
    plotext.theme("clear")
    if ground := panel.ground:
        x, y = np.meshgrid(np.linspace(*panel.x.limits, 2 * width), np.linspace(*panel.y.limits, 2 * HEIGHT))
        owners = ground.owners[ground.y_edges[1:-1].searchsorted(y), ground.x_edges[1:-1].searchsorted(x)]
        for at, series in enumerate(panel.series):
            cells = x[owners == at].tolist(), y[owners == at].tolist()
            plotext.scatter(*cells, marker=SHADES[at], color=_rgb(series.colour), style="dim")
    across = np.log10 if panel.x.log else np.asarray
    for sign, series in sorted(zip(signs, panel.series, strict=True), key=lambda it: it[1].style != "guide"):
        draw = plotext.plot if series.style in ("curve", "points", "guide") else plotext.scatter
        draw(across(series.x).tolist(), series.y.tolist(), marker=sign, color=_rgb(series.colour))
    x_ticks, y_ticks = _ticks(panel.x), _ticks(panel.y)
    plotext.xlim(*across(panel.x.limits).tolist())
    plotext.ylim(*panel.y.limits)
    plotext.xticks(across(list(x_ticks)).tolist(), list(x_ticks.values()))
    plotext.yticks(list(y_ticks), list(y_ticks.values()))
    canvas: str = plotext.build() if screen.colour else plotext.uncolorize(plotext.build())
    return [
        line.rstrip() for line in (canvas if screen.unicode else canvas.translate(ASCII_FRAME)).splitlines()
    ]


def _visible(colour: str) -> str:
    """On a dark terminal too."""
    return mixed(colour, PAPER, 0.35) if max(bytes.fromhex(colour[1:])) < 128 else colour


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(_visible(colour)[1:]))


def _numbered(axis: Axis) -> bool:
    """Whether its ticks' names would not fit on the canvas, so that numbers stand for them."""
    names = list((axis.ticks or {}).values())
    room = min(12, 70 // len(names) - 1)
    return not all(name.isascii() and name.isprintable() and len(name) <= room for name in names)


def _caption(axis: Axis) -> str:
    if not (axis.ticks and _numbered(axis)):
        return axis.label
    return f"{axis.label}: " + ", ".join(f"{at} = {name}" for at, name in enumerate(axis.ticks.values(), 1))


def _ticks(axis: Axis) -> dict[float, str]:
    if axis.ticks:
        return {place: str(at) for at, place in enumerate(axis.ticks, 1)} if _numbered(axis) else axis.ticks
    low, high = axis.limits
    return {tick: f"{tick:,.12g}" for tick in multiples(round_step((high - low) / 6), low, high)}
