"""A tree as the browser's drawing takes it. The words and colours are those of the other pictures."""

from typing import Any

from dtcli.model.tree_model import TreeModel
from dtcli.render.pictures.cards import cards, legend, shares


def drawing_data(model: TreeModel, details: bool = False) -> dict[str, Any]:
    """Plain JSON values. The nodes are numbered as in the model's tree."""
    colours, mixes = shares(model)
    parents = [-1, *model.tree.parents[1:].tolist()]
    nodes: list[Any] = [None] * len(parents)
    for card in cards(model, details=details):
        fill, outline, ink = card.colours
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
