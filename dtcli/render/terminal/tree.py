"""The tree as an outline for a terminal."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import repeat

import numpy as np

from dtcli.model.base import Model
from dtcli.model.splits import SplitKind
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import positive_of
from dtcli.render.outline import branch_words, outline
from dtcli.render.proof import proof_text
from dtcli.render.terminal.screen import Screen, Span, class_style, width_of
from dtcli.render.text import amount, counted, exact_number
from dtcli.render.words import (
    LISTED_VALUE,
    RELATIONS,
    Condition,
    conditions,
    leaf_figure,
    leaf_note,
    mean_note,
    rows_note,
    way_to,
)

READABLE_LINES = 100  # a bigger tree is folded, to about FOLDED_LINES
FOLDED_LINES = 60
READABLE_SUBSET = 20  # values: a longer list is folded, to FOLDED_SUBSET
FOLDED_SUBSET = 8
LEVELS_PER_MARGIN = 16  # then the outline returns to the left margin, so that no depth runs off the screen


def tree_lines(
    model: TreeModel,
    screen: Screen,
    depth: int | None = None,
    fold: bool = False,
    show_missing: bool = False,
    details: bool = False,
) -> Iterator[str]:
    """The tree down to `depth` tests, and its size. With `fold` and no depth, as much as is readable.

    `show_missing` adds where each test sends a missing value, and `details` its counts, impurity and gain.
    """
    tree, breadth = model.tree, None
    fold = fold and depth is None
    if fold and len(tree) > READABLE_LINES:
        depth, breadth = _readable_depth(tree), FOLDED_LINES
    if (positive := positive_of(model)) is None:
        printer = _Printer(model, screen, fold, show_missing, details)
        yield from (line for _, line in printer.lines(depth, breadth))
        yield ""
    else:
        from dtcli.render.terminal.rates import RateColumns

        columns = RateColumns(model, positive, screen)
        width = screen.width - len(columns.blank) if screen.terminal else screen.width
        printer = _Printer(model, screen._replace(width=width), fold, show_missing, details)
        yield from columns.heading()
        yield from columns.beside(printer.lines(depth, breadth))
        yield ""
        yield from columns.legend()
    deepest = int(tree.depths.max())
    size = f"{counted(tree.leaves, 'leaf', 'leaves')}, {counted(len(tree), 'node')}, depth {deepest:,}"
    alpha = model.settings.get("chosen_alpha")
    yield size + (f"; chosen alpha {exact_number(alpha)}" if isinstance(alpha, float) else "")
    yield from winnowing_lines(model, screen)
    if proof := proof_text(model):
        yield from screen.paragraph(proof)
    if breadth or printer.shortened or (depth is not None and depth < deepest):
        or_show = ", or save it with -o for dtree show" if fold else ""
        yield from screen.paragraph(f"Folded. To see it all, use --depth {deepest}{or_show}.", "dim")


def winnowing_lines(model: Model, screen: Screen) -> Iterator[str]:
    if isinstance(names := model.settings.get("left_out"), list):
        yield from screen.paragraph(f"Winnowing left out {', '.join(map(str, names)) or 'no attribute'}.")


def _readable_depth(tree: Tree) -> int:
    lines_by_depth = np.cumsum(np.bincount(tree.depths)[1:])
    return max(int(np.searchsorted(lines_by_depth, FOLDED_LINES, "right")), 1)


class _Printer:
    def __init__(
        self, model: TreeModel, screen: Screen, fold: bool, show_missing: bool, details: bool
    ) -> None:
        self.model, self.screen = model, screen
        self.fold, self.show_missing, self.details = fold, show_missing, details
        self.shortened = False  # some list of values was folded
        self.relations = {ascii: screen.signs(sign) for ascii, sign in RELATIONS.items()}
        self.text, self.ending = cache(screen.text), _endings(model, screen)

    def lines(self, depth: int | None, breadth: int | None) -> Iterator[tuple[int, str]]:
        """Each line, with the node that it is about."""
        model, screen = self.model, self.screen
        if opened := model.tree.branches[0] and depth != 0:
            after = _details(model, screen, 0) if self.details else _root_counts(model, screen)
        else:
            after = self.ending(0)
        root = Span(screen.text(model.schema.target.name), "bold")
        yield from zip(repeat(0), screen.wrap([root, *after], later=Span("  ")))
        if self.show_missing and opened:
            yield from zip(repeat(0), self._missing_lines(0, ""))
        yield from self._branch_lines(depth, breadth)

    def _branch_lines(self, depth: int | None, breadth: int | None) -> Iterator[tuple[int, str]]:
        model, screen, stated, last = self.model, self.screen, branch_words(self.model), 0
        fork, corner, trunk, blank, dots = map(screen.signs, ["├─ ", "└─ ", "│  ", "   ", "…"])
        margins = [""]  # by level: the guides of the branches above
        shown = [0]  # by level: how many of the current family have been printed
        for node, level, condition, later, opened in outline(model, depth, breadth):
            del margins[level + 1 :], shown[level + 1 :]
            margin = margins[level]
            lead, below = margin + (fork if later else corner), margin + (trunk if later else blank)
            condition, or_missing = stated(node, condition)
            spans = self._spans(condition)
            if or_missing:
                spans.append(Span(or_missing, "italic"))
            shown[level] += 1
            if shown[level] == breadth and later:
                more = counted(later + 1, "more branch", "more branches")
                yield last, screen.paint(f"{margin}{corner}{dots} {more}", "dim")
                continue
            last = node
            if not opened:
                spans += self.ending(node)
            if self.details and model.tree.branches[node]:  # in place of a folded test's count of rows
                spans = (spans if opened else spans[:-1]) + _details(model, screen, node)
            if screen.terminal and width_of(lead + "".join([span.text for span in spans])) > screen.width:
                guides = Span(lead, "dim"), Span(below + (trunk if opened else blank), "dim")
                yield from zip(repeat(node), screen.wrap(spans, *guides))
            else:
                yield node, screen.paint(lead, "dim") + screen.line(spans)
            margins.append(below if (level + 1) % LEVELS_PER_MARGIN else f"[{level + 1}] ")
            shown.append(0)
            if self.show_missing and opened:
                yield from zip(repeat(node), self._missing_lines(node, margins[-1]))

    def _missing_lines(self, node: int, margin: str) -> Iterator[str]:
        """Where a test sends a row that lacks its value. Branches count from 1, as they are printed."""
        tree, schema = self.model.tree, self.model.schema
        first, *others = tree.tests(node)
        lead, last = f"if {self._plain(conditions(schema, first)[-1])}", "shared among the branches"
        if others and others[-1].kind == SplitKind.ALWAYS:
            last = f"branch {int(others.pop().parameters[0]) + 1}"
        lines = [f"{lead}, the first that applies:"]
        for surrogate in others:
            sides = enumerate(conditions(schema, surrogate, above=way_to(tree, node))[:-1], 1)
            ways = [f"branch {at} if {self._plain(side)}" for at, side in sides if side.value != "{}"]
            lines.append("  " + "; ".join(ways))
        margin += self.screen.signs("│  ")
        for line in [*lines, f"  {last}"] if others else [f"{lead}: {last}"]:
            words = [Span(word, "dim italic") for word in re.split("(?= )", line)]
            yield from self.screen.wrap(words, Span(margin, "dim"), Span(margin + "    ", "dim"))

    def _spans(self, condition: Condition) -> list[Span]:
        subject, relation, value = condition.quoted()
        rest = f" {self.relations.get(relation, relation)} {self.text(value)}"
        pieces = LISTED_VALUE.findall(rest) if relation == "in" else [rest]  # lines break between values
        if self.fold and len(pieces) > READABLE_SUBSET:
            self.shortened = True
            pieces = [*pieces[:FOLDED_SUBSET], self.screen.signs(" …}")]
        return [Span(self.text(subject), "bold"), *map(Span, pieces)]

    def _plain(self, condition: Condition) -> str:
        return "".join(span.text for span in self._spans(condition))


def _endings(model: TreeModel, screen: Screen) -> Callable[[int], list[Span]]:
    """What follows the condition of a leaf, or of a branch that is folded."""
    tree, labels, branches = model.tree, model.labels.data, model.tree.branches.data
    arrow, dots = screen.signs(" → "), screen.signs(" … ")
    answers = [Span(arrow + screen.text(name), class_style(k)) for k, name in enumerate(model.schema.classes)]
    rated = positive_of(model) is not None  # then the rate says how many are wrong
    leaves_below = cache(lambda: tree.over_leaves(np.ones(len(tree))))

    def ending(node: int) -> list[Span]:
        if branches[node]:
            folded = Span(dots + counted(leaves_below()[node], "leaf", "leaves"), "italic")
            return [folded, Span(f" ({rows_note(tree.weights[node])})", "dim")]
        note = Span(f" ({rows_note(tree.weights[node]) if rated else leaf_note(model, node)})", "dim")
        if tree.regression:
            return [Span(arrow + leaf_figure(model, model.answers[node, 0]), class_style(0)), note]
        return [answers[labels[node]], note]

    return ending


def _details(model: TreeModel, screen: Screen, node: int) -> list[Span]:
    """(5 rows; yes: 2, no: 3; entropy 0.971, gain 0.971), where the gain is that of the test below."""
    from dtcli.render.details import class_counts, scores

    held = class_counts(model, node) or [mean_note(model, node)]
    text = "; ".join([rows_note(model.tree.weights[node]), ", ".join(held), ", ".join(scores(model, node))])
    return [Span(piece, "dim") for piece in re.split("(?<=[,;] )", f" ({screen.text(text)})")]


def _root_counts(model: TreeModel, screen: Screen) -> list[Span]:
    """(14 rows: 9 yes, 5 no), or just the number of classes if they would fill more than a line."""
    rows = counted(model.tree.weights[0], "row")
    if model.tree.regression:
        spread = leaf_figure(model, model.deviation())
        return [Span(f" ({rows}; {mean_note(model, 0)}, SD {spread})", "dim")]
    counts = zip(model.tree.counts[0].tolist(), model.schema.classes, strict=True)
    listed = f" ({rows}; {', '.join(f'{screen.text(name)}: {amount(count)}' for count, name in counts)})"
    if width_of(screen.text(model.schema.target.name) + listed) > screen.width:
        listed = f" ({rows}, {counted(len(model.schema.classes), 'class', 'classes')})"
    return [Span(listed, "dim")]
