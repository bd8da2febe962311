"""Why a model answers as it does, in a line of text for each row."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from dtcli.data.table import Table
from dtcli.errors import SettingsError
from dtcli.io.write.columns import TextColumn
from dtcli.model.base import Model
from dtcli.model.cells import Cells
from dtcli.model.rules import RuleSet
from dtcli.render.premises import premise_words
from dtcli.render.terminal.why import Reasons

if TYPE_CHECKING:
    from dtcli.shapley.explainer import ShapleyExplainer


def reasons_of(model: Model, explainer: "ShapleyExplainer | None" = None) -> Callable[[Table], TextColumn]:
    """Makes the column of `predict --why`. An ensemble needs the explainer."""
    if model.kind == "tree":
        return Reasons(model.trees[0]).column
    if model.kind == "rules":
        texts = partial(_rules_applied, cast(RuleSet, model), _rule_texts(model))
    elif explainer:
        from dtcli.render.terminal.contributions import largest_in_words

        texts = partial(largest_in_words, explainer)
    else:
        raise SettingsError(f"--why has no reasons for a model of the kind {model.kind!r}. Leave it out.")

    def column(table: Table) -> TextColumn:
        distinct: dict[str, int] = {}
        codes = [distinct.setdefault(text, len(distinct)) for text in texts(table)]
        return TextColumn("why", list(distinct), np.array(codes, np.int32), "string")

    return column


def _rule_texts(model: Model) -> list[str]:
    return [
        f"rule {number}: {' and '.join(premise_words(model.schema, rule.premises)) or 'always'} -> "
        f"{model.schema.classes[rule.label]} (confidence {rule.confidence:.3g})"
        for number, rule in enumerate(model.rules, 1)
    ]


def _rules_applied(model: RuleSet, texts: list[str], table: Table) -> list[str]:
    applied: list[list[str]] = [[] for _ in range(len(table))]
    covered = model.matcher.covered(Cells.plain(table, model.tested_attributes()), len(table))
    for text, rows in zip(texts, covered, strict=True):
        for row in rows.tolist():
            applied[row].append(text)
    return [" | ".join(found) or "no rule applies, so the default class" for found in applied]
