"""From a row's probabilities to its answer, with the ties of `predict`."""

from dtcli.model.base import Model
from dtcli.model.tolerance import COST_TIE
from dtcli.ranking.decision import Decision
from dtcli.render.code.sql.text import number, quoted


def score_columns(model: Model) -> list[str]:
    """The names of the probabilities, or of the one number, inside the query."""
    return [f"p{at}" for at in range(len(model.schema.classes) or 1)]


def probability_columns(model: Model) -> list[str]:
    return [] if model.schema.regression else score_columns(model)


def choice(model: Model, decision: Decision | None, ranks: list[str] | None = None) -> str:
    """`ranks` order the classes in place of their probabilities, which rounding may have tied."""
    scores, classes = score_columns(model), model.schema.classes
    if model.schema.regression:
        return scores[0]
    whens, open_to = [], [*range(len(classes))]
    if decision:
        open_to.remove(at := decision.positive)
        whens.append(f"WHEN {scores[at]} >= {number(decision.threshold)} THEN {quoted(classes[at])}")
    scores = ranks or scores
    if model.costs is not None:
        scores = [
            f"({' + '.join(f'{p} * {number(cost)}' for p, cost in zip(scores, costs, strict=True))})"
            for costs in model.costs.T.tolist()
        ]
    for at in open_to[:-1]:
        if model.costs is None:
            wins = [f"{scores[at]} >= {scores[other]}" for other in open_to if other > at]
        else:
            wins = [f"{scores[at]} <= {scores[it]} * {number(COST_TIE)}" for it in open_to if it != at]
        whens.append(f"WHEN {' AND '.join(wins)} THEN {quoted(classes[at])}")
    last = quoted(classes[open_to[-1]])
    return f"CASE {' '.join(whens)} ELSE {last} END" if whens else last
