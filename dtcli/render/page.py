"""The tree as one web page that needs nothing else. Its script is page.js, and its look page.html."""

import json
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from dtcli.model.model import Model
from dtcli.model.tolerance import EPSILON
from dtcli.render.cards import cards, key, legible, shares
from dtcli.render.palette import class_colours, tint


def page_lines(model: Model, depth: int | None = None) -> Iterator[str]:
    """The page holds the whole tree, so that its form can answer. `depth` levels are open at first."""
    here = files("dtcli.render")
    data = json.dumps(_data(model, depth), separators=(",", ":"))
    page = Template((here / "page.html").read_text("utf-8")).substitute(
        title=escape(legible(model.schema.target.name)),
        data=data.replace("<", "\\u003c"),  # nothing in it may end the element
        script=(here / "page.js").read_text("utf-8"),
    )
    return iter(page.splitlines())


def _data(model: Model, depth: int | None) -> dict[str, Any]:
    tree, schema = model.tree, model.schema
    colours, mixes = shares(model)
    weights, answers = tree.weights.tolist(), model.answers.tolist()
    nodes: list[Any] = [None] * len(tree)
    for card in cards(model):
        nodes[card.node] = entry = {
            "when": [card.subject, card.branch],
            "note": card.note,
            "weight": weights[card.node] if weights[card.node] >= EPSILON else 0,
            "mix": [round(share, 3) for share in mixes[card.node]],
        }
        if card.colour:
            scores = [[at, score] for at, score in enumerate(answers[card.node]) if score]
            entry |= {
                "answer": card.title,
                "colour": card.colour,
                "tint": tint(card.colour),
                "scores": scores,
            }
        else:
            children = tree.children(card.node)
            tests = [[test.kind.name, test.attribute, test.parameters] for test in tree.tests(card.node)]
            entry |= {"first": children.start, "count": len(children), "tests": tests}
    tested = {at: schema.attributes[at] for at in model.tested_attributes()}
    return {
        "target": legible(schema.target.name),
        "classes": list(map(legible, schema.classes)),
        "classColours": [] if tree.regression else class_colours(tree.counts[0]),
        "costs": None if model.costs is None else model.costs.tolist(),
        "fields": [
            {"at": at, "name": legible(it.name), "kind": it.kind, "values": list(map(legible, it.values))}
            for at, it in tested.items()
        ],
        "key": key(model),
        "colours": colours,
        "depth": depth,
        "nodes": nodes,
    }
