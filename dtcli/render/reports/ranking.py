"""How well a model's probabilities rank rows, and how true they are."""

from collections.abc import Iterator

from dtcli.evaluate.deciding import Ranked
from dtcli.evaluate.metrics.score import Score
from dtcli.render.rates import lift, rate
from dtcli.render.reports.document import Block, Document, Figures, Prose, Remark, Summary, SummaryRow
from dtcli.render.text import amount, counted, decimal, exact_number, percent


def measure_figures(score: Score, label: int | None = None) -> list[SummaryRow]:
    """The rows of a summary. KS is of the class with this `label`, if one is given."""
    ks = score.weighted_average["ks"] if label is None else score.rankings[label].ks
    return [
        ("Log loss", decimal(score.log_loss, 4), "of the probabilities; 0 is perfect"),
        ("Brier score", decimal(score.brier, 4), ""),
        ("KS", decimal(ks, 4), "0 is no separation, 1 is perfect"),
    ]


def ranking_blocks(ranked: Ranked) -> Document:
    return [*gains_blocks(ranked), *calibration_blocks(ranked)]


def decision_blocks(ranked: Ranked) -> Iterator[Block]:
    if ranked.threshold is None:
        return
    made = ranked.decision
    yield Prose(
        f"The answer is {ranked.name} where its probability is at least {exact_number(ranked.threshold)}."
    )
    chosen = counted(made["rows"], "row")
    if ranked.top is not None and percent(ranked.top) != percent(made["share"]):
        chosen += f"; the nearest to {100 * ranked.top:g}% that keeps ties together"
    yield Summary(
        [
            ("Chosen", percent(made["share"]), chosen),
            ("Rate", percent(made["rate"]), f"{amount(made['found'])} of those have the class"),
            ("Gain", percent(made["gain"]), "of all the rows that have it"),
            ("Lift", lift(made["lift"]), "1 is chance"),
        ]
    )


def gains_blocks(ranked: Ranked) -> Iterator[Block]:
    gains = ranked.gains
    columns = {
        "threshold": map(_threshold, gains.threshold),
        "rows": map(amount, gains.rows),
        "share": map(rate, gains.share),
        "found": map(amount, gains.found),
        "gain": map(rate, gains.gain),
        "rate": map(rate, gains.rate),
        "lift": map(lift, gains.lift),
        "band rate": map(rate, gains.band_rate),
        "predicted": map(rate, gains.band_predicted),
    }
    rows = [*zip(*columns.values(), strict=True)]
    yield Figures([*columns], rows, caption=f"Gains and lift of {ranked.name}")
    yield Remark("Each line counts the rows at or above its threshold. Its band is the rows that it adds.")


def calibration_blocks(ranked: Ranked) -> Iterator[Block]:
    rows = [
        [f"{low:.1f} to {high:.1f}", amount(rows), rate(predicted), rate(observed)]
        for low, high, rows, predicted, observed in zip(*ranked.calibration, strict=True)
    ]
    yield Figures(["probability", "rows", "predicted", "rate"], rows, caption=f"Calibration of {ranked.name}")


def _threshold(threshold: float) -> str:
    return max(decimal(threshold), exact_number(threshold), key=len)
