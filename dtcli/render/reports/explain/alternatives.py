"""The other thresholds or groupings of one attribute, beside its best."""

from collections.abc import Iterator

from dtcli.learn.greedy.scores import Candidate
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.render.reports.document import Block, Figures, Prose
from dtcli.render.reports.explain.counts import MOST_LINES, count_cells
from dtcli.render.reports.explain.formulas import TITLES, figure, number_format, weight
from dtcli.render.reports.explain.verdict import question
from dtcli.render.text import counted
from dtcli.teach.counting import Alternatives, RowCounter
from dtcli.teach.selection import AttributeScore, Selection

MOST_CLASSES = 4  # whose counts fit beside a threshold


def alternative_blocks(
    selection: Selection, entry: AttributeScore, alternatives: Alternatives, in_full: bool
) -> Iterator[Block]:
    counter, best, tests = selection.counter, entry.split.test, alternatives.tests
    assert best
    cuts, by_class = best.kind == SplitKind.CUTS, 0 < len(counter.classes) <= MOST_CLASSES
    name, number = selection.criterion.key, number_format(counter)
    keys = {"entropy": ["entropy", "gain", "ratio"], "variance": [name, "gain"]}.get(name, ["gain", name])
    keys = [name] if counter.only and name not in ("entropy", "variance") else keys
    keys = [key for key in keys if key != "ratio" or selection.criterion.by_ratio]
    small = selection.too_small(entry.attribute, alternatives)
    chosen = [
        it.parameters[0] in best.parameters if cuts else it.parameters == best.parameters for it in tests
    ]
    shown = list(range(len(tests)))
    if not cuts and len(shown) > MOST_LINES and not in_full:
        ranked = sorted(shown, key=lambda at: (not chosen[at], alternatives.figures[name][at]))
        shown = sorted(ranked[:MOST_LINES])
    rows, marked = list[list[str]](), []
    for at in shown:
        if cuts and at and alternatives.places[at] > alternatives.places[at - 1] + 1:
            rows.append(["...", *[""] * (len(keys) + 3)])
        note = "small" if small[at] else ""
        if chosen[at]:
            marked.append(len(rows))
            note = ", ".join(filter(None, ["taken" if cuts and best.parameters[1:] else "best", note]))
        elif entry.charged and entry.charged.split == tests[at]:
            note = "best allowed"
        if cuts:
            boundary = alternatives.boundaries is not None and alternatives.boundaries[at]
            note = f"{'*' if boundary else ' '} {note}"
        sides = [
            ":".join(count_cells(counter, side)) if by_class else weight(float(counter.sizes(side)))
            for side in alternatives.sides[at]
        ]
        scores = [number(alternatives.figures[key][at]) for key in keys]
        rows.append([question(counter, tests[at], named=False), *sides, *scores, note.rstrip()])
    header = ["threshold", "up to", "above"] if cuts else ["grouping", "these", "others"]
    yield Figures([*header, *(TITLES.get(key, key) for key in keys), ""], rows, [len(keys) + 3], marked)
    if legend := " ".join(_legend(selection, best, alternatives, shown, in_full)):
        yield Prose(legend)


def _legend(
    selection: Selection, best: Split, alternatives: Alternatives, shown: list[int], in_full: bool
) -> Iterator[str]:
    counter, least = selection.counter, selection.least_side[best.attribute]
    if 0 < len(counter.classes) <= MOST_CLASSES:
        yield f"Counts are {':'.join(counter.classes)}."
    if alternatives.boundaries is not None:
        yield "* marks a class boundary."
    if selection.too_small(best.attribute, alternatives)[shown].any():
        yield f"A small side has under {counted(least, 'row')}, which is not allowed."
    if best.kind == SplitKind.GROUPS and alternatives.tests[0].kind == SplitKind.EQUALS:
        yield "These set one value against the rest. The best grouping that was found is below."
    elif len(shown) < alternatives.total:
        yield f"These are {len(shown)} of {alternatives.total:,} splits; --attribute lists them all."
    if best.kind == SplitKind.CUTS and len(best.parameters) > 1:
        yield "The best cut is taken, then the best in each interval while Fayyad and Irani's rule allows."
        if not in_full:
            yield "--attribute shows the calculation."


def tried_cut_blocks(counter: RowCounter, best: Candidate) -> Iterator[Block]:
    rows = []
    for cut in best.tried:
        test = question(counter, Split(SplitKind.CUTS, best.split.attribute, (cut.threshold,)), named=False)
        figures = map(figure, (cut.gain, cut.delta, cut.needed))
        if cut.taken or max(cut.gain, cut.delta) > EPSILON:  # an interval of one class needs no figures
            rows.append([test, weight(cut.rows), *figures, "taken" if cut.taken else "refused"])
    yield Figures(["best cut of an interval", "rows", "gain", "delta", "needed", ""], rows, [5])
    needed, delta = "(log2(rows - 1) + delta) / rows", "delta = log2(3^k - 2) - (k E - k1 E1 - k2 E2)"
    yield Prose(
        f"The first cut is always taken. Each later one needs a gain above {needed}, where {delta}, for the "
        "k classes and the entropy E of the interval and of its two sides.",
        [needed, delta],
    )
