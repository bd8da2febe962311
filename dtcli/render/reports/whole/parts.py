"""The report's own parts: the data, the charts, importance, and how to repeat it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from dtcli.evaluate.importance import Importance
from dtcli.model.base import Model
from dtcli.model.tree import Tree
from dtcli.render.charts.chart import Chart
from dtcli.render.reports.describe import describe_report
from dtcli.render.reports.document import Block, Heading, Image, Prose, Remark, Verbatim
from dtcli.render.reports.importance import importance_report
from dtcli.render.text import counted, exact_number, percent, printable

MOST_ENDS = 16  # leaves and folded branches, in a picture that can be read on A4
FEW_LEAVES = 6  # the picture of a bigger tree has small print
MOST_LISTED = 40  # columns, or attributes by importance


def opening(model: Model, scheme: str, summary: dict[str, Any]) -> Iterator[Block]:
    yield from (Heading(f"Predicting {model.schema.target.name}", 1), Prose(scheme))
    yield from (Heading("The data"), *describe_report(summary, MOST_LISTED))


def untested(model: Model, chosen: dict[str, Any] | None) -> Iterator[Block]:
    """In place of the test. `chosen` is what --threshold or --top picks."""
    yield Prose(f"No row has a value of {model.schema.target.name}, so the answers can't be judged yet.")
    if chosen:
        least, share = exact_number(chosen["threshold"]), percent(chosen["share"])
        yield Prose(f"The probability of {chosen['positive']} is at least {least} for {share} of the rows.")


def charts(roc: Chart | None, of_ranking: Sequence[Chart]) -> Iterator[Block]:
    if roc:
        yield Heading("ROC curves")
        areas = Remark("The areas under the curves are in the table above. dtree plot roc draws them.")
        yield Image(roc.title, cache(partial(_chart_png, roc)), areas)
    if of_ranking:
        yield Heading("Gains, lift and calibration")
        yield from (Image(chart.title, cache(partial(_chart_png, chart))) for chart in of_ranking)


def closing(importances: list[Importance], commands: Mapping[str, str], purpose: str) -> Iterator[Block]:
    """The `commands` are by the shell that each is for."""
    if used := [it for it in importances if it.tests]:
        yield from (Heading("Which attributes matter"), *importance_report(used[:MOST_LISTED]))
        if used[MOST_LISTED:]:
            yield Remark(f"and {counted(len(used) - MOST_LISTED, 'more attribute')}")
    yield Heading(purpose)
    for place, command in commands.items():
        if place:
            yield Prose(f"In {place}:")
        yield Verbatim(lambda _screen, line=command: [printable(line)])  # type: ignore[misc]


def drawable_depth(tree: Tree, wanted: int | None) -> int:
    """The most levels of tests that a page has room for, up to those `wanted`."""
    nodes = np.bincount(tree.depths)
    leaves = np.bincount(tree.depths[tree.branches == 0], minlength=len(nodes))
    ends = nodes + np.cumsum(leaves) - leaves  # of the tree cut at each depth
    depth = int(np.searchsorted(ends, MOST_ENDS, "right")) - 1
    return depth if wanted is None else min(depth, wanted)


def _chart_png(chart: Chart) -> bytes:
    from dtcli.render.charts.image import chart_image

    return chart_image(chart, "png")
