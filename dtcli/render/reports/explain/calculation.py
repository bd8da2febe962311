"""The calculation at a node, as a student would set it out."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.greedy.criteria import Criterion
from dtcli.learn.greedy.scores import Candidate
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.render.reports.document import Block, Figures, Formulas, Heading, Prose
from dtcli.render.reports.explain.formulas import (
    TITLES,
    figure,
    impurity_formulas,
    number_format,
    split_equations,
    weight,
)
from dtcli.render.reports.explain.verdict import (
    branch_names,
    obstacle_words,
    path_words,
    question,
    verdict,
    written_test,
)
from dtcli.render.text import counted
from dtcli.render.words import weighted_sum
from dtcli.teach.calculation import Calculation
from dtcli.teach.counting import MEASURES, Alternatives, CountTable, RowCounter, gain_key
from dtcli.teach.explanation import Explainer
from dtcli.teach.proposals import Proposal
from dtcli.teach.selection import AttributeScore, Selection, plain_gain

MOST_LINES = 12  # of values; a longer table keeps the largest
MOST_CLASSES = 4  # whose counts fit beside a threshold
_COLUMNS = {"gain": "gain", "split_info": "split info", "ratio": "ratio"}
_COLUMNS |= {name: criterion.label for name, criterion in MEASURES.items() if name != "entropy"}
_ARITHMETIC = r"\([\d. +]+\) / \d+ = \d\.\d{4}|\d\.\d{4} - \d\.\d{4} = -?\d\.\d{4}"  # in a sentence
NOTES = {"average_gain": "gain < mean", "min_gain": "gain < min", "no_gain": "no gain"}


def explanation_blocks(explainer: Explainer, brief: bool = False) -> Iterator[Block]:
    wanted, proposals = explainer.attributes, explainer.proposals
    for at, calculation in enumerate(explainer.calculations()):
        if not brief:
            yield from _calculation(calculation, wanted, explainer.below, proposals)
        elif not at or calculation.tests or not calculation.counter.pure:  # an empty node is pure too
            yield from _choice(calculation, wanted, explainer.below, proposals)
        proposals = []  # they are for the first node


def _choice(
    calculation: Calculation, wanted: Collection[int], one_of_many: bool, proposals: Sequence[Proposal]
) -> Iterator[Block]:
    """The table that decides, for the criterion in use; and the alternatives of the `wanted` attributes."""
    counter, selection = calculation.counter, calculation.selection
    path, name = ", ".join(path_words(calculation)), selection.criterion.key
    caption = f"At {path or 'the root'}: {rows_words(counter) if counter.size else 'no rows'}"
    if calculation.stop in ("empty", "pure") or (one_of_many and calculation.stop and not proposals):
        yield Prose(f"{caption}. {verdict(calculation)[-1]}")
        return
    caption += f", {TITLES[name]} {number_format(counter)(float(counter.impurities(counter.total)[name]))}"
    yield _summary(calculation, proposals, brief=True)._replace(caption=caption)
    for attribute in wanted:
        if alternatives := selection.alternatives(attribute, True):
            yield Heading(counter.table.schema.attributes[attribute].name)
            yield from _alternatives(selection, selection.attributes[attribute], alternatives, True)
    if not one_of_many:
        yield from map(_prose, [*_caveats(calculation), *verdict(calculation)])


def _calculation(
    calculation: Calculation, wanted: Collection[int], brief_leaf: bool, proposals: Sequence[Proposal] = ()
) -> Iterator[Block]:
    """Only the `wanted` attributes and the `proposals` are worked out; if there are none, all attributes."""
    counter, selection = calculation.counter, calculation.selection
    path = ", ".join(path_words(calculation))
    yield Heading(f"At {path}" if path else "At the root", 1)
    if calculation.stop == "empty" or (brief_leaf and calculation.stop == "pure" and not proposals):
        (why,) = verdict(calculation)
        yield Prose(f"{rows_words(counter)}. {why}" if counter.size else why)
        return
    yield Prose(" ".join([f"{rows_words(counter)}.", *_caveats(calculation)]))
    yield node_formulas(counter)
    for proposal in proposals:
        yield Heading(f"Proposed: {proposal.words}")
        yield from proposal_blocks(counter, proposal, calculation.settings.criterion)
    if not counter.pure:
        for attribute in wanted if wanted or proposals else selection.attributes:
            yield from _attribute(selection, selection.attributes[attribute], bool(wanted))
        if calculation.oblique:
            yield from _oblique(calculation, calculation.oblique)
        yield Heading("The choice")
        yield _summary(calculation, proposals)
    yield from map(_prose, verdict(calculation))


def node_formulas(counter: RowCounter) -> Formulas:
    return Formulas([[TITLES[name], *it] for name, it in impurity_formulas(counter, counter.total).items()])


def proposal_blocks(counter: RowCounter, proposal: Proposal, criterion: str) -> Iterator[Block]:
    split = proposal.scored(counter)
    yield from count_blocks(counter, split, True, [*proposal.branches, "?"])
    yield Formulas(split_equations(counter, split, criterion))


def _prose(text: str) -> Prose:
    return Prose(text, re.findall(_ARITHMETIC, text))


def rows_words(counter: RowCounter) -> str:
    rows, schema = "1 row" if counter.size == 1 else f"{weight(counter.size)} rows", counter.table.schema
    if counter.regression:
        return f"{rows}; the mean of {schema.target.name} is {number_format(counter)(counter.mean)}"
    counts = [f"{name}: {weight(n)}" for name, n in zip(counter.classes, counter.total, strict=True)]
    return f"{rows} ({', '.join(counts)})"


def _caveats(calculation: Calculation) -> Iterator[str]:
    settings = calculation.settings
    if calculation.place.node is None:
        yield "The tree doesn't take this path with these settings."
        if settings.missing == "surrogates":
            yield "Off its paths there are no surrogates, so a row with a missing value takes every branch."
    if settings.has_costs:
        yield "Each row weighs what it costs to get its class wrong, scaled to a mean of 1."
    if settings.holds_out and not calculation.place.path:
        yield f"The tree doesn't grow on the {counted(calculation.held_out, 'held-out row')}."
    if settings.missing in ("fill", "ignore") and not calculation.place.path:
        filled = "Any missing values are filled in with the commonest value or the mean."
        yield filled if settings.missing == "fill" else "Any rows with missing values are left out."


def _attribute(selection: Selection, entry: AttributeScore, in_full: bool) -> Iterator[Block]:
    counter, settings, test = selection.counter, selection.plan.settings, entry.split.test
    yield Heading(counter.table.schema.attributes[entry.attribute].name)
    if entry.obstacle != "one_value":
        if alternatives := selection.alternatives(entry.attribute, in_full):
            if test and test.kind != SplitKind.CUTS:
                yield from count_blocks(counter, selection.by_value(entry.attribute), in_full)
            yield from _alternatives(selection, entry, alternatives, in_full)
            if in_full and entry.usable and entry.usable.tried:
                yield from _tried_cuts(counter, entry.usable)
        elif test and selection.merged(test) and len(test.parameters) // 2 > len(entry.split.branches):
            yield from count_blocks(counter, selection.by_value(entry.attribute), in_full)
            yield Prose(
                "Each step merges the two groups of values that lose least by it. The best split that any "
                "step gives is:"
            )
        yield from count_blocks(counter, entry.split, in_full)
        equations = split_equations(counter, entry.split, settings.criterion)
        yield Formulas([*equations, *adjustments(selection, entry)])
    if not entry.usable:
        yield _prose(f"Not usable: {obstacle_words(selection, entry)}.")


def _oblique(calculation: Calculation, split: CountTable) -> Iterator[Block]:
    yield Heading(weighted_sum(calculation.counter.table.schema, calculation.tests[0]))
    yield from count_blocks(calculation.counter, split, False)
    yield Formulas(split_equations(calculation.counter, split, calculation.settings.criterion))


def adjustments(selection: Selection, entry: AttributeScore) -> Iterator[list[str]]:
    settings, schema = selection.plan.settings, selection.counter.table.schema
    if charged := entry.charged:
        bits, charge, net = f"log2({charged.mdl_cuts} cuts)", figure(charged.mdl_charge), figure(charged.gain)
        if not charged.mdl_cuts:
            groups = charged.split.branches(schema)
            bits = f"({len(charged.split.parameters) // 2} values - {groups} groups) × log2({groups})"
        yield ["MDL charge", f"{bits} / {weight(selection.counter.size)}", charge]
        if entry.usable:
            yield ["net gain", f"{figure(plain_gain(charged))} - {charge}", net]
        if entry.usable and selection.criterion.by_ratio:
            yield ["net ratio", f"{net} / {figure(charged.split_info)}", figure(charged.score)]
    if settings.attribute_costs and (candidate := selection.candidates.get(entry.attribute)):
        cost = dict(settings.attribute_costs).get(schema.attributes[entry.attribute].name, 1)
        gain = figure(candidate.gain)
        tan, nunez = f"{gain}² / {cost:g}", f"(2^{gain} - 1) / ({cost:g} + 1)^{settings.cost_exponent:g}"
        yield ["merit", {"tan": tan, "nunez": nunez}[settings.cost_criterion], figure(candidate.merit)]


def count_blocks(
    counter: RowCounter, split: CountTable, in_full: bool, names: Sequence[str] = ()
) -> Iterator[Block]:
    """The `names` are for the branches of a split that has no test."""
    number, vectors = number_format(counter), split.with_missing
    names, sizes = branch_names(counter, split.test) if split.test else names, counter.sizes(vectors)
    shown = np.arange(len(split.branches))
    if len(shown) > MOST_LINES and not in_full:
        shown = np.sort(np.argsort(-sizes[:-1], kind="stable")[: MOST_LINES - 2])
    left_out = len(split.branches) - len(shown)
    shown = np.append(shown, len(split.branches)) if sizes[-1] else shown
    scored = np.append(sizes[:-1] > 0, counter.own_branch)
    impurities = counter.impurities(vectors[shown])
    rows = [
        [names[at], *_cells(counter, vectors[at]), weight(sizes[at])]
        + [number(values[line]) if scored[at] else "-" for values in impurities.values()]
        for line, at in enumerate(shown.tolist())
    ]
    heads = ["mean"] if counter.regression else counter.classes
    yield Figures(["", *heads, "rows", *(TITLES[name] for name in impurities)], rows)
    if left_out:
        yield Prose(f"And {left_out:,} smaller branches. --attribute lists them all.")


def _cells(counter: RowCounter, vector: Floats) -> list[str]:
    number = number_format(counter)
    return [number(float(counter.means(vector)))] if counter.regression else [*map(weight, vector.tolist())]


def _alternatives(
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
            ":".join(_cells(counter, side)) if by_class else weight(float(counter.sizes(side)))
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


def _tried_cuts(counter: RowCounter, best: Candidate) -> Iterator[Block]:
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


def _summary(calculation: Calculation, proposals: Sequence[Proposal], brief: bool = False) -> Figures:
    selection, counter, oblique = calculation.selection, calculation.counter, calculation.oblique
    columns, number, ties = choice_columns(selection, brief), number_format(counter), selection.ties
    rows, marked = list[list[str]](), list[int]()

    def add(title: str, figures: dict[str, float], note: str, won: bool) -> None:
        if won:
            marked.append(len(rows))
        rows.append([title, *(number(figures[key]) if key in figures else "" for key in columns), note])

    for attribute, entry in selection.attributes.items():
        if brief and entry.obstacle == "one_value":
            continue
        test, won = entry.split.test, attribute == selection.winner and not oblique
        note = "tie" if attribute in ties else NOTES.get(entry.obstacle or "", "")
        if attribute == selection.winner:
            note = "best" if won else "next"
        title = counter.table.schema.attributes[attribute].name
        if test and entry.obstacle != "one_value":
            title = question(counter, test)
        figures = entry.split.figures
        if entry.usable and entry.charged:
            add(title, figures, "", won)
            title, figures = "net of MDL charge", {"gain": entry.usable.gain}
            figures |= {"ratio": entry.usable.score} if selection.criterion.by_ratio else {}
        if entry.usable:
            add(title, figures | {"merit": entry.usable.merit}, note, won)
        else:
            add(title, figures, "not usable", won)
    if oblique:
        add(question(counter, calculation.tests[0], exact=True), oblique.figures, "best", True)
    if calculation.given:
        add(written_test(calculation), calculation.given.figures, "written", False)
    for proposal in proposals:
        split = proposal.scored(counter)
        allowed = selection.allows(proposal.attribute, split)
        add(proposal.words, split.figures, "proposed" if allowed else "proposed, small", False)
    return Figures(["test", *columns.values(), ""], rows, [len(columns) + 1], marked)


def criterion_columns(criterion: Criterion, with_fall: bool) -> dict[str, str]:
    """The titles of the figures that the criterion goes by."""
    name = criterion.key
    if name == "variance":
        return {"variance": "variance after", "gain": "gain"}
    if name == "entropy":
        return {
            key: _COLUMNS[key]
            for key in (["gain", "split_info", "ratio"] if criterion.by_ratio else ["gain"])
        }
    return {name: criterion.label} | ({gain_key(name): "fall"} if with_fall else {})


def choice_columns(selection: Selection, brief: bool) -> dict[str, str]:
    """The summary's titles, by figure. Where values are missing, the lowest impurity need not win."""
    columns = criterion_columns(selection.criterion, with_fall=selection.any_missing)
    if not (brief or selection.counter.only or selection.counter.regression):
        columns = _COLUMNS | columns
    if selection.plan.settings.attribute_costs:
        columns["merit"] = "merit"
    spare = ["split_info", "ratio"][: max(len(columns) - len(_COLUMNS), 0)]  # to fit 80 columns
    return {key: title for key, title in columns.items() if key not in spare}
