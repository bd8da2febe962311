"""The segment table: a tree's leaves by rate, with their conditions."""

from collections.abc import Iterator
from typing import Any

from dtcli.evaluate.segments import Observed, Segment, Segments
from dtcli.render.conditions import leaf_conditions, leaf_premises, missing_branch
from dtcli.render.rates import lift, rate
from dtcli.render.reports.document import Document, Figures, Remark
from dtcli.render.text import amount, counted
from dtcli.render.words import leaf_figure


def segments_json(found: Segments) -> dict[str, Any]:
    model, conditions = found.model, leaf_conditions(found.model)
    classes = model.schema.classes

    def observed(figures: Observed | None) -> dict[str, float | None] | None:
        if figures is None:
            return None
        names = ["mean" if name == "rate" and not classes else name for name in figures._fields]
        return {name: it if it == it else None for name, it in zip(names, figures, strict=True)}

    def entry(it: Segment) -> dict[str, Any]:
        return {
            "predicted": it.predicted,
            "training": observed(it.training),
            "held_out": observed(it.held_out),
        }

    leaves = [
        {
            "leaf": it.leaf,
            "conditions": conditions[it.node],
            **({"prediction": classes[model.labels[it.node]]} if classes else {}),
            **entry(it),
        }
        for it in found.leaves
    ]
    positive = None if found.positive is None else classes[found.positive]
    return {
        "class": model.schema.target.name,
        "positive": positive,
        "all": entry(found.whole),
        "leaves": leaves,
    }


def segment_columns(found: Segments) -> dict[str, list[Any]]:
    """A row for each leaf, for a spreadsheet or a DataFrame."""
    columns: dict[str, list[Any]] = {}
    for leaf in segments_json(found)["leaves"]:
        for rows in "training", "held_out":
            leaf |= {f"{rows}_{name}": figure for name, figure in (leaf.pop(rows) or {}).items()}
        for name, cell in leaf.items():
            columns.setdefault(name, []).append(cell)
    return columns


def segments_report(found: Segments, form: str = "text", most: int | None = None) -> Document:
    """Of more leaves than `most`, those in the middle are left out."""
    if form == "csv":
        numbers = segment_columns(found)
        words = {name: numbers.pop(name) for name in ("leaf", "conditions", "prediction") if name in numbers}
        cells = [[*map(str, row)] for row in zip(*words.values(), strict=True)]
        return [Figures([*words], cells, words=range(1, len(words)), numbers=numbers)]
    leaves, remarks = found.leaves, [*_remarks(found)]
    if most is not None and len(leaves) > most:
        leaves = [*leaves[: most - most // 2], *leaves[len(leaves) - most // 2 :]]
        hidden = counted(len(found.leaves) - most, "leaf", "leaves")
        remarks.append(f"Left out of the middle: {hidden}. dtree show --segments lists them all.")
    premises, table = leaf_premises(found.model), _figures(found, leaves)
    if form in ("html", "markdown"):  # which wrap a long cell well
        premises = {node: [" AND ".join(phrases)] for node, phrases in premises.items()}
    listed = [
        ["", f"AND {words}"] if at else [str(it.leaf), words]
        for it in leaves
        for at, words in enumerate(premises[it.node])
    ]
    return [
        table,
        Remark(" ".join(remarks)),
        Figures(["Leaf", "Conditions"], listed, [1], ends_in_prose=True),
    ]


def _figures(found: Segments, leaves: list[Segment]) -> Figures:
    model, tested = found.model, found.whole.held_out is not None

    def figure(number: float) -> str:
        return leaf_figure(model, number) if model.tree.regression and number == number else rate(number)

    def cells(it: Observed) -> dict[str, str]:
        return {
            "Rows": amount(it.rows),
            "Share": rate(it.share),
            "Mean" if model.tree.regression else "Observed" if found.adjusted else "Rate": figure(it.rate),
            "95% interval": f"{figure(it.low)} to {figure(it.high)}" if it.low == it.low else "-",
            "Lift": lift(it.lift),
        }

    rows = []
    for it in [*leaves, found.whole]:
        lead = {"Leaf": str(it.leaf or "All")} | (
            {"Predicted": figure(it.predicted)} if found.adjusted else {}
        )
        rows.append(lead | ({"Data": "training"} if tested else {}) | cells(it.training))
        if it.held_out:
            rows.append(dict.fromkeys(lead, "") | {"Data": "held out"} | cells(it.held_out))
    header, target = [*rows[0]], model.schema.target.name
    by = (
        f"mean {target}"
        if found.positive is None
        else f"rate of {target} = {model.schema.classes[found.positive]}"
    )
    words = [header.index("Data")] if tested else []
    return Figures(header, [[*row.values()] for row in rows], words, caption=f"Leaves by {by}")


def _remarks(found: Segments) -> Iterator[str]:
    tree = found.model.tree
    if found.adjusted:
        yield "Predicted is the model's answer; the other figures are counted in the rows."
    if found.seen:
        yield "The rows given are those that the tree was trained on, so none is held out."
    if found.whole.held_out:
        yield "The tree was fitted to the training rows, so judge it by the held-out ones."
    else:
        yield "These are the training rows, which flatter the tree."
    if found.model.schema.weight_kind == "relative":
        yield "Rows are weighted, and only held-out ones get intervals."
    if any(missing_branch(tree, node) is None for node in tree.branches.nonzero()[0].tolist()):
        yield (
            "The conditions are for rows that have the tested values. Any other row goes as "
            "dtree show --show-missing says, and if held out counts in its heaviest leaf."
        )
    elif tree.branches[0]:
        yield "A value that was not seen in training counts as missing."
