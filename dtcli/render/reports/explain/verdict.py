"""In words: why a node got its test, or why it is a leaf."""

from collections.abc import Iterator, Sequence

from dtcli.data.schema import Attribute, Schema
from dtcli.model.splits import Split, SplitKind
from dtcli.render.reports.explain.formulas import figure, number_format, weight
from dtcli.render.text import counted
from dtcli.render.words import Condition, conditions, exact_threshold, quoted_if_signed
from dtcli.teach.calculation import Calculation
from dtcli.teach.counting import RowCounter
from dtcli.teach.paths import PathStep
from dtcli.teach.selection import AttributeScore, Selection, plain_gain

MOST_NAMES = 8
LONGEST_VALUE = 60


def short_threshold(attribute: Attribute, threshold: float) -> str:
    """Without the noise that halving leaves: 0.3815, not 0.38149999999999995."""
    return exact_threshold(attribute, float(f"{threshold:.15g}"))


def branch_names(counter: RowCounter, test: Split, quoted: bool = True) -> list[str]:
    """Without the attribute's name. The last is for missing values."""
    *worded, _ = conditions(counter.table.schema, test, short_threshold, counter.above)
    names = [
        value if sign in ("=", "in") else f"{sign} {quoted_if_signed(value) if quoted else value}"
        for _, sign, value in worded
    ]
    return [*names, "?"]


def question(
    counter: RowCounter,
    test: Split,
    named: bool = True,
    exact: bool = False,
    written: bool = False,
    quoted: bool = True,
) -> str:
    """A two-way test by its first branch, and any other by its attribute."""
    schema, number = counter.table.schema, exact_threshold if exact else short_threshold
    if test.kind == SplitKind.VALUES or test.branches(schema) > 2:
        return schema.attributes[test.attribute].name
    name, relation, value = conditions(schema, test, number, counter.above, written)[0]
    if len(value) > LONGEST_VALUE and relation == "in":
        value = value[:LONGEST_VALUE].rpartition(",")[0] + ", ...}"
    return f"{name} {relation} {quoted_if_signed(value) if quoted else value}" if named else value


def path_words(calculation: Calculation, quoted: bool = True) -> list[str]:
    schema, place, words = calculation.counter.table.schema, calculation.place, []
    written = calculation.settings.outline is not None
    for at, step in enumerate(place.path):
        if isinstance(step, PathStep):
            name = schema.attributes[step.attribute].name
            condition = Condition(name, *step.words.removeprefix(f"{name} ").split(" ", 1))
        else:
            test, branch = step
            ordinal = schema.attributes[test.attribute].ordered
            above = place._replace(path=place.path[:at]).tests(schema) if ordinal else []
            condition = conditions(schema, test, above=above, written=written)[branch]
        words.append(" ".join(condition.quoted() if quoted else condition))
    return words


def obstacle_words(selection: Selection, entry: AttributeScore) -> str | None:
    charge = entry.charged
    match entry.obstacle:
        case "pure":
            return "the node is pure"
        case "one_value":
            return "it has one value here" if entry.split.branches.any() else "it has no known value here"
        case "min_leaf":
            least, settings = selection.least_side[entry.attribute], selection.plan.settings
            rule = "--min-leaf" if least == settings.min_leaf else "--least-side"
            return f"no test on it has two branches of at least {counted(least, 'row')} ({rule})"
        case "mdl_correction" if charge:
            owner = "J48's" if charge.mdl_cuts else "the"
            return (
                f"its best allowed test, {question(selection.counter, charge.split)}, gains nothing "
                f"after {owner} MDL correction: "
                f"{figure(plain_gain(charge))} - {figure(charge.mdl_charge)} = {figure(charge.gain)}"
            )
        case "no_gain":
            return "no allowed test on it gains anything"
        case "average_gain":
            return "its gain is below the mean"
        case "min_gain":
            return "its gain is below --min-gain"
    return None


def verdict(calculation: Calculation) -> list[str]:
    """Paragraphs."""
    if calculation.written and calculation.stop != "empty":
        return [_written(calculation)]
    paragraphs = []
    if calculation.stop not in ("empty", "pure", "min_node", "max_depth"):
        paragraphs += [*_average(calculation.selection), *_winner(calculation)]
        paragraphs += [*_oblique(calculation), *_checks(calculation)]
    if calculation.stop:
        paragraphs.append(f"{_stop(calculation)}, so this is a leaf{_answer(calculation)}.")
    return paragraphs


def written_test(calculation: Calculation) -> str:
    return question(calculation.counter, calculation.tests[0], exact=True, written=True)


def _written(calculation: Calculation) -> str:
    selection, counter = calculation.selection, calculation.counter
    usable = None if selection.winner is None else selection.attributes[selection.winner].usable
    own = question(counter, usable.split) if usable else "no test"
    given = f"The test {written_test(calculation)}" if calculation.tests else "This leaf"
    answer = "" if calculation.tests else _answer(calculation)
    return f"{given} is as you gave it{answer}. By these scores, the learner would take {own}."


