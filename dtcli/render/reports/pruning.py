"""What pruning did to a tree, and the subtrees that cost-complexity pruning chooses among."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

from dtcli.learn.prune.repruning import PruningRun
from dtcli.model.tree_model import TreeModel
from dtcli.render.reports.document import Block, Document, Figures, Heading, Prose, Verbatim, worded
from dtcli.render.reports.trace import loss_words, risk_words, trace_blocks
from dtcli.render.text import amount, counted, exact_number, percent


def pruning_report(
    full: TreeModel,
    pruning: PruningRun,
    before: dict[str, float],
    after: dict[str, float] | None,
    data: str,
    tree: Verbatim | None,
) -> Document:
    """`before` and `after` hold the tree's size and errors, and `data` names the file that pruned it."""
    report = list(_path_blocks(full, pruning, data)) if pruning.path else []
    if tree and after:
        report += [*trace_blocks(full, pruning), tree, _before_and_after(before, after, data)]
    return report


def _before_and_after(before: dict[str, float], after: dict[str, float], data: str) -> Figures:
    sides = before, after
    body = [[key, *(amount(side[key]) for side in sides)] for key in ("leaves", "nodes", "depth")]
    for source, title in ("training", "training {} at the leaves"), ("data", "{} on {}"):
        if f"{source}_errors" in before:
            errors = ((side[f"{source}_errors"], side[f"{source}_error_rate"]) for side in sides)
            cells = (worded(f"{amount(count)} ({percent(rate)})", count) for count, rate in errors)
            body.append([title.format("errors", data), *cells])
        elif f"{source}_rmse" in before:
            body.append([title.format("RMSE", data), *(f"{side[f'{source}_rmse']:.6g}" for side in sides)])
    return Figures(["Pruning", "before", "after"], body)


def path_json(pruning: PruningRun) -> list[dict[str, Any]]:
    path = pruning.path
    assert path is not None
    risks = path.risks * (path.risks > 1e-12 * path.risks[-1])  # pure leaves, but for rounding
    columns = {"alpha": path.alphas, "leaves": path.leaves.astype(int), "risk": risks}
    if path.errors is not None and path.standard_errors is not None:
        columns |= {"error": path.errors, "standard_error": path.standard_errors}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True), chosen=at == pruning.chosen) for at, row in enumerate(rows)]


def _path_blocks(model: TreeModel, pruning: PruningRun, data: str) -> Iterator[Block]:
    assert pruning.path is not None
    steps = path_json(pruning)
    keys = [key for key in steps[0] if key != "chosen"]
    yield Heading("Cost-complexity path")
    text = "Each subtree has the least risk + alpha * leaves from its alpha up to the next. The risk is "
    text += f"{risk_words(model, pruning)}."
    lowest = None
    if "error" in keys:
        lowest = min(steps, key=lambda step: step["error"])
        source = f"by cross-validation on {data}" if pruning.cross_validated else f"on {data}"
        text += f" The error is the {loss_words(model)} {source}."
    yield Prose(text)
    rows = [
        [
            exact_number(pruning.path.short_alpha(at)),
            *(amount(step[key]) if key == "leaves" else f"{step[key]:.6g}" for key in keys[1:]),
            ", ".join(compress(["lowest", "chosen"], [step is lowest, step["chosen"]])),
        ]
        for at, step in enumerate(steps)
    ]
    marked = [] if pruning.chosen is None else [pruning.chosen]
    yield Figures([*(key.replace("_", " ") for key in keys), ""], rows, [len(keys)], marked)
    if pruning.model is None:
        yield Prose("To choose one, give --alpha, or DATA.")
    elif lowest and pruning.settings.alpha is None:
        count = pruning.settings.standard_errors
        limit = pruning.path.error_limit(count)
        yield Prose(
            f"The choice is the smallest tree whose error is at most {limit:.6g}: the lowest, plus "
            f"{counted(count, 'standard error')}."
        )
