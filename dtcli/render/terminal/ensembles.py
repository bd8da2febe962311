"""Rule sets, ensembles and other models that are not one tree, for a terminal."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, cast

from dtcli.evaluate.importance import importances
from dtcli.evaluate.rates import rule_rates
from dtcli.model.base import Model
from dtcli.model.rules import RuleSet
from dtcli.ranking.positive import positive_of
from dtcli.render.premises import premise_words
from dtcli.render.rates import lift, rate
from dtcli.render.reports.document import document_lines
from dtcli.render.reports.importance import importance_report
from dtcli.render.terminal.screen import Screen, Span, class_style
from dtcli.render.terminal.tree import winnowing_lines
from dtcli.render.text import amount, counted, percent
from dtcli.render.words import quantity, quoted_if_signed

if TYPE_CHECKING:
    from dtcli.model.boosted.model import BoostedTrees

READABLE_RULES = 40  # more are folded, to about FOLDED_RULES
FOLDED_RULES = 20
TOP_ATTRIBUTES = 10
ENSEMBLES = {"bag": "Bagging", "forest": "A random forest", "boost": "Boosting"}


def overview_lines(model: Model, screen: Screen, fold: bool) -> Iterator[str]:
    """Of a kind that has no view of its own, just the size."""
    if model.kind == "rules":
        return _rule_set_lines(cast(RuleSet, model), screen, fold)
    if model.is_ensemble:
        return _ensemble_lines(model, screen)
    title = screen.paragraph(f"A model of the kind {model.kind!r} for {model.schema.target.name}", "bold")
    return chain(title, screen.paragraph(", ".join(f"{name}: {n:,}" for name, n in model.size().items())))


def _rule_set_lines(model: RuleSet, screen: Screen, fold: bool) -> Iterator[str]:
    """By class, the widest rules first. Each keeps its number in the model file."""
    schema, target = model.schema, screen.text(model.schema.target.name)
    by_class: dict[int, list[int]] = {}
    for at in sorted(range(model.leaves), key=lambda at: (model.rules[at].label, -model.rules[at].rows)):
        by_class.setdefault(model.rules[at].label, []).append(at)
    most = math.ceil(FOLDED_RULES / len(by_class)) if fold and model.leaves > READABLE_RULES else model.leaves

    def answer(label: int) -> list[Span]:
        name = screen.text(quoted_if_signed(schema.classes[label]))
        return [Span(f"{target} = ", "bold"), Span(name, class_style(label))]

    for label, places in by_class.items():
        yield from screen.wrap([*answer(label), Span(f" ({counted(len(places), 'rule')})", "dim")])
        for at in places[:most]:
            yield from _rule_lines(model, at, screen)
        if places[most:]:
            yield screen.paint(f"  {screen.signs('…')} {counted(len(places) - most, 'more rule')}", "dim")
        yield ""
    yield from screen.wrap([Span("Where no rule applies: "), *answer(model.default)])
    yield ""
    yield counted(model.leaves, "rule") + (
        "; those that apply vote by their confidence" if model.rules else ""
    )
    yield from winnowing_lines(model, screen)
    if any(places[most:] for places in by_class.values()):
        yield from screen.paragraph("Folded. To see them all, save the rules with -o for dtree show.", "dim")


def _rule_lines(model: RuleSet, at: int, screen: Screen) -> Iterator[str]:
    rule = model.rules[at]
    wrong = f", {amount(rule.errors)} wrong" if rule.errors else ""
    figures = f" (covers {counted(rule.rows, 'row')}{wrong}; confidence {percent(rule.confidence)})"
    yield f"  Rule {at + 1}{screen.paint(figures, 'dim')}"
    if (positive := positive_of(model)) is not None:
        observed, lifted, share = rule_rates(model, rule, positive)
        phrases = [f"{rate(observed)} {model.schema.classes[positive]} observed", f"lift {lift(lifted)}"]
        phrases = [*(phrases if observed == observed else []), f"{rate(share)} of rows"]
        yield "    " + screen.text(", ".join(phrases))
    for number, words in enumerate(premise_words(model.schema, rule.premises) or ["TRUE"]):
        lead, text = Span("    AND " if number else "    IF  ", "dim"), screen.text(words)
        if screen.terminal:
            yield from screen.wrap([Span(f"{word} ") for word in text.split(" ")], lead, Span(" " * 10))
        else:
            yield screen.line([lead, Span(text)])


def _ensemble_lines(model: Model, screen: Screen) -> Iterator[str]:
    kind = next((title for name, title in ENSEMBLES.items() if model.settings.get(name)), "An ensemble")
    kind = "Gradient boosting" if model.link else kind
    count, error = len(model.votes), getattr(model, "out_of_bag_error", None)
    yield from screen.paragraph(f"{kind} for {model.schema.target.name}", "bold")
    leaves = counted(model.leaves, "leaf", "leaves")
    yield f"{counted(count, 'tree')}, {leaves} ({amount(model.leaves / max(count, 1))} a tree)"
    if model.link:
        yield from screen.paragraph(_sum_words(cast("BoostedTrees", model)))
    if error is not None:
        figure = f"RMSE: {quantity(error, error)}" if model.schema.regression else f"error: {percent(error)}"
        yield from screen.paragraph(f"Out-of-bag {figure} (each row by the trees that never saw it)")
    yield from winnowing_lines(model, screen)
    used = [it for it in importances(model) if it.tests]
    if used:
        yield ""
        yield from document_lines(importance_report(used[:TOP_ATTRIBUTES]), "text", screen)
    yield ""
    others = ", and --importance every attribute" if len(used) > TOP_ATTRIBUTES else ""
    yield from screen.paragraph(f"dtree show MODEL --tree K prints one tree{others}.", "dim")


def _sum_words(model: "BoostedTrees") -> str:
    if model.link == "softmax":
        return f"They take turns to add to the scores of {counted(len(model.classes), 'class', 'classes')}"
    first = float(model.first_scores[0])
    score = "prediction" if model.link == "identity" else model.score_names[0]
    return f"Each adds to the {score}, starting from {quantity(first, abs(first))}"
