"""One tree out of a model, for what suits only a tree."""

from dataclasses import replace

from dtcli.errors import SettingsError
from dtcli.model.base import Model
from dtcli.model.tree_model import TreeModel


def one_tree(model: Model, user: str, remedy: str = "") -> TreeModel:
    """The model, if it is a tree. The remedy is by default for someone who wants to see it."""
    if isinstance(model, TreeModel):
        return model
    if not remedy and model.votes:
        remedy = f"Choose one with dtree show --tree K, from 1 to {len(model.votes)}."
    elif not remedy and model.combination == "rules":
        remedy = "Use --format rules, which prints it whole."
    raise SettingsError(f"{user} needs one tree, but this model is {_a(model.noun)}. {remedy}".rstrip())


def member(model: Model, number: int | None) -> Model:
    """An ensemble's tree, counting from 1; with no number, the model itself."""
    if number is None:
        return model
    if isinstance(model, TreeModel) or not model.votes:
        raise SettingsError(
            f"--tree picks from an ensemble, but this model is {_a(model.noun)}. Leave it out."
        )
    if not 1 <= number <= len(model.votes):
        raise SettingsError(f"--tree must be from 1 to {len(model.votes)} for this ensemble, not {number}.")
    return replace(model.member(number - 1), profiles=model.profiles)


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
