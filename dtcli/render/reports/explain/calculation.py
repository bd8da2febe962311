"""The calculation at a node, as a student would set it out."""

import re
from collections.abc import Collection, Iterator, Sequence

from dtcli.model.splits import SplitKind
from dtcli.render.reports.document import Block, Formulas, Heading, Prose
from dtcli.render.reports.explain.alternatives import alternative_blocks, tried_cut_blocks
from dtcli.render.reports.explain.choice import choice_table
from dtcli.render.reports.explain.counts import (
    adjustments,
    count_blocks,
    node_formulas,
    proposal_blocks,
    rows_words,
)
from dtcli.render.reports.explain.formulas import TITLES, number_format, split_equations
from dtcli.render.reports.explain.verdict import obstacle_words, path_words, verdict
from dtcli.render.text import counted
from dtcli.render.words import weighted_sum
from dtcli.teach.calculation import Calculation
from dtcli.teach.counting import CountTable
from dtcli.teach.explanation import Explainer
from dtcli.teach.proposals import Proposal
from dtcli.teach.selection import AttributeScore, Selection

_ARITHMETIC = r"\([\d. +]+\) / \d+ = \d\.\d{4}|\d\.\d{4} - \d\.\d{4} = -?\d\.\d{4}"  # in a sentence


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
    yield choice_table(calculation, proposals, brief=True)._replace(caption=caption)
    for attribute in wanted:
        if alternatives := selection.alternatives(attribute, True):
            yield Heading(counter.table.schema.attributes[attribute].name)
            yield from alternative_blocks(selection, selection.attributes[attribute], alternatives, True)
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
        yield choice_table(calculation, proposals)
    yield from map(_prose, verdict(calculation))


def _prose(text: str) -> Prose:
    return Prose(text, re.findall(_ARITHMETIC, text))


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
            yield from alternative_blocks(selection, entry, alternatives, in_full)
            if in_full and entry.usable and entry.usable.tried:
                yield from tried_cut_blocks(counter, entry.usable)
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
