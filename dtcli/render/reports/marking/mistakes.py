"""A mistake in words: where it is, what was expected, and why."""

from collections.abc import Sequence

from dtcli.data.schema import Schema
from dtcli.learn.prune.methods import TITLES
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import MEAN
from dtcli.render.text import amount, counted, decimal, exact_number
from dtcli.render.words import conditions, subject
from dtcli.teach.marking.figures import scored_tests
from dtcli.teach.marking.marker import WrongNode
from dtcli.teach.marking.positions import NodePosition, Procedure

MOST_TESTS = 4  # named in one sentence
SLIPS = {
    "average_gain": "leaving out the rule that a gain must reach the average",
    "mdl_correction": "leaving out the MDL charge on a numeric attribute's gain",
    "min_leaf": "allowing a branch with too few rows",
    "gain": "choosing by information gain",
    "ratio": "choosing by gain ratio",
    "gini": "choosing by the Gini index",
    "unweighted": "averaging the branches without weighting them by their rows",
    "whole_table": "scoring the whole table in place of this node's rows",
    "lowest": "taking the lowest score in place of the highest",
}
OBSTACLES = {
    "one_value": "separates no rows",
    "min_leaf": "too few rows in a branch",
    "mdl_correction": "gains less than its MDL charge",
    "no_gain": "gains nothing",
    "average_gain": "gain below the average",
    "min_gain": "gain below --min-gain",
}
WEIGHED = {
    "ebp": "estimated errors",
    "pep": "estimated errors",
    "rep": "loss on the held-out rows",
    "early_stopping": "loss on the held-out rows",
    "collapse": "training errors",
    "mdl": "bits",
    "penalty": "errors and penalties",
    "ccp": "risk and alpha, for each of these rows",
}


def score_name(procedure: Procedure) -> str:
    criterion = procedure.plans().strict.criterion
    if procedure.settings.attribute_costs:
        return "gain for its cost"
    if criterion.key == "entropy":
        return "gain ratio" if criterion.by_ratio else "gain"
    return f"{criterion.label} gain"


def place_words(schema: Schema, mistake: WrongNode) -> str:
    return ", ".join(_conditions(schema, test)[branch] for test, branch in mistake.path) or "the root"


def _conditions(schema: Schema, test: Split) -> list[str]:
    return [" ".join(it) for it in conditions(schema, test, written=True)]


def split_words(schema: Schema, test: Split) -> str:
    """One with a branch for each value is known by its attribute, and a two-way one by its first branch."""
    if test.kind == SplitKind.VALUES:
        return subject(schema, test)
    branches = _conditions(schema, test)[:-1]
    return branches[0] if len(branches) == 2 else " / ".join(branches)


def _tests(schema: Schema, tests: Sequence[Split]) -> str:
    rest = len(tests) - MOST_TESTS
    more = f" or {counted(rest, 'other')}" if rest > 0 else ""
    return " or ".join(split_words(schema, it) for it in tests[:MOST_TESTS]) + more


def _rows(schema: Schema, position: NodePosition) -> str:
    if schema.regression:
        return f"{counted(position.size, 'row')}, with a mean of {position.counts[MEAN]:.6g}"
    counts = [f"{amount(n)} {name}" for name, n in zip(schema.classes, position.counts, strict=True) if n]
    return f"{counted(position.counts.sum(), 'row')} ({', '.join(counts)})"


