"""The chart of a model's regions over two attributes."""

from functools import partial
from itertools import pairwise

import numpy as np

from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Column
from dtcli.evaluate.regions import Regions, Side
from dtcli.io.values.dates import format_date
from dtcli.io.write.columns import NumberColumn, OutColumn, TextColumn
from dtcli.render.charts.chart import Axis, Chart, Ground, Panel, Series
from dtcli.render.pictures.cards import class_key
from dtcli.render.pictures.palette import SCALE, class_colours, mixed
from dtcli.render.text import counted
from dtcli.render.words import cell_text, exact_threshold, quantity, sides
from dtcli.runtime.feedback import note

MOST_DOTS = 2000
MOST_NAMED_TICKS = 25
BANDS = 5  # of a numeric class
DAY = 86_400_000
MOST_HELD = 4  # attributes that the title names


def boundary_chart(regions: Regions, source: str) -> Chart:
    model, x, y, answers, actual, borders, held = regions
    random = np.random.default_rng(0)
    rows = np.sort(random.permutation(len(actual))[:MOST_DOTS])
    if len(rows) < len(actual):
        note(f"The dots are a random {len(rows):,} of the {len(actual):,} rows.")
    across, up = (
        side.seen[rows] + (random.uniform(-0.3, 0.3, len(rows)) if side.attribute.kind == "nominal" else 0)
        for side in (x, y)
    )
    legend, owners, groups = _bands(regions) if model.schema.regression else _classes(regions)
    series = [
        Series(name, colour, across[groups[rows] == at], up[groups[rows] == at], "dots")
        for at, (name, colour) in enumerate(legend)
    ]
    panel = Panel(_axis(x), _axis(y), series, Ground(x.edges, y.edges, owners, borders))
    grid = np.meshgrid(x.middles, y.middles)
    columns = map(_column, (x.attribute, y.attribute, model.schema.target), (*grid, answers))
    leaves = counted(model.leaves, *(["rule"] if model.kind == "rules" else ["leaf", "leaves"]))
    title = f"Regions of {model.schema.target.name}, {leaves}: {source}"
    return Chart(title + _held(model.schema, held), [panel], list(columns))


def _held(schema: Schema, held: dict[int, float]) -> str:
    texts = {schema.attributes[at].name: cell_text(schema.attributes[at], it) for at, it in held.items()}
    words = [f"{name}: {'missing' if text is None else text}" for name, text in texts.items()]
    if len(words) > MOST_HELD:
        return f" (with {len(words)} other attributes at their typical values)"
    return f" (with {', '.join(words)})" if words else ""


def _classes(regions: Regions) -> tuple[list[tuple[str, str]], Column, Column]:
    """A key, and the entry in it of each cell and of each row."""
    classes, totals = regions.model.schema.classes, regions.model.training_totals
    colours = class_colours(np.ones(len(classes)) if totals is None else totals)  # as in a tree's picture
    legend = class_key(classes, colours)
    entries = np.array([*map([colour for _, colour in legend].index, colours)])
    return legend, entries[regions.answers], entries[regions.actual]


def _bands(regions: Regions) -> tuple[list[tuple[str, str]], Column, Column]:
    edges = np.quantile(regions.actual, np.linspace(0, 1, BANDS + 1))
    edges = np.append(edges[0], np.unique(edges[1:]))
    scale = float(np.ptp(edges)) * 10
    legend = [
        (f"{quantity(low, scale)} to {quantity(high, scale)}", mixed(*SCALE, at / max(len(edges) - 2, 1)))
        for at, (low, high) in enumerate(pairwise(edges))
    ]
    return legend, np.searchsorted(edges[1:-1], regions.answers), np.searchsorted(edges[1:-1], regions.actual)


def _axis(side: Side) -> Axis:
    attribute, ticks = side.attribute, None
    if attribute.kind == "nominal":
        named = [(float(code), value) for code, value in enumerate(attribute.values)]
        ticks = dict(named[:: len(named) // (MOST_NAMED_TICKS + 1) + 1])
    elif attribute.kind == "date":
        unit = DAY if np.ptp(side.seen) > 4 * DAY else 1000
        moments = (np.linspace(side.seen.min(), side.seen.max(), 4) / unit).round() * unit
        ticks = {moment: format_date(moment) for moment in moments.tolist()}
    elif attribute.kind == "time":
        unit = 60 if np.ptp(side.seen) > 600 else 1
        times = (np.linspace(side.seen.min(), side.seen.max(), 4) / unit).round() * unit
        ticks = {time: exact_threshold(attribute, time) for time in times.tolist()}
    thresholds = {cut: sides(attribute, cut, written=True)[2] for cut in side.thresholds}
    return Axis(attribute.name, (side.edges[0], side.edges[-1]), ticks, thresholds=thresholds)


def _column(attribute: Attribute, cells: Column) -> OutColumn:
    if attribute.kind == "nominal":
        return TextColumn(attribute.name, attribute.values, cells.ravel())
    if attribute.kind in ("date", "time"):
        write = format_date if attribute.kind == "date" else partial(exact_threshold, attribute)
        moments, codes = np.unique(cells.ravel(), return_inverse=True)
        return TextColumn(attribute.name, list(map(write, moments.tolist())), codes.astype(np.int32))
    return NumberColumn(attribute.name, cells.ravel())
