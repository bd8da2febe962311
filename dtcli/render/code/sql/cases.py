"""A tree as a plain CASE that gives each row's leaf. Its answers are then looked up by that number."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtcli.model.base import Model
from dtcli.model.tolerance import ROUNDING
from dtcli.ranking.decision import Decision
from dtcli.ranking.positive import positive_of
from dtcli.render.code.program import Instruction, Program
from dtcli.render.code.sql.choice import choice, probability_columns, score_columns
from dtcli.render.code.sql.conditions import SqlConditions
from dtcli.render.code.sql.layout import stage, wrapped
from dtcli.render.code.sql.text import double, greatest, number, quoted
from dtcli.render.text import printable

DEEPEST = 12  # SQLite's parser has room for little more
MOST_LEAVES = 400
MOST_SPREAD = 40  # leaves among which a row may be spread: each share is compared with every other


def is_plain(program: Program) -> bool:
    return program.is_tree_within(DEEPEST, MOST_SPREAD if program.spreads else MOST_LEAVES)


class PlainTree:
    """Scores the rows of `cells`, and hands on its `kept` columns."""

    opening = "WITH"

    def __init__(
        self,
        model: Model,
        program: Program,
        conditions: SqlConditions,
        kept: Sequence[str],
        decision: Decision | None,
    ) -> None:
        self.model, self.conditions, self.kept, self.decision = model, conditions, kept, decision
        self.steps, self.leaves, self.spreads = program.steps, program.leaf_numbers(), program.spreads
        self.source = "scores" if self.spreads else "placed"
        self.positive = positive_of(model)
        answers = np.array([self.steps[node].answer for node in self.leaves])
        chosen = decision.choose(answers, model.costs) if decision else model.choose(answers)
        self.predictions = dict(enumerate(chosen.tolist(), 1))  # by leaf

    def stages(self) -> Iterator[str]:
        """Where a missing value spreads a row, `leaf` is NULL, and wN is the row's share in leaf N."""
        tree = "\n".join(wrapped(code + remark) for code, remark in self._case(self.steps[0], "  "))
        handed_on = "".join(f"{name}, " for name in (["*"] if self.spreads else self.kept))
        yield f"placed AS (SELECT {handed_on}{tree}\n  AS leaf FROM cells)"
        if not self.spreads:
            return
        branches = [f"{part} AS b{child}" for step in self.steps for child, part in self._parts(step)]
        remark = "A row that a test can't place has no leaf yet. bN is its part in a branch."
        yield stage("branches", remark, [*self.kept, "leaf", *branches], "placed")
        shares = [f"{' * '.join(path)} AS w{leaf}" for leaf, path in self._paths(self.steps[0], [])]
        yield stage("shared", "wN is the row's share in leaf N.", [*self.kept, "leaf", *shares], "branches")
        scores = [f"{self._score(at)} AS {name}" for at, name in enumerate(score_columns(self.model))]
        most = greatest([f"w{leaf}" for leaf in self.leaves.values()])
        remark = "The leaves' answers, and the largest share."
        yield stage("scores", remark, [*scores, f"{most} AS most, *"], "shared")

    def outputs(self) -> list[str]:
        """The prediction, each class's probability, and the leaf."""
        model, classes = self.model, range(len(self.model.schema.classes))
        if self.spreads:
            tie = number(1 + ROUNDING)
            whens = " ".join(f"WHEN w{it} * {tie} >= most THEN {it}" for it in self.leaves.values())
            heaviest = f"COALESCE(leaf, CASE {whens} END)"
            return [choice(model, self.decision), *probability_columns(model), heaviest]
        if model.schema.regression:
            return [self._score(0), "leaf"]
        labels = model.schema.classes
        whens = " ".join(f"WHEN {leaf} THEN {quoted(labels[at])}" for leaf, at in self.predictions.items())
        return [f"CASE leaf {whens} END", *map(self._score, classes), "leaf"]

    def _score(self, at: int) -> str:
        answers = {leaf: self.steps[node].answer[at] for node, leaf in self.leaves.items()}
        if self.spreads:
            terms = [f"w{leaf} * {number(answer)}" for leaf, answer in answers.items() if answer]
            return " + ".join(terms) or double(0)
        whens = " ".join(f"WHEN {leaf} THEN {number(answer)}" for leaf, answer in answers.items())
        return double(f"CASE leaf {whens} END")

    def _case(self, step: Instruction, indent: str) -> Iterator[tuple[str, str]]:
        """Each line's code and its remark."""
        if step.answer:
            yield str(self.leaves[step.node]), f"  -- {printable(self._in_words(step))}"
            return
        yield "CASE", ""
        for child in step.children:
            is_rest = not step.spreads and child == step.children[-1] and len(step.children) > 1
            start = "ELSE" if is_rest else f"WHEN {self.conditions.leading_to(step, child)} THEN"
            (first, remark), *others = self._case(self.steps[child], indent + "  ")
            *lines, (last, remark) = (f"{indent}{start} {first}", remark), *others
            yield from lines
            yield last + (" END" if child == step.children[-1] else ""), remark

    def _in_words(self, leaf: Instruction) -> str:
        classes, prediction = self.model.schema.classes, self.predictions[self.leaves[leaf.node]]
        if not classes:
            return f"{prediction:.6g}"
        if self.positive is None:
            return f"{classes[prediction]} ({leaf.answer[prediction]:.1%})"
        return f"{classes[prediction]} ({leaf.answer[self.positive]:.1%} {classes[self.positive]})"

    def _parts(self, step: Instruction) -> Iterator[tuple[int, str]]:
        """Each child, with the part of a row that goes on to it."""
        for child in step.children:
            share = number(dict(step.shares).get(child, 0.0)) if step.spreads else 0
            yield child, f"COALESCE(CAST({self.conditions.leading_to(step, child)} AS INT), {double(share)})"

    def _paths(self, step: Instruction, above: list[str]) -> Iterator[tuple[int, list[str]]]:
        """Each leaf, with the branches on the way to it."""
        if step.answer:
            yield self.leaves[step.node], above
        for child in step.children:
            yield from self._paths(self.steps[child], [*above, f"b{child}"])