def mistake_words(procedure: Procedure, mistake: WrongNode) -> str:
    schema, position, written = procedure.schema, mistake.position, mistake.written
    expected = _tests(schema, mistake.expected)
    if mistake.decider:
        return _about_leaf(procedure, mistake, mistake.decider)
    if position is None:
        return "No rows come here, so this is a leaf."
    rows = _rows(schema, position)
    match mistake.fault:
        case "missing_branch":
            return f"This branch is left out, but it has {rows}."
        case "wrong_root":
            return f"The root was given: it tests {expected}."
        case "undecided":
            return "Some rows lie on the threshold, and neither branch takes them. Write <= or >= in one."
        case "unfinished":
            return f"This branch is left unfinished. It has {rows}."
        case "needless_test":
            return f"This should be a leaf, since {_stop(procedure, position)}. It has {rows}."
        case "stopped_early":
            return f"This stops early: it has {rows}, and should test {expected}.{_verdict(mistake)}"
        case "not_pruned":
            grown = written and written.split and position.choice_like(written.split)
            test = "This test does not survive" if grown else "Not even the best test here survives"
            return f"{test} pruning. It has {rows}.{_verdict(mistake)}"
        case "not_raised":
            return f"Subtree raising leaves the test {expected} here.{_verdict(mistake)}"
    assert written and written.split
    given = split_words(schema, written.split)
    return f"The test should be {expected}, not {given}.{_reason(procedure, mistake)}"


def _reason(procedure: Procedure, mistake: WrongNode) -> str:
    tests = scored_tests(mistake)
    right, own = (next(it for it in tests if getattr(it, key)) for key in ("right", "written"))
    places = next((it for it in range(3, 9) if decimal(right.score, it) != decimal(own.score, it)), 3)
    name, figures = score_name(procedure), [decimal(it.score, places) for it in (right, own)]
    reason = f" Their {name}s are {figures[0]} and {figures[1]}."
    if procedure.settings.attribute_costs:
        reason = f" For their costs, they gain {figures[0]} and {figures[1]}."
    if own.obstacle == "average_gain" and mistake.position:
        average = mistake.position.selection.average or 0
        reason += f" But the second's gain, {decimal(own.gain)}, is below the average, {decimal(average)}."
    elif own.obstacle in OBSTACLES:
        reason += f" The second is ruled out: {OBSTACLES[own.obstacle]}."
    elif not own.score < right.score:
        reason += f" But the second is not a split that {_shape(procedure, own.test)} would make."
    if mistake.slips:
        reason += f" Likely slip: {', or '.join(SLIPS[it] for it in mistake.slips[:3])}."
    return reason


def _shape(procedure: Procedure, test: Split) -> str:
    attribute = procedure.schema.attributes[test.attribute]
    if attribute.kind == "nominal" and not attribute.ordered:
        return f"--nominal-splits {procedure.settings.nominal_splits}"
    return "these options"


def _about_leaf(procedure: Procedure, mistake: WrongNode, decider: NodePosition) -> str:
    schema, written = procedure.schema, mistake.written
    assert written is not None
    whose = "It has" if mistake.position else "No rows come here, so it follows its parent, which has"
    if schema.regression:
        right = f"{decider.counts[MEAN]:.6g}"
        given = None if written.value is None else exact_number(written.value)
    else:
        right = " or ".join(schema.classes[it] for it in decider.labels)
        given = None if written.label is None else schema.classes[written.label]
    said = "but it says nothing" if given is None else f"not {given}"
    costs = " The costs decide." if procedure.settings.has_costs else ""
    return f"The leaf should say {right}, {said}. {whose} {_rows(schema, decider)}.{costs}"


def _stop(procedure: Procedure, position: NodePosition) -> str:
    match position.limit:
        case "pure":
            return "it is pure"
        case "min_node":
            return f"a test needs {counted(procedure.plans().strict.min_node, 'row')}"
        case "max_depth":
            return f"--max-depth is {procedure.settings.max_depth}"
    return "no attribute has a split that may be taken"


def _verdict(mistake: WrongNode) -> str:
    if mistake.verdict is None:
        return ""
    method, step = mistake.verdict
    leaf, subtree = decimal(step.as_leaf), decimal(step.as_subtree)
    if method == "chi_squared":
        return f" Chi-squared is {subtree}, and the critical value is {leaf}."
    raised = (
        f", {decimal(step.as_raised or 0)} with its largest branch raised" if step.verdict == "raise" else ""
    )
    what = WEIGHED.get(method, "cost")
    title = "collapsing" if method == "collapse" else TITLES[method]
    return f" By {title} ({what}): {leaf} as a leaf, {subtree} as a subtree{raised}."
