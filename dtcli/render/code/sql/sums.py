"""Boosted trees as a plain sum of CASEs, and then from their scores to probabilities."""

from collections.abc import Iterator, Sequence

from dtcli.model.base import Model
from dtcli.ranking.decision import Decision
from dtcli.render.code.exponential import LARGEST_POWER, exp_series
from dtcli.render.code.program import Program
from dtcli.render.code.sql.bits import LabelBits
from dtcli.render.code.sql.choice import choice, probability_columns, score_columns
from dtcli.render.code.sql.conditions import SqlConditions
from dtcli.render.code.sql.layout import materialized, stage
from dtcli.render.code.sql.text import double, greatest, number

TERMS_AT_ONCE = 100  # each + nests deeper, and SQLite and DuckDB stop at 1,000


class SumOfTrees:
    """Scores the rows of `cells`, and hands on its `kept` columns."""

    opening, source = "WITH", "scores"

    def __init__(
        self,
        model: Model,
        program: Program,
        conditions: SqlConditions,
        kept: Sequence[str],
        decision: Decision | None,
    ) -> None:
        self.model, self.program, self.conditions = model, program, conditions
        self.kept, self.decision = kept, decision
        self.bits = LabelBits(model.schema, program, conditions.names)
        self.leaves_below = [1] * len(program.steps)
        for step in reversed(program.steps):
            self.leaves_below[step.node] = sum(self.leaves_below[it] for it in step.children) or 1

    def stages(self) -> Iterator[str]:
        """Each is worked out once, or every mention of a score would repeat its trees."""
        source = "cells"
        for name, remark, columns in [*self._sums(), *self._answers()]:
            yield materialized(stage(name, remark, [*self.kept, *columns], source))
            source = name

    def outputs(self) -> list[str]:
        """The prediction, and each class's probability."""
        return [choice(self.model, self.decision), *probability_columns(self.model)]

    def _sums(self) -> Iterator[tuple[str, str, list[str]]]:
        """The trees are added in the order of `predict`, so the sums round alike."""
        roots, width = [root for root, _ in self.program.roots], len(self.program.first_scores)
        cells = [name for at, name in self.conditions.names.items() if at not in self.bits.attributes]
        words = [f"{bits} AS {name}" for name, bits in self.bits.columns.items()]
        firsts = [f"{double(number(score))} AS s{at}" for at, score in enumerate(self.program.first_scores)]
        yield (
            "sums0",
            "Where the scores start. A label may become a bit, for & to test.",
            [*cells, *words, *firsts],
        )
        starts = range(0, len(roots), TERMS_AT_ONCE * width)
        for part, start in enumerate(starts, 1):
            chosen = roots[start : start + TERMS_AT_ONCE * width]
            sums = [self._sum(f"s{at}", chosen[at::width]) for at in range(width)]
            handed_on = [*cells, *self.bits.columns] if part < len(starts) else []
            yield f"sums{part}", "Each tree is a CASE, and adds to a score.", [*handed_on, *sums]

    def _sum(self, score: str, roots: list[int]) -> str:
        """The outer CASE always holds. It keeps DuckDB from a slow search for repeated terms."""
        terms = "\n  + ".join([score, *map(self._case, roots)])
        return f"CASE WHEN {score} IS NOT NULL THEN {terms}\n  END AS {score}"

    def _case(self, node: int) -> str:
        """Only a split's smaller side nests, so 256 leaves need no more than 8 levels."""
        whens, step = [], self.program.steps[node]
        while step.children:
            smaller, larger = sorted(step.children, key=self.leaves_below.__getitem__)
            condition = self.bits.conditions.get(smaller) or self.conditions.leading_to(step, smaller)
            whens.append(f"WHEN {condition} THEN {self._case(smaller)}")
            step = self.program.steps[larger]
        score = number(step.answer[0])
        return f"CASE {' '.join(whens)} ELSE {score} END" if whens else score

    def _answers(self) -> Iterator[tuple[str, str, list[str]]]:
        if not (seen := self.program.classes):
            yield "scores", "The sum is the answer.", ["s0 AS p0"]
            return
        names = [f"s{at}" for at in range(len(seen))]
        scores = [double(0), "s0"] if len(seen) == 2 else names
        most = greatest(scores) if scores[1:] else "s0"
        listed = [f"{score} AS {name}" for score, name in zip(scores, names, strict=True)]
        yield "powers1", "Each class's score, and the largest.", [*listed, f"{most} AS most"]
        least, fourth = number(-LARGEST_POWER), "((# * #) * (# * #))"
        steps = [
            (
                "Some SQLites have no EXP. A 256th of each power,",
                f"CASE WHEN # - most < {least} THEN {least} ELSE # - most END / 256",
            ),
            ("Taylor's series for that,", exp_series("#", number)),
            *[("and the result to the power 16.", fourth.replace("#", fourth))] * 2,
        ]
        for part, (remark, formula) in enumerate(steps, 2):
            yield f"powers{part}", remark, [f"{formula.replace('#', name)} AS {name}" for name in names]
        yield "powers6", "Their total.", [*names, f"{' + '.join(names)} AS total"]
        shares = {label: f"{name} / total" for label, name in zip(seen, names, strict=True)}
        chances = [f"{shares.get(at, double(0))} AS {it}" for at, it in enumerate(score_columns(self.model))]
        yield "scores", "The probabilities.", chances
