"""The table in which the attributes compete."""

from collections.abc import Sequence

from dtcli.learn.greedy.criteria import Criterion
from dtcli.render.reports.document import Figures
from dtcli.render.reports.explain.formulas import number_format
from dtcli.render.reports.explain.verdict import question, written_test
from dtcli.teach.calculation import Calculation
from dtcli.teach.counting import MEASURES, gain_key
from dtcli.teach.proposals import Proposal
from dtcli.teach.selection import Selection

_COLUMNS = {"gain": "gain", "split_info": "split info", "ratio": "ratio"}
_COLUMNS |= {name: criterion.label for name, criterion in MEASURES.items() if name != "entropy"}
NOTES = {"average_gain": "gain < mean", "min_gain": "gain < min", "no_gain": "no gain"}


def choice_table(calculation: Calculation, proposals: Sequence[Proposal], brief: bool = False) -> Figures:
    selection, counter, oblique = calculation.selection, calculation.counter, calculation.oblique
    columns, number, ties = choice_columns(selection, brief), number_format(counter), selection.ties
    rows, marked = list[list[str]](), list[int]()

    def add(title: str, figures: dict[str, float], note: str, won: bool) -> None:
        if won:
            marked.append(len(rows))
        rows.append([title, *(number(figures[key]) if key in figures else "" for key in columns), note])

    for attribute, entry in selection.attributes.items():
        if brief and entry.obstacle == "one_value":
            continue
        test, won = entry.split.test, attribute == selection.winner and not oblique
        note = "tie" if attribute in ties else NOTES.get(entry.obstacle or "", "")
        if attribute == selection.winner:
            note = "best" if won else "next"
        title = counter.table.schema.attributes[attribute].name
        if test and entry.obstacle != "one_value":
            title = question(counter, test)
        figures = entry.split.figures
        if entry.usable and entry.charged:
            add(title, figures, "", won)
            title, figures = "net of MDL charge", {"gain": entry.usable.gain}
            figures |= {"ratio": entry.usable.score} if selection.criterion.by_ratio else {}
        if entry.usable:
            add(title, figures | {"merit": entry.usable.merit}, note, won)
        else:
            add(title, figures, "not usable", won)
    if oblique:
        add(question(counter, calculation.tests[0], exact=True), oblique.figures, "best", True)
    if calculation.given:
        add(written_test(calculation), calculation.given.figures, "written", False)
    for proposal in proposals:
        split = proposal.scored(counter)
        allowed = selection.allows(proposal.attribute, split)
        add(proposal.words, split.figures, "proposed" if allowed else "proposed, small", False)
    return Figures(["test", *columns.values(), ""], rows, [len(columns) + 1], marked)


def criterion_columns(criterion: Criterion, with_fall: bool) -> dict[str, str]:
    """The titles of the figures that the criterion goes by."""
    name = criterion.key
    if name == "variance":
        return {"variance": "variance after", "gain": "gain"}
    if name == "entropy":
        return {
            key: _COLUMNS[key]
            for key in (["gain", "split_info", "ratio"] if criterion.by_ratio else ["gain"])
        }
    return {name: criterion.label} | ({gain_key(name): "fall"} if with_fall else {})


def choice_columns(selection: Selection, brief: bool) -> dict[str, str]:
    """The summary's titles, by figure. Where values are missing, the lowest impurity need not win."""
    columns = criterion_columns(selection.criterion, with_fall=selection.any_missing)
    if not (brief or selection.counter.only or selection.counter.regression):
        columns = _COLUMNS | columns
    if selection.plan.settings.attribute_costs:
        columns["merit"] = "merit"
    spare = ["split_info", "ratio"][: max(len(columns) - len(_COLUMNS), 0)]  # to fit 80 columns
    return {key: title for key, title in columns.items() if key not in spare}
