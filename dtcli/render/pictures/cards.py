"""What the pictures of a tree say at each node, and in which colours. The text is not yet escaped."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from dtcli.model.splits import SplitKind
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import positive_of
from dtcli.render.outline import branch_words, outline
from dtcli.render.pictures.palette import (
    FAINT_INK,
    INK,
    NEUTRAL,
    PAPER,
    SCALE,
    class_colours,
    ink_on,
    mixed,
    tint,
)
from dtcli.render.pictures.shading import Shading
from dtcli.render.pictures.shapes import LINE_CELLS
from dtcli.render.rates import observed_phrases, rate
from dtcli.render.terminal.screen import width_of
from dtcli.render.text import counted, legible
from dtcli.render.words import (
    LEAST_ERRORS,
    LISTED_VALUE,
    RELATIONS,
    SIGNS,
    Condition,
    leaf_figure,
    leaf_note,
    mean_note,
    rows_note,
    states_missing,
    subject,
)

EDGE_CELLS = 20
READABLE_VALUES, FOLDED_VALUES = 12, 8  # a compact tree's longer list is folded


class Card(NamedTuple):
    node: int
    parent: int  # a position among the cards; -1 for the root
    subject: str  # what its parent tests
    branch: str  # the rest of the condition that leads here
    edge: str  # the same, as a picture labels the line
    title: str  # what it tests or, at a leaf, answers
    note: str
    colour: str | None  # of a leaf's answer
    folded: bool
    details: Sequence[str] = ()  # further lines
    fill: str | None = None  # by the rate of the class of interest

    @property
    def colours(self) -> tuple[str, str, str]:
        """Of its box, that box's outline, and its title."""
        if self.fill:
            return self.fill, FAINT_INK, ink_on(self.fill)
        return (tint(self.colour), self.colour, INK) if self.colour else (PAPER, FAINT_INK, INK)


def cards(model: TreeModel, depth: int | None = None, details: bool = False) -> Iterator[Card]:
    """Parents first and in reading order, down to `depth` tests."""
    tree, schema, text = model.tree, model.schema, cache(legible)
    answers, colours = _answers(model)
    leaves = tree.over_leaves(np.ones(len(tree))).tolist()
    branches, weights = tree.branches.data, tree.weights.data  # far quicker to index than arrays

    shading, stated, says_missing = Shading.of(model), branch_words(model), states_missing(model)
    signed = {it.name for it in schema.attributes if any(value.startswith(SIGNS) for value in it.values)}

    def card(node: int, parent: int, condition: Condition, opened: bool) -> Card:
        made = plain_card(node, parent, condition, opened)
        return _shaded(model, shading, made, leaves[node]) if shading else made

    def plain_card(node: int, parent: int, condition: Condition, opened: bool) -> Card:
        (name, relation, value), or_missing = stated(node, condition) if node else (condition, "")
        branch = edge = f"{RELATIONS.get(relation, relation)} {text(value)}".lstrip()
        if name in signed and relation in ("=", "!="):  # "= <0" would read as one sign
            edge = text(value) if relation == "=" else f"not {text(value)}"
            branch = f"is {edge}"
        if says_missing:
            edge = _short_lines(text(value) if relation == "is" else edge, or_missing)
        way = node, parent, text(name), branch + or_missing, edge
        more = _details(model, node) if details else ()
        if not branches[node]:
            return Card(*way, answers[node], leaf_note(model, node), colours[node], False, more)
        tested = text(_tested(model, node))
        mean = f", {mean_note(model, node)}" if tree.regression else ""
        hidden = "" if opened else f", {_folded(leaves[node])}"
        return Card(*way, tested, rows_note(weights[node]) + mean + hidden, None, not opened, more)

    yield card(0, -1, Condition("", "", ""), depth != 0)
    above = [0]  # by level: the position of the card whose branches are being listed
    for position, (node, level, condition, _, opened) in enumerate(outline(model, depth), 1):
        above[level + 1 :] = [position]
        yield card(node, above[level], condition, opened)


def _folded(leaves: float) -> str:
    return f"{counted(leaves, 'leaf', 'leaves')} folded"


def _tested(model: TreeModel, node: int) -> str:
    """Most tests name one attribute, which can be had without parsing them."""
    records, start = model.tree.records.data, model.tree.test_start.data[node]
    if records[start] == SplitKind.OBLIQUE:
        return subject(model.schema, model.tree.tests(node)[0])
    return model.schema.attributes[int(records[start + 1])].name


