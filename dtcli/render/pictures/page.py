"""The tree as one web page that needs nothing else. Its script is page.js, and its look page.html."""

import json
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from dtcli.data.schema import Attribute
from dtcli.io.values.numbers import CURRENCIES, POWERS
from dtcli.model.tolerance import COST_TIE
from dtcli.model.tree_model import TreeModel
from dtcli.render.code.program import program, step_numbers
from dtcli.render.code.reading import MISSING_TEXTS, missing_numbers
from dtcli.render.pictures.cards import cards, legend, legible, shares
from dtcli.render.pictures.palette import class_colours, ink_on, tint


def page_lines(model: TreeModel, depth: int | None = None, details: bool = False) -> Iterator[str]:
    """The page holds the whole tree, so that its form can answer. `depth` levels are open at first."""
    here = files("dtcli.render.pictures")
    data = json.dumps(_data(model, depth, details), separators=(",", ":"))
    page = Template((here / "page.html").read_text("utf-8")).substitute(
        title=escape(legible(model.schema.target.name)),
        data=data.replace("<", "\\u003c"),  # nothing in it may end the element
        script=(here / "page.js").read_text("utf-8"),
    )
    return iter(page.splitlines())


def _data(model: TreeModel, depth: int | None, details: bool) -> dict[str, Any]:
    tree, schema = model.tree, model.schema
    colours, mixes = shares(model)
    steps, numbers = program(model).steps, step_numbers(tree)
    nodes: list[Any] = [None] * len(steps)
    for card in cards(model, details=details):
        step = steps[numbers[card.node]]
        nodes[step.node] = entry = {
            "when": [card.subject, card.branch],
            "note": "; ".join([card.note, *card.details]),
            "mix": [round(share, 3) for share in mixes[card.node]],
        }
        if card.colour:
            entry |= {"answer": card.title, "colour": card.colour, "tint": tint(card.colour)}
            entry["scores"] = [[at, score] for at, score in enumerate(step.answer) if score]
        else:
            children = [numbers[child] for child in tree.children(card.node)]
            entry |= {"children": children, "routes": step.routes, "shares": step.shares}
        if card.fill:
            entry |= {"fill": card.fill, "ink": ink_on(card.fill)}
        if card.fill and not card.colour:  # a test shows its rate where a leaf does
            entry |= {"answer": card.note, "note": "; ".join(card.details)}
    title, key = legend(model)
    return {
        "target": legible(schema.target.name),
        "classes": list(map(legible, schema.classes)),
        "classColours": [] if tree.regression else class_colours(tree.counts[0]),
        "costs": None if model.costs is None else model.costs.tolist(),
        "reading": {"missing": MISSING_TEXTS, "currencies": CURRENCIES, "powers": POWERS},
        "costTie": COST_TIE,
        "fields": [_field(at, schema.attributes[at]) for at in model.tested_attributes()],
        "key": key,
        "keyTitle": title if "fill" in nodes[0] else "",
        "colours": colours,
        "depth": depth,
        "nodes": nodes,
    }


def _field(at: int, attribute: Attribute) -> dict[str, Any]:
    return {
        "at": at,
        "name": legible(attribute.name),
        "kind": attribute.kind,
        "values": list(map(legible, attribute.values)),
        "percent": attribute.percent,
        "minutesFirst": attribute.minutes_first,
        "missing": [*attribute.missing_words, *missing_numbers(attribute)],
    }
