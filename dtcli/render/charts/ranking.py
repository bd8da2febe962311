"""ROC, gains, lift and calibration plots: of each class against the rest, or of the `positive` one."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.evaluate.curves import Thresholds, thresholds
from dtcli.evaluate.metrics.score import Score
from dtcli.io.write.columns import NumberColumn, TextColumn
from dtcli.ranking.tables import Calibration, Gains, calibration, gains_curve, gains_table
from dtcli.render.charts.chart import Axis, Chart, Panel, Series
from dtcli.render.pictures.palette import COLOURS, LINE, commonest
from dtcli.render.text import decimal

SHARES = np.arange(1, 501) / 500  # of the rows, at which a curve is drawn
CHOSEN = Axis("rows chosen, the likeliest first (%)", (0, 100))


def _ranked_classes(
    score: Score, classes: Sequence[str], positive: str | None
) -> tuple[list[int], list[int]]:
    """The classes that have a curve, or just the `positive` one; and those of them that are drawn."""
    labels = [
        label
        for label, ranking in enumerate(score.rankings)
        if positive in (None, classes[label]) and all(len(side.values) for side in ranking)
    ]
    if not labels:
        raise DtreeError("A curve needs test rows both of its class and of another, but one kind is absent.")
    return labels, [labels[at] for at in commonest(score.confusion.actual[labels])]


def roc_chart(score: Score, classes: Sequence[str], positive: str | None, source: str) -> Chart:
    """Each class against the rest, or just the `positive` one."""
    labels, drawn = _ranked_classes(score, classes, positive)
    curves = {label: thresholds(score.rankings[label]) for label in labels}
    roc, prc = [], []
    for label, colour in zip(drawn, COLOURS, strict=False):
        name, ranking = classes[label], score.rankings[label]
        _, alarms, recall, precision = curves[label]
        roc.append(Series(f"{name} (area {decimal(ranking.roc_area)})", colour, alarms, recall))
        steps = recall.repeat(2)[1:-1], precision[1:].repeat(2)  # whose area is the average precision
        prc.append(Series(f"{name} (area {decimal(ranking.prc_area)})", colour, *steps))
    roc.append(Series("chance (area 0.500)", LINE, np.array([0.0, 1.0]), np.array([0.0, 1.0]), "guide"))
    unit = -0.02, 1.02
    panels = [
        Panel(Axis("false positive rate", unit), Axis("true positive rate", unit), roc),
        Panel(Axis("recall", unit), Axis("precision", unit), prc),
    ]
    return _chart("ROC and precision-recall curves", source, panels, classes, curves, drawn)


def gains_chart(score: Score, classes: Sequence[str], positive: str | None, source: str) -> Chart:
    labels, drawn = _ranked_classes(score, classes, positive)
    curves, shares = {it: gains_curve(score.ranking(it)) for it in labels}, np.append(0, SHARES)
    series = []
    for label, colour in zip(drawn, COLOURS, strict=False):
        name = f"{classes[label]} (KS {decimal(score.rankings[label].ks)})"
        series.append(Series(name, colour, 100 * shares, 100 * _gain_at(shares, curves[label])))
    if len(drawn) == 1:
        series.append(
            Series("perfect", COLOURS[2], *_line(0, 0, 100 * curves[drawn[0]].rate[-1], 100, 100, 100))
        )
    series.append(Series("chance", LINE, *_line(0, 0, 100, 100), "guide"))
    panel = Panel(CHOSEN, Axis("rows of the class found (%)", (0, 102)), series)
    return _chart("Gains", source, [panel], classes, curves, drawn)


def lift_chart(score: Score, classes: Sequence[str], positive: str | None, source: str) -> Chart:
    labels, drawn = _ranked_classes(score, classes, positive)
    curves, shares = {it: gains_curve(score.ranking(it)) for it in labels}, SHARES[SHARES >= 0.01]
    series = [
        Series(classes[label], colour, 100 * shares, _gain_at(shares, curves[label]) / shares)
        for label, colour in zip(drawn, COLOURS, strict=False)
    ]
    series.append(Series("chance", LINE, *_line(0, 1, 100, 1), "guide"))
    panel = Panel(CHOSEN, Axis("lift", (0, 1.08 * max(it.y.max() for it in series))), series)
    return _chart("Lift", source, [panel], classes, curves, drawn)


def calibration_chart(score: Score, classes: Sequence[str], positive: str | None, source: str) -> Chart:
    """One class also gets the bands of its gains table, since a rare one fills few ranges of probability."""
    labels, drawn = _ranked_classes(score, classes, positive)
    tables = {it: calibration(score.ranking(it)) for it in labels}
    series = [
        Series(classes[it], colour, 100 * tables[it].predicted, 100 * tables[it].rate, "points")
        for it, colour in zip(drawn, COLOURS, strict=False)
    ]
    if len(drawn) == 1:
        bands = gains_table(score.ranking(drawn[0]))
        points = 100 * bands.band_predicted, 100 * bands.band_rate
        series.append(Series("bands of the gains table", COLOURS[1], *points, "dots"))
    most = min(1.1 * max(max(it.x.max(), it.y.max()) for it in series), 100)
    series.append(Series("perfect", LINE, *_line(0, 0, most, most), "guide"))
    limits = -0.02 * most, 1.02 * most
    panel = Panel(Axis("predicted probability (%)", limits), Axis("observed rate (%)", limits), series)
    return _chart("Calibration", source, [panel], classes, tables, drawn)


def _gain_at(shares: Floats, curve: Gains) -> Floats:
    """Among tied rows it rises evenly, as it would on average if they were taken at random."""
    return np.asarray(np.interp(shares, np.append(0, curve.share), np.append(0, curve.gain)))


def _line(*corners: float) -> tuple[Floats, Floats]:
    return np.array(corners[::2], float), np.array(corners[1::2], float)


def _chart(
    subject: str,
    source: str,
    panels: list[Panel],
    classes: Sequence[str],
    tables: Mapping[int, Thresholds | Gains | Calibration],
    drawn: Sequence[int],
) -> Chart:
    owners = np.repeat(list(tables), [len(it[0]) for it in tables.values()]).astype(np.int32)
    values = map(np.concatenate, zip(*tables.values(), strict=True))
    columns = map(NumberColumn, tables[drawn[0]]._fields, values)
    which = f" of the {len(drawn)} commonest classes" if len(drawn) < len(tables) else ""
    return Chart(f"{subject}{which}: {source}", panels, [TextColumn("class", classes, owners), *columns])