def _names(schema: Schema, attributes: Sequence[int]) -> str:
    names = [schema.attributes[attribute].name for attribute in attributes[:MOST_NAMES]]
    if len(attributes) > MOST_NAMES:
        names.append(f"{len(attributes) - MOST_NAMES} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _average(selection: Selection) -> Iterator[str]:
    if selection.average is None:
        return
    schema, candidates = selection.counter.table.schema, selection.candidates
    gains = [figure(candidates[attribute].gain) for attribute in selection.averaged]
    formula = f"({' + '.join(gains)}) / {len(gains)} = " if 1 < len(gains) <= MOST_NAMES else ""
    text = f"C4.5 takes only a test whose gain reaches the mean of the usable ones, {formula}"
    text += f"{figure(selection.average)}."
    if many := [attribute for attribute in candidates if attribute not in selection.averaged]:
        text += f" J48 leaves {_names(schema, many)} out of the mean, for having so many values."
    if out := selection.ruled_out:
        text += f" That rules out {_names(schema, out)}, whose ratio is as high or higher."
    yield text


def _winner(calculation: Calculation) -> Iterator[str]:
    selection, counter, settings = calculation.selection, calculation.counter, calculation.settings
    if selection.winner is None:
        return
    schema, criterion, number = counter.table.schema, selection.criterion, number_format(counter)
    entry = selection.attributes[selection.winner]
    assert entry.usable
    test, value = question(counter, entry.usable.split), entry.usable.merit
    if settings.attribute_costs:
        best = "the highest merit for its cost"
    elif criterion.key == "entropy":
        score = "gain ratio" if criterion.by_ratio else "gain"
        best = f"the highest net {score}" if entry.charged else f"the highest {score}"
    elif counter.regression or selection.any_missing:
        best = f"the greatest fall in {criterion.label}"
    else:
        best, value = f"the lowest {criterion.label}", entry.split.figures[criterion.key]
    if calculation.oblique:
        yield f"Of the tests on one attribute, {test} has {best}: {number(value)}."
        return
    text = f"{test} wins, with {best}: {number(value)}."
    if others := [attribute for attribute in selection.ties if attribute != selection.winner]:
        preferred = selection.winner in settings.preferred(schema)
        order = "the first in --prefer" if preferred else "the leftmost column (--prefer changes that)"
        text += f" It ties with {_names(schema, others)}, and a tie goes to {order}."
    if not entry.usable.gain:
        text += " It gains nothing, but tests below it may (--zero-gain)."
    if calculation.tests and (shown := question(counter, calculation.tests[0], exact=True)) != test:
        if question(counter, calculation.tests[0]) == test:
            text += f" To the last digit, the tree's test is {shown}."
        else:
            text += f" The tree shows {shown}: J48 lowers a threshold to a value in the training rows."
    if surrogates := [it.attribute for it in calculation.tests[1:] if it.kind != SplitKind.ALWAYS]:
        order = "surrogates are tried in the order" if surrogates[1:] else "the surrogate is"
        text += f" Where it is missing, {order} {_names(schema, surrogates)}."
    yield text


def _oblique(calculation: Calculation) -> Iterator[str]:
    selection, settings = calculation.selection, calculation.settings
    if oblique := calculation.oblique:
        test, gain = question(selection.counter, calculation.tests[0], exact=True), oblique.figures["gain"]
        single = 0 if selection.winner is None else selection.candidates[selection.winner].gain
        yield (
            f"The weighted sum {test} wins: it gains {figure(gain)}, which is above "
            f"{figure(max(single, settings.min_gain))} even after a charge for the bits that state it."
        )
    elif settings.oblique != "none" and len(selection.plan.numeric) > 1:
        yield "No weighted sum was found that gains more, after a charge for the bits that state it."


def _checks(calculation: Calculation) -> Iterator[str]:
    settings = calculation.settings
    if check := calculation.checks.get("chi_squared"):
        yield (
            f"Its chi-squared statistic is {figure(check.as_split)}, and the critical value at the level "
            f"{settings.chi_squared:g} is {figure(check.as_leaf)}."
        )
    if check := calculation.checks.get("early_stopping"):
        loss = "cost" if settings.has_costs else "number of errors"
        loss = "squared error" if calculation.counter.regression else loss
        yield (
            f"On the held-out rows that come here, the {loss} is {weight(check.as_leaf)} for a leaf and "
            f"{weight(check.as_split)} for the test."
        )
    elif settings.early_stopping and calculation.tests:
        yield "Held-out rows judge only the tests on the tree's own paths."


def _stop(calculation: Calculation) -> str:
    settings, least = calculation.settings, calculation.selection.plan.min_node
    match calculation.stop:
        case "empty":
            return "No row comes here"
        case "pure":
            return f"All have the same {'value' if calculation.counter.regression else 'class'}"
        case "min_node":
            rule = "--min-node" if least == settings.min_node else "twice --min-leaf"
            return f"A node needs {counted(least, 'row')} to be split ({rule})"
        case "max_depth":
            return f"--max-depth allows {counted(settings.max_depth or 0, 'test')} on a path"
        case "chi_squared":
            return "The split is not significant"
        case "early_stopping":
            return "The test does no better"
    obstacles = {entry.obstacle for entry in calculation.selection.attributes.values()}
    if "min_gain" in obstacles:
        return f"No eligible test gains {settings.min_gain:g} (--min-gain)"
    if "average_gain" in obstacles:
        return "Only attributes with very many values are usable, and J48 then has no mean gain to reach"
    return "No allowed test gains anything" if "no_gain" in obstacles else "No attribute is usable"


def _answer(calculation: Calculation) -> str:
    counter = calculation.counter
    if calculation.label is None:
        return f": {number_format(counter)(counter.mean)}" if counter.size else ""
    text = f": {counter.table.schema.classes[calculation.label]}"
    if not counter.size:
        return text + ", as its parent would answer"
    return f"{text}, the first of the classes that tie" if counter.tied and not calculation.written else text
