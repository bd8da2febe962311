"""Reading a call's arguments from a request. Their kinds are checked here, and their values by the API."""

from collections.abc import Callable
from typing import Any, TypeAlias

import orjson
from flask import abort, request

Check: TypeAlias = Callable[[Any], bool]


def _of_type(*types: type) -> Check:
    return lambda value: type(value) in types  # isinstance would take true for a number


def _list_of(check: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


_whole, _text = _of_type(int), _of_type(str)

KINDS: dict[str, Check] = {
    "attribute": _text,
    "cells": lambda value: isinstance(value, dict) and all(map(_text, value.values())),
    "cut": _whole,
    "groups": _list_of(_list_of(_text)),
    "method": _text,
    "node": _whole,
    "pruned": _of_type(bool),
    "start": _whole,
    "threshold": _of_type(int, float, str),
}


def revision_and_arguments() -> tuple[int, dict[str, Any]]:
    """An argument that is null counts as left out."""
    if not request.is_json:
        abort(415, "Send the request as application/json.")
    try:
        body = orjson.loads(request.get_data())
    except orjson.JSONDecodeError:
        abort(400, "The request is not valid JSON.")
    if not isinstance(body, dict) or not _whole(revision := body.pop("revision", None)):
        abort(400, "Send an object that has the tree's revision.")
    arguments = {name: value for name, value in body.items() if value is not None}
    for name, value in arguments.items():
        if name in KINDS and not KINDS[name](value):
            abort(400, f"The argument {name} is of the wrong kind.")
    return revision, arguments
