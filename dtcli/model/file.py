"""The model file, as docs/model-file.md defines it: JSON with a line for each attribute and each node."""

import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.files import atomic_write
from dtcli.limits import MAX_MODEL_BYTES
from dtcli.model.model import Model
from dtcli.model.nodes_in import MAX_COUNT, read_nodes
from dtcli.model.nodes_out import node_lines

FORMAT = "dtree-model"
VERSION = 1


def save_model(model: Model, path: Path) -> None:
    """The path `-` is standard output."""
    text = dumps(model)
    if len(text) > MAX_MODEL_BYTES:
        raise DtreeError(f"{path}: the model is over the limit of 1 GiB. Prune harder, or raise --min-leaf.")
    with nullcontext(sys.stdout.buffer) if str(path) == "-" else atomic_write(path) as file:
        file.write(text)
        file.flush()


def load_model(path: Path) -> Model:
    """The path `-` is standard input."""
    name = "standard input" if str(path) == "-" else path
    try:
        return loads(_read(path))
    except OSError as error:
        raise DtreeError(f"{name}: can't read the model: {error.strerror}.") from error
    except DtreeError as error:
        raise DtreeError(f"{name}: {error}") from error


def dumps(model: Model) -> bytes:
    head = {"format": FORMAT, "version": VERSION, **model.schema.to_json()}
    head |= {"settings": model.settings, "laplace": model.laplace}
    for key, costs in ("costs", model.costs), ("attribute_costs", model.attribute_costs):
        if costs is not None:
            head[key] = costs.tolist()
    members = {key: orjson.dumps(value) for key, value in head.items()}
    members["attributes"] = _list([orjson.dumps(attribute) for attribute in head["attributes"]])
    members["nodes"] = _list(node_lines(model.tree, model.schema))
    return b"{\n%s\n}\n" % b",\n".join(b'  "%s": %s' % (key.encode(), text) for key, text in members.items())


def loads(text: bytes) -> Model:
    """Checks everything, since the kernels check nothing."""
    document = _parse(text.removeprefix(b"\xef\xbb\xbf"))
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise DtreeError(
            f"this model has format version {version}, and this dtree reads up to {VERSION}. Upgrade dtree."
        )
    try:
        if type(version) is not int or version < 1:
            raise DtreeError('"version" must be a whole number from 1')
        schema = Schema.from_json(document)
        settings, laplace = document.get("settings", {}), document.get("laplace", False)
        if not isinstance(settings, dict) or not isinstance(laplace, bool):
            raise DtreeError('"settings" must be an object, and "laplace" true or false')
        costs = _costs(document, "costs", len(schema.classes), len(schema.classes))
        attribute_costs = _costs(document, "attribute_costs", len(schema.attributes))
        return Model(
            schema, read_nodes(document.get("nodes"), schema), settings, laplace, costs, attribute_costs
        )
    except DtreeError as error:
        raise DtreeError(
            f"the model is damaged: {str(error).rstrip('.')}. Restore it, or train it again."
        ) from error


def _costs(document: dict[str, Any], key: str, *shape: int) -> Floats | None:
    if key not in document:
        return None
    with suppress(TypeError, ValueError):
        costs = np.array(document[key], float)
        if costs.shape == shape and costs.size and np.all((costs >= 0) & (costs <= MAX_COUNT)):
            return costs
    raise DtreeError(f'"{key}" must hold {" by ".join(map(str, shape))} numbers, none negative')


def _list(lines: list[bytes]) -> bytes:
    return b"[\n    %s\n  ]" % b",\n    ".join(lines)


def _read(path: Path) -> bytes:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
        start = file.read(4096)
        if not start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            return start  # no JSON object, however long it goes on
        if str(path) == "-" or path.stat().st_size <= MAX_MODEL_BYTES:
            text = start + file.read(MAX_MODEL_BYTES)
            if len(text) <= MAX_MODEL_BYTES:
                return text
    raise DtreeError("this is over the limit of 1 GiB for a model.")


def _parse(text: bytes) -> dict[str, Any]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if FORMAT.encode() in text[:200]:
            problem = (
                f"the model is cut short or damaged at line {error.lineno}. Restore it, or train it again."
            )
            raise DtreeError(problem) from error
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DtreeError("this is not a dtree model. Make one with `dtree train DATA -o MODEL`.")
    return document
