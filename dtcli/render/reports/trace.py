"""The two figures that pruning weighed at each test, and its verdict."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from dtcli.learn.greedy.criteria import CRITERIA
from dtcli.learn.prune.repruning import PruningRun
from dtcli.learn.prune.trace import Pass
from dtcli.model.splits import Split
from dtcli.model.tree_model import TreeModel
from dtcli.render.reports.document import Block, Figures, Formulas, Heading, Prose
from dtcli.render.reports.explain.formulas import figure, weight
from dtcli.render.text import amount, exact_number
from dtcli.render.words import conditions, subject
from dtcli.teach.pruning import Bounds, step_figures

TITLES = {
    "collapse": "Collapsing",
    "ebp": "Error-based pruning",
    "rep": "Reduced-error pruning",
    "pep": "Pessimistic pruning",
    "ccp": "Cost-complexity pruning",
    "mdl": "MDL pruning",
    "entropy": "Merging leaves",
    "penalty": "Pruning with a penalty for each leaf",
    "global": "Global pruning",
}
_HEADERS = {
    "as_leaf": "leaf",
    "as_subtree": "subtree",
    "as_raised": "raised",
    "leaf_rate": "leaf rate",
    "subtree_rate": "subtree rate",
    "accuracy_kept": "if kept",
    "accuracy_cut": "if cut",
    "rise": "rise",
}


def risk_words(model: TreeModel, pruning: PruningRun) -> str:
    settings = pruning.settings
    if model.schema.regression or settings.risk == "error":
        return f"the {loss_words(model)} of the leaves on the training rows"
    return f"the leaves' {CRITERIA[settings.criterion].noun}, weighted by their share of the training rows"


def loss_words(model: TreeModel) -> str:
    if model.schema.regression:
        return "mean squared error"
    return "error rate" if model.costs is None else "mean scaled cost"


def _rule(model: TreeModel, pruning: PruningRun, method: str) -> str:
    """What the figures are, and how they decide."""
    settings, plain = pruning.settings, model.costs is None and not model.schema.regression
    errors = "errors" if plain else "squared errors" if model.schema.regression else "scaled costs of errors"
    tie = "keeps" if (settings.ties or ("cut" if method == "rep" else "keep")) == "keep" else "cuts"
    upwards, rates = "From the leaves up, a test", "The rates divide them by the rows."
    match method:
        case "collapse":
            return (
                f"The figures are training {errors}. From the root down, a test is cut unless it has fewer."
            )
        case "ebp":
            raising = " Raised is its largest branch, given all the rows; that replaces it on the same terms."
            raising = raising if pruning.data_weight and settings.raising else ""
            level = f"confidence {settings.confidence:g}" if settings.z is None else f"z = {settings.z:g}"
            return (
                f"The figures are estimated {errors}: upper bounds at {level}. "
                f"{upwards} is cut unless it beats the leaf by over 0.1.{raising}"
            )
        case "rep":
            accuracy = ", and then the whole tree's accuracy on them" if plain else ""
            return (
                f"The figures are {errors} on the validation rows{accuracy}. {upwards} is cut if a leaf does "
                f"better, and a tie {tie} it."
            )
        case "pep":
            return (
                f"The figures are training {errors} + 0.5 for each leaf; the subtree's, e, also has one "
                f"standard error added, sqrt(e * (rows - e) / rows). {rates} From the root down, a test is "
                "cut unless it has fewer."
            )
        case "penalty":
            return (
                f"The figures are training {errors} + {settings.penalty:g} for each leaf. {rates} "
                f"{upwards} is cut if a leaf does better, and a tie {tie} it."
            )
        case "global":
            return (
                f"The figures are training {errors} + a price for each leaf. The price is the highest that "
                "keeps the whole tree's errors, e, within one standard error, sqrt(e * (rows - e) / rows), "
                f"of what they were. {upwards} is cut unless it costs less."
            )
        case "mdl":
            return (
                f"The figures are the bits that state the nodes and their rows' classes. {upwards} is cut "
                "unless it takes fewer."
            )
        case "entropy":
            return (
                f"The figures are the node's entropy and its branches' mean entropy. {upwards} is cut if its "
                f"branches are all leaves and the rise is at most {settings.entropy_rise:g}."
            )
        case "ccp":
            return (
                f"The figures are risk + alpha * leaves, with alpha {exact_number(pruning.alpha or 0)}. The "
                f"risk is {risk_words(model, pruning)}. {upwards} is cut unless it costs less."
            )
    raise ValueError(f"Unknown pruning method {method!r}")


def _steps(model: TreeModel, pruning: PruningRun, run: Pass, quoted: bool = False) -> list[dict[str, Any]]:
    @cache
    def worded(test: Split, above: tuple[tuple[Split, int], ...]) -> list[str]:
        return [" ".join(it.quoted() if quoted else it) for it in conditions(model.schema, test, above=above)]

    steps, bounds = [], Bounds(model, pruning.settings) if run.method == "ebp" else None
    for step, figures in zip(run.steps, step_figures(model, run, pruning.data_weight), strict=True):
        path, ordinal = [], tuple[tuple[Split, int], ...]()
        for asked, branch in step.path:
            path.append(worded(asked, ordinal)[branch])
            if model.schema.attributes[asked.attribute].ordered:
                ordinal += ((asked, branch),)
        place = {"path": path, "depth": step.depth}
        test = subject(model.schema, step.test)
        steps.append(place | {"test": test, "rows": step.rows, **figures, "verdict": step.verdict})
        if bounds:
            own, *below = bounds.at(step)
            names = [worded(step.test, ordinal)[branch] for branch in step.leaves]
            leaves = [{"branch": name} | it for name, it in zip(names, below, strict=True)]
            steps[-1] |= {"errors": own["errors"], "z": own["z"], "bound": own["bound"], "leaves": leaves}
    return steps


def trace_json(model: TreeModel, pruning: PruningRun) -> list[dict[str, Any]]:
    return [
        {"method": it.method, "rule": _rule(model, pruning, it.method), "steps": _steps(model, pruning, it)}
        for it in pruning.passes or []
    ]


def trace_blocks(model: TreeModel, pruning: PruningRun) -> Iterator[Block]:
    for run in pruning.passes or []:
        method, rule = run.method, _rule(model, pruning, run.method)
        if method == "collapse":  # it comes before the method that was asked for, and seldom does anything
            run = Pass(method, [step for step in run.steps if step.verdict == "cut"])
            if not run.steps:
                continue
            rule += " Only the cuts are listed. --no-collapse leaves them to the method."
        steps = _steps(model, pruning, run, quoted=True)
        yield Heading(TITLES[method])
        if not steps:
            yield Prose("The tree is one leaf, so there is no test to weigh.")
            continue
        yield Prose(rule)
        if method == "ebp":
            yield from _bound_formula(model, pruning, steps[0]["z"])
            yield _bound_table(steps)
        columns = {key: title for key, title in _HEADERS.items() if key in steps[0]}
        rows = [
            [_place(it), amount(it["rows"]), *(_cell(method, key, it[key]) for key in columns), it["verdict"]]
            for it in steps
        ]
        header = ["node: test", "grew on" if method == "rep" else "rows", *columns.values(), "verdict"]
        marked = {at for at, step in enumerate(steps) if step["verdict"] != "keep"}
        yield Figures(header, rows, [len(header) - 1], marked)


def _bound_formula(model: TreeModel, pruning: PruningRun, z: float) -> Iterator[Block]:
    settings, normal = pruning.settings, pruning.settings.bound == "normal"
    yield Formulas(
        [
            ["f", "E / N" if normal else "(E + 0.5) / N"],
            ["spread", "z × sqrt(f (1 - f)/N + z²/(4 N²))"],
            ["bound", "(f + z²/(2 N) + spread) / (1 + z²/N)"],
            ["estimate", "N × bound"],
        ]
    )
    text = "A leaf has N rows and E errors. "
    if normal:
        source = "as given" if settings.z is not None else "read from the textbook's short table"
        text += (
            f"This is the textbook's normal bound, with z = {z:g} {source}. J48's own (--bound j48) is "
            "mostly higher: it adds half an error for continuity, computes z exactly, and takes the binomial "
            "bound where E = 0."
        )
    else:
        exact = f"1 - {settings.confidence:g}^(1/N)"
        text += (
            f"Where E = 0 the bound is {exact}; up to E = 1 it is interpolated, and from E = N - 0.5 it is "
            "1. Textbooks leave out the 0.5, a continuity correction, and read z from a table, so their "
            "figures are mostly lower: --bound normal gives those."
        )
    if model.costs is not None:
        text += " With costs, the estimate is what those errors would cost."
    yield Prose(text)


def _bound_table(steps: list[dict[str, Any]]) -> Figures:
    """Each test as a leaf, and under it its branches that are leaves."""
    rows, marked = list[list[str]](), []
    for step in steps:
        marked.append(len(rows))
        own: dict[str, Any] = step | {"branch": f"{_place(step)}, as a leaf", "estimate": step["as_leaf"]}
        for it in own, *step["leaves"]:
            figures = (figure(it[key]) if it["rows"] else "-" for key in ("z", "bound"))
            rows.append(
                [it["branch"], weight(it["rows"]), weight(it["errors"]), *figures, figure(it["estimate"])]
            )
    return Figures(["node, then its leaves", "N", "E", "z", "bound", "estimate"], rows, marked=set(marked))


def _place(step: dict[str, Any]) -> str:
    path = ["...", *step["path"]] if step["depth"] > len(step["path"]) else step["path"]
    return f"{', '.join(path) or 'root'}: {step['test']}"


def _cell(method: str, key: str, value: float) -> str:
    if method == "ccp":
        return f"{value:.6g}"
    is_count = key.startswith("as_") and method in ("rep", "penalty", "collapse")
    return weight(value) if is_count else figure(value)