def _short_lines(edge: str, or_missing: str) -> str:
    """Broken between values, so that a small tree stays narrow enough for a slide."""
    pieces = LISTED_VALUE.findall(edge) if edge.startswith("in {") else [edge]
    if len(pieces) > READABLE_VALUES:
        pieces[FOLDED_VALUES:] = [f" and {len(pieces) - FOLDED_VALUES:,} more}}"]
    lines = pieces[:1]
    for piece in filter(None, [*pieces[1:], or_missing]):
        if width_of(lines[-1] + piece) <= EDGE_CELLS:
            lines[-1] += piece
        else:
            lines.append(piece.lstrip())
    return "\n".join(lines)


def _shaded(model: TreeModel, shading: Shading, card: Card, leaves: float = 1) -> Card:
    """With the figures for the class of interest. A leaf's rate takes the place of its answer."""
    node, tree = card.node, model.tree
    predicted, others = shading.rates.predicted[node], observed_phrases(shading.rates, node)
    lines = [f"{rate(predicted)} {legible(shading.name)}", *others]
    lines.append(f"{rows_note(tree.weights[node])}, {rate(shading.rates.shares[node])}")
    if card.colour:
        lines.append(f"leaf {tree.leaf_numbers[node] or ''}".strip() + f" → {card.title}")
    else:
        lines = [card.title, *lines, *([_folded(leaves)] if card.folded else [])]
    title, note, *more = lines
    return card._replace(title=title, note=note, details=[*more, *card.details], fill=shading.fill(node))


def leaf_cards(model: TreeModel, tests: Iterable[Card], details: bool = False) -> Iterator[Card]:
    """What each of these would say if its node were a leaf."""
    (answers, colours), shading = _answers(model), Shading.of(model)
    for card in tests:
        node = card.node
        more = _details(model, node, as_leaf=True) if details else ()
        leaf = card._replace(
            title=answers[node], note=leaf_note(model, node), colour=colours[node], details=more
        )
        yield _shaded(model, shading, leaf) if shading else leaf


def _details(model: TreeModel, node: int, as_leaf: bool = False) -> list[str]:
    """A leaf has said it all, unless it holds several classes."""
    from dtcli.render.details import class_counts, scores

    as_leaf = as_leaf or not model.tree.branches[node]
    if as_leaf and (model.tree.regression or model.errors[node] < LEAST_ERRORS):
        return []
    figures = scores(model, node)[: 1 if as_leaf else None]  # the impurity, and then the test's gains
    return [*_packed(map(legible, class_counts(model, node))), *_packed(figures)]


def _packed(phrases: Iterable[str]) -> list[str]:
    """Short ones share a line."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and width_of(joined := f"{lines[-1]}, {phrase}") <= LINE_CELLS:
            lines[-1] = joined
        else:
            lines.append(phrase)
    return lines


def _answers(model: TreeModel) -> tuple[list[str], list[str]]:
    """Each node's answer as a leaf, and its colour."""
    if model.tree.regression:
        means = model.answers[:, 0]
        places = (means - means.min()) / (np.ptp(means) or 1)
        shade = cache(lambda place: mixed(*SCALE, place))
        return [leaf_figure(model, mean) for mean in means.tolist()], [*map(shade, places.round(2).tolist())]
    names, colours = list(map(legible, model.schema.classes)), class_colours(model.tree.counts[0])
    labels = model.labels.tolist()
    return [names[label] for label in labels], [colours[label] for label in labels]


def key(model: TreeModel) -> list[tuple[str, str]]:
    """What each colour stands for, as (name, colour)."""
    if model.tree.regression:
        return list(zip(("low", "high"), SCALE, strict=True))
    return class_key(model.schema.classes, class_colours(model.tree.counts[0]))


def legend(model: TreeModel, histograms: bool = False) -> tuple[str, list[tuple[str, str]]]:
    """The words that head a picture, and its key. The `histograms` of a shaded tree are by class."""
    target = legible(model.schema.target.name)
    if shading := Shading.of(model):
        return f"{target}: {legible(shading.title)}", shading.key() + (key(model) if histograms else [])
    return target, key(model)


def class_key(classes: Sequence[str], colours: list[str]) -> list[tuple[str, str]]:
    named = [
        (legible(name), colour) for name, colour in zip(classes, colours, strict=True) if colour != NEUTRAL
    ]
    return [*named, ("other classes", NEUTRAL)] if NEUTRAL in colours else named


def shares(model: TreeModel) -> tuple[list[str], Sequence[Sequence[float]]]:
    """The colours of the classes, and each node's share of training rows in each colour."""
    tree = model.tree
    if tree.regression or positive_of(model) is not None:
        return [], [()] * len(tree)
    colours = class_colours(tree.counts[0])
    distinct = [colour for _, colour in key(model)]
    sums = [tree.counts[:, np.array(colours) == colour].sum(axis=1) for colour in distinct]
    return distinct, (np.column_stack(sums) / np.where(tree.weights, tree.weights, 1)[:, None]).tolist()
