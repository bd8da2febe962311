"""The calculation for bare class counts."""

from collections.abc import Iterator
from typing import Any

from dtcli.learn.greedy.criteria import CRITERIA
from dtcli.render.reports.document import Block, Figures, Prose
from dtcli.render.reports.explain.calculation_json import node_json, proposal_json
from dtcli.render.reports.explain.choice import criterion_columns
from dtcli.render.reports.explain.counts import node_formulas, proposal_blocks, rows_words
from dtcli.render.reports.explain.formulas import TITLES, figure, weight
from dtcli.teach.counting import RowCounter
from dtcli.teach.proposals import Proposal


def counts_blocks(counter: RowCounter, split: Proposal, criterion: str, brief: bool) -> Iterator[Block]:
    """One branch alone is a node, with no split to score."""
    if brief:
        yield _brief(counter, split, criterion)
        return
    yield Prose(rows_words(counter) + ".")
    yield node_formulas(counter)
    if _divides(counter, split):
        yield from proposal_blocks(counter, split, criterion)


def counts_json(counter: RowCounter, split: Proposal) -> dict[str, Any]:
    return node_json(counter) | {"split": proposal_json(counter, split) if _divides(counter, split) else None}


def _divides(counter: RowCounter, split: Proposal) -> bool:
    return len(split.branches) > 1 or bool(split.scored(counter).missing.any())


def _brief(counter: RowCounter, split: Proposal, criterion: str) -> Figures:
    name, scored = CRITERIA[criterion].key, split.scored(counter)
    figures = {
        "rows": weight(counter.size),
        TITLES[name]: figure(float(counter.impurities(counter.total)[name])),
    }
    if _divides(counter, split):
        figures[f"{TITLES[name]} after"] = figure(scored.figures[name])
        columns = criterion_columns(CRITERIA[criterion], with_fall=True)
        figures |= {title: figure(scored.figures[key]) for key, title in columns.items() if key != name}
    return Figures([*figures], [[*figures.values()]])
