"""The tree as one web page that needs nothing else: the drawing, and a form that predicts."""

import json
import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from dtcli.data.schema import Attribute
from dtcli.io.values.numbers import ACCOUNTANTS_ZERO, CURRENCIES, GROUPED, POWERS
from dtcli.model.tolerance import COST_TIE
from dtcli.model.tree_model import TreeModel
from dtcli.render.code.program import program_of, step_numbers
from dtcli.render.code.reading import MISSING_TEXTS, missing_numbers
from dtcli.render.page.drawing_data import drawing_data
from dtcli.render.pictures.palette import class_colours
from dtcli.render.text import legible

STYLES = "drawing/drawing.css", "form/form.css"
MODULES = (  # each after those that it imports
    *(f"drawing/{name}.js" for name in ("elements", "nodes", "measure", "layout", "shapes")),
    *(f"drawing/{name}.js" for name in ("viewport", "controls", "paper", "drawing")),
    *(f"form/{name}.js" for name in ("predict", "reading", "form")),
)


def page_lines(model: TreeModel, depth: int | None = None, details: bool = False) -> Iterator[str]:
    """The page holds the whole tree, so that its form can answer. `depth` levels are open at first."""
    data = _form_data(model) | {"depth": depth, "drawing": drawing_data(model, details)}
    page = Template(_text("page.html")).substitute(
        title=escape(legible(model.schema.target.name)),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # nothing may end the element
        style="\n".join(map(_text, STYLES)),
        script=_one_script(),
    )
    return iter(page.splitlines())


def _text(name: str) -> str:
    return files("dtcli.render.page").joinpath(*name.split("/")).read_text("utf-8")


def _one_script() -> str:
    """A file can't import from itself, so the modules share one scope. No two may declare the same name."""
    return re.sub(r"(?m)^import .*\n|^export ", "", "\n".join(map(_text, MODULES)))


def _form_data(model: TreeModel) -> dict[str, Any]:
    tree, schema = model.tree, model.schema
    steps = []
    for node, step in zip(step_numbers(tree), program_of(model).steps, strict=True):
        scores = [[label, score] for label, score in enumerate(step.answer) if score]
        ways = {"routes": step.routes, "shares": step.shares}
        steps.append({"node": node} | ({"scores": scores} if step.answer else ways))
    return {
        "target": legible(schema.target.name),
        "classes": list(map(legible, schema.classes)),
        "classColours": [] if tree.regression else class_colours(tree.counts[0]),
        "costs": None if model.costs is None else model.costs.tolist(),
        "costTie": COST_TIE,
        "spelling": {
            "missing": MISSING_TEXTS,
            "currencies": CURRENCIES,
            "powers": POWERS,
            "grouped": GROUPED,
            "zero": ACCOUNTANTS_ZERO,
        },
        "fields": [_field(at, schema.attributes[at]) for at in model.tested_attributes()],
        "steps": steps,
    }


def _field(at: int, attribute: Attribute) -> dict[str, Any]:
    return {
        "at": at,
        "name": legible(attribute.name),
        "kind": attribute.kind,
        "values": list(map(legible, attribute.values)),
        "percent": attribute.percent,
        "decimalComma": attribute.decimal_comma,
        "minutesFirst": attribute.minutes_first,
        "missing": [*attribute.missing_words, *missing_numbers(attribute)],
    }
