"""A tree as IF-THEN rules, one for each leaf, with the conditions on each attribute merged."""

from collections.abc import Iterator

from dtcli.evaluate.rates import node_rates
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import positive_of
from dtcli.render.conditions import leaf_conditions
from dtcli.render.rates import observed_phrases, rate
from dtcli.render.text import amount, percent, printable
from dtcli.render.words import leaf_value, quoted_if_signed, states_missing


def if_then_lines(model: TreeModel) -> Iterator[str]:
    tree, schema, positive = model.tree, model.schema, positive_of(model)
    rates = None if positive is None else node_rates(model, positive)
    for node, premise in leaf_conditions(model, states_missing(model) or rates is not None).items():
        weight = tree.weights[node]
        figures = f"covers {amount(weight)}, {percent(weight / tree.weights[0])}"
        answer = leaf_value(model, node) if tree.regression else schema.classes[model.labels[node]]
        if rates and positive is not None:
            predicted = f"{rate(rates.predicted[node])} {schema.classes[positive]}"
            predicted += " predicted" if rates.adjusted else ""
            phrases = ", ".join([predicted, *observed_phrases(rates, node)])
            figures = f"leaf {tree.leaf_numbers[node]}: {phrases}; {figures}"
        elif weight and not tree.regression:
            figures += f"; confidence {percent(model.confidence(node))}"
        yield printable(f"IF {premise} THEN {schema.target.name} = {quoted_if_signed(answer)}")
        yield printable(f"   ({figures})")
