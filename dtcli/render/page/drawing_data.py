"""A tree as the browser's drawing takes it. The words and colours are those of the other pictures."""

from typing import Any

from dtcli.model.tree_model import TreeModel
from dtcli.render.pictures.cards import Card, cards, legend, shares
from dtcli.render.pictures.palette import FAINT_INK, INK, PAPER, ink_on, tint


def drawing_data(model: TreeModel, details: bool = False) -> dict[str, Any]:
    """Plain JSON values. The nodes are numbered as in the model's tree."""
    colours, mixes = shares(model)
    parents = [-1, *model.tree.parents[1:].tolist()]
    nodes: list[Any] = [None] * len(parents)
    for card in cards(model, details=details):
        fill, outline, ink = _colours(card)
        nodes[card.node] = {
            "parent": parents[card.node],
            "subject": card.subject,
            "branch": card.branch,
            "edge": None if card.edge == card.branch else card.edge,
            "title": card.title,
            "notes": [card.note, *card.details],
            "mix": mixes[card.node],
            "leaf": card.colour is not None,
            "fill": fill,
            "outline": outline,
            "ink": ink,
        }
    title, key = legend(model)
    return {"title": title, "key": key, "colours": colours, "nodes": nodes}


def _colours(card: Card) -> tuple[str, str, str]:
    """Of the box, its outline and its text."""
    if card.fill:
        return card.fill, FAINT_INK, ink_on(card.fill)
    return (tint(card.colour), card.colour, INK) if card.colour else (PAPER, FAINT_INK, INK)
