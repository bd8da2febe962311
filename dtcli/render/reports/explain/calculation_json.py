"""The calculation at a node, for programs."""

from collections.abc import Collection, Sequence
from typing import Any

from dtcli.data.table import Floats
from dtcli.model.splits import SplitKind
from dtcli.render.reports.explain.choice import choice_columns
from dtcli.render.reports.explain.verdict import branch_names, obstacle_words, path_words, question, verdict
from dtcli.render.words import subject
from dtcli.teach.calculation import Calculation
from dtcli.teach.counting import Alternatives, CountTable, RowCounter
from dtcli.teach.explanation import Explainer
from dtcli.teach.proposals import Proposal
from dtcli.teach.selection import AttributeScore, Selection

_BRIEF_KEYS = "name", "test", "threshold", "corrected_gain", "usable", "obstacle", "score", "allowed"


def explanation_json(explainer: Explainer, brief: bool = False) -> dict[str, Any]:
    first, *below = (
        _calculation(it, explainer.attributes, [] if at else explainer.proposals, brief)
        for at, it in enumerate(explainer.calculations())
    )
    return first | {"below": below} if explainer.below else first


def node_json(counter: RowCounter) -> dict[str, Any]:
    impurities = counter.impurities(counter.total)
    return _vector(counter, counter.total) | {name: float(value) for name, value in impurities.items()}


def proposal_json(counter: RowCounter, proposal: Proposal) -> dict[str, Any]:
    split = proposal.scored(counter)
    return split.figures | _branches(counter, split, proposal.branches)


def _branches(counter: RowCounter, split: CountTable, names: Sequence[str]) -> dict[str, Any]:
    named = zip(names, split.branches, strict=False)
    branches = [{"name": name, **_vector(counter, vector)} for name, vector in named]
    return {"branches": branches, "missing": _vector(counter, split.missing)}


def _calculation(
    calculation: Calculation, wanted: Collection[int], proposals: Sequence[Proposal] = (), brief: bool = False
) -> dict[str, Any]:
    counter, selection = calculation.counter, calculation.selection
    schema = counter.table.schema
    names = [attribute.name for attribute in schema.attributes]
    report: dict[str, Any] = {
        "path": path_words(calculation, quoted=False),
        "on_tree": calculation.place.node is not None,
        "criterion": "variance" if schema.regression else calculation.settings.criterion,
        **node_json(counter),
        "chosen": None if calculation.stop else subject(schema, calculation.tests[0]),
        "test": None
        if calculation.stop
        else question(counter, calculation.tests[0], exact=True, written=calculation.written, quoted=False),
        "leaf": calculation.stop,
        "label": None if calculation.label is None else schema.classes[calculation.label],
        "why": " ".join(verdict(calculation)),
        "average_gain": selection.average,
        "ties": [names[attribute] for attribute in selection.ties] if len(selection.ties) > 1 else [],
    }
    if calculation.given:
        report["written"] = calculation.given.figures
    if split := calculation.oblique:
        sides = [_vector(counter, side) for side in split.branches]
        report["oblique"] = {**split.figures, "branches": sides, "missing": _vector(counter, split.missing)}
    for rule, check in calculation.checks.items():
        keys = ("critical", "statistic") if rule == "chi_squared" else ("as_leaf", "as_split")
        report[rule] = dict(zip(keys, check, strict=False))
    scores = [selection.attributes[it] for it in wanted or schema.inputs if it in selection.attributes]
    report["attributes"] = [_attribute(selection, entry, bool(wanted)) for entry in scores]
    for proposal in proposals if counter.size else []:
        allowed = selection.allows(proposal.attribute, proposal.scored(counter))
        about = {"name": names[proposal.attribute], "test": proposal.words, "allowed": allowed}
        report.setdefault("proposed", []).append(about | proposal_json(counter, proposal))
    if brief:
        kept = {*_BRIEF_KEYS, *choice_columns(selection, brief), *(["candidates"] if wanted else [])}
        for name in report.keys() & {"attributes", "proposed"}:
            report[name] = [{key: it[key] for key in it if key in kept} for it in report[name]]
    return report


def _vector(counter: RowCounter, vector: Floats) -> dict[str, Any]:
    rows = float(counter.sizes(vector))
    if counter.regression:
        return {"rows": rows, "mean": float(counter.means(vector))}
    return {"rows": rows, "counts": dict(zip(counter.classes, vector.tolist(), strict=False))}


def _attribute(selection: Selection, entry: AttributeScore, in_full: bool) -> dict[str, Any]:
    counter, schema, split = selection.counter, selection.counter.table.schema, entry.split
    attribute, test = schema.attributes[entry.attribute], split.test
    cuts = test.parameters if test and attribute.kind != "nominal" else ()
    names = branch_names(counter, test, quoted=False) if test else []
    report: dict[str, Any] = {
        "name": attribute.name,
        "test": question(counter, test, quoted=False) if test else None,
        "threshold": cuts[0] if len(cuts) == 1 else None,
        **({"intervals": cuts} if len(cuts) > 1 else {}),
        **split.figures,
        "usable": entry.usable is not None,
        "obstacle": entry.obstacle,
        "reason": obstacle_words(selection, entry),
        "score": entry.usable.score if entry.usable else None,
        "merit": entry.usable.merit if entry.usable else None,
        **_branches(counter, split, names),
    }
    if charge := entry.charged:
        report.update(
            mdl_cuts=charge.mdl_cuts or None, mdl_charge=charge.mdl_charge, corrected_gain=charge.gain
        )
    if alternatives := selection.alternatives(entry.attribute, in_full):
        report |= {"candidate_count": alternatives.total, "candidates": _alternatives(counter, alternatives)}
    return report


def _alternatives(counter: RowCounter, alternatives: Alternatives) -> list[dict[str, Any]]:
    schema, figures = counter.table.schema, {name: it.tolist() for name, it in alternatives.figures.items()}
    candidates = []
    for at, test in enumerate(alternatives.tests):
        candidate: dict[str, Any] = {"test": question(counter, test, quoted=False)}
        if test.kind == SplitKind.CUTS and not schema.attributes[test.attribute].ordered:
            candidate["threshold"] = test.parameters[0]
        if alternatives.boundaries is not None:
            candidate["boundary"] = bool(alternatives.boundaries[at])
        candidate |= {name: values[at] for name, values in figures.items()}
        candidates.append(
            candidate | {"branches": [_vector(counter, side) for side in alternatives.sides[at]]}
        )
    return candidates
