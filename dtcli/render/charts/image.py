"""A chart as PNG, PDF or SVG, drawn by matplotlib."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from dtcli.render.charts.chart import Chart, Panel
from dtcli.render.pictures.fonts import fonts_for
from dtcli.render.pictures.palette import FAINT_INK, INK, tint
from dtcli.render.pictures.shapes import wrapped
from dtcli.render.pictures.tree_image import UNDATED
from dtcli.render.text import legible

CELLS_PER_AXIS = 60  # about so many digits fit along one
MOST_LINES = 3  # of a label
# Each series differs in shape too, for readers who can't tell its colour.
MARKERS = "osD^vPX*"
DASHES = "-", "--", "-.", ":", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (9, 1, 2, 1))
STYLE = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",  # text stays text, in the viewer's fonts
    "svg.hashsalt": "dtree",  # the same chart gives the same bytes
    "lines.linewidth": 2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def chart_figure(chart: Chart) -> Figure:
    with _drawn(chart, "png") as figure:
        return figure


def chart_image(chart: Chart, form: str) -> bytes:
    """`form` is png, pdf or svg."""
    image = io.BytesIO()
    with _drawn(chart, form) as figure:
        figure.savefig(image, format=form, dpi=150, metadata=UNDATED[form])
    return image.getvalue()


@contextmanager
def _drawn(chart: Chart, form: str) -> Iterator[Figure]:
    """The figure, with our style in force."""
    found = fonts_for(legible(_text_of(chart)))
    if form == "svg":  # the viewer may have more fonts
        found = found._replace(escapes={})
    found.report()

    def label(text: str, cells: int = 40, most: int | None = MOST_LINES) -> str:
        lines = wrapped(legible(text).translate(found.escapes), cells)
        return "\n".join(lines[:most]) + ("…" if most and lines[most:] else "")

    fonts = {"font.family": [*found.families, "sans-serif"]}
    with style.context(["default", STYLE | fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        alone = len(chart.panels) == 1
        figure = Figure((8, 5.5) if alone else (11, 6.5), layout="constrained")
        figure.suptitle(label(chart.title, 70 if alone else 100))
        if chart.caption:
            caption = label(chart.caption, 120 if alone else 165, None)
            figure.supxlabel(caption, x=0.01, ha="left", fontsize=8, color=FAINT_INK)
        for at, panel in enumerate(chart.panels, 1):
            _draw(figure.add_subplot(1, len(chart.panels), at), panel, label)
        yield figure


def _draw(axes: Axes, panel: Panel, label: Callable[..., str]) -> None:
    if ground := panel.ground:
        shades = ListedColormap([tint(series.colour) for series in panel.series])
        axes.pcolormesh(*ground[:3], cmap=shades, vmin=-0.5, vmax=shades.N - 0.5, rasterized=True)
        axes.add_collection(
            LineCollection(list(ground.borders), colors=FAINT_INK, linewidths=0.9, zorder=1.5)
        )
    else:
        axes.grid(alpha=0.3)
    lines = []
    for at, series in enumerate(panel.series):
        dashes, marker = DASHES[at % len(DASHES)], MARKERS[at % len(MARKERS)]
        looks: dict[str, dict[str, Any]] = {
            "curve": {"linestyle": dashes},
            "points": {"linestyle": dashes, "marker": marker, "markersize": 4},
            "dots": {"linestyle": "", "marker": marker, "markersize": 5, "mec": INK, "mew": 0.4},
            "guide": {"linestyle": ":", "linewidth": 1.2, "zorder": 1.9},
            "mark": {"linestyle": "", "marker": "*", "markersize": 15, "mec": INK, "mew": 0.6},
        }
        lines += axes.plot(series.x, series.y, color=series.colour, clip_on=False, **looks[series.style])
    axes.set_xscale("log" if panel.x.log else "linear")
    axes.minorticks_off()
    for drawn, axis in (axes.xaxis, panel.x), (axes.yaxis, panel.y):
        drawn.set_label_text(label(axis.label, 50))
        if axis.ticks:
            names = [label(name, 24) for name in axis.ticks.values()]
            crowded = drawn is axes.xaxis and len(names) * max(map(len, names)) > 60
            slant: dict[str, Any] = (
                {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
            )
            drawn.set_ticks(list(axis.ticks), names, **slant)
    axes.set(xlim=panel.x.limits, ylim=panel.y.limits)
    _name_thresholds(axes, panel)
    names = [label(series.name, 24 if ground else 50) for series in panel.series]
    if ground:
        axes.figure.legend(lines, names, loc="outside right center")
    else:
        abreast = len(names) if sum(map(len, names)) < 60 else 1
        axes.legend(lines, names, ncols=abreast, loc="upper center", bbox_to_anchor=(0.5, -0.13))


def _name_thresholds(axes: Axes, panel: Panel) -> None:
    """Along the top and the right, as many as have room."""
    for axis, add, side in (panel.x, axes.secondary_xaxis, "top"), (panel.y, axes.secondary_yaxis, "right"):
        if not axis.thresholds:
            continue
        cells = max(map(len, axis.thresholds.values())) + 1 if side == "top" else 2.2
        room = (axis.limits[1] - axis.limits[0]) * cells / CELLS_PER_AXIS
        named: list[float] = []
        for cut in axis.thresholds:
            if all(abs(cut - other) > room for other in named):
                named.append(cut)
        opposite = add(side)  # type: ignore[arg-type]
        opposite.set_ticks(named, [axis.thresholds[cut] for cut in named], fontsize=9, color=FAINT_INK)


def _text_of(chart: Chart) -> str:
    texts = [chart.title, chart.caption]
    for panel in chart.panels:
        texts += [it for axis in (panel.x, panel.y) for it in (axis.label, *(axis.ticks or {}).values())]
        texts += [each.name for each in panel.series]
    return "".join(texts)
