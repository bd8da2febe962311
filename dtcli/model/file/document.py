"""The model file, as docs/model-file.md defines it: one JSON object, laid out for people to read."""

import sys
import zlib
from contextlib import nullcontext, suppress
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.io.text.stream import as_utf8
from dtcli.limits import MAX_MODEL_BYTES
from dtcli.model.base import Model, kind_named
from dtcli.model.file.fields import MAX_COUNT
from dtcli.model.file.profiles import profile_json, read_profiles
from dtcli.runtime.files import atomic_write

FORMAT = "dtree-model"
VERSION = 3
PIECE_BYTES = 1 << 24
GZIP_MARK = b"\x1f\x8b"
LEADING_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # of byte order marks and white space, in any UTF
REMEDY = "Restore it, or train it again."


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
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            return loads(_read(file, path.stat().st_size if name == path and path.is_file() else 0))
    except OSError as error:
        raise DtreeError(f"{name}: can't read the model: {error.strerror or error}.") from error
    except (EOFError, zlib.error) as error:
        raise DtreeError(f"{name}: the compressed model is cut short or damaged. {REMEDY}") from error
    except DtreeError as error:
        raise DtreeError(f"{name}: {error}") from error


def dumps(model: Model) -> bytes:
    document = {"format": FORMAT, "version": VERSION, "kind": model.kind, **model.schema.to_json()}
    document["settings"] = model.settings
    for key, costs in ("costs", model.costs), ("attribute_costs", model.attribute_costs):
        if costs is not None:
            document[key] = costs.tolist()
    document |= model.to_json()
    tested = set(model.tested_attributes() if model.profiles else ())  # pruning may have left fewer
    if profiles := [profile_json(it, model.schema) for it in model.profiles if it.attribute in tested]:
        document["profiles"] = profiles
    return b"{\n  %s\n}\n" % b",\n  ".join(_entry(*item) for item in document.items())


def _entry(key: str, value: Any) -> bytes:
    """Each object in a list has a line, and so has each array in an object."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return b"%s: [\n    %s\n  ]" % (_json(key), b",\n    ".join(map(_json, value)))
    if isinstance(value, dict) and any(isinstance(field, np.ndarray) for field in value.values()):
        return b"%s: {\n    %s\n  }" % (_json(key), b",\n    ".join(_entry(*item) for item in value.items()))
    return b"%s: %s" % (_json(key), _json(value))


def _json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def loads(text: bytes) -> Model:
    document = _parse(as_utf8(BytesIO(text)).read())
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise DtreeError(
            f"this model has format version {version}, and this dtree reads up to {VERSION}. Upgrade dtree."
        )
    if version == 1:
        document = _from_version_1(document)
    if type(version) is not int or version < 1 or not isinstance(document.get("kind"), str):
        raise DtreeError(f'the model is damaged: it needs a "version" from 1, and a "kind". {REMEDY}')
    kind = kind_named(document["kind"])
    try:
        return kind.from_json(document, **_shared_fields(document))
    except DtreeError as error:
        raise DtreeError(f"the model is damaged: {str(error).rstrip('.')}. {REMEDY}") from error


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """It had no "kind", and an ensemble listed its "members", each with a vote and nodes."""
    if "rules" in document:
        return document | {"kind": "rules"}
    if "members" not in document:
        return document | {"kind": "tree"}
    with suppress(TypeError, KeyError):  # the ensemble then finds them lacking
        document["votes"] = [member["vote"] for member in document["members"]]
        document["nodes"] = [node for member in document["members"] for node in member["nodes"]]
    return document | {"kind": "ensemble"}


def _shared_fields(document: dict[str, Any]) -> dict[str, Any]:
    schema = Schema.from_json(document)
    if not isinstance(settings := document.get("settings", {}), dict):
        raise DtreeError('"settings" must be an object')
    shapes = {"costs": (len(schema.classes),) * 2, "attribute_costs": (len(schema.attributes),)}
    costs = {key: _costs(document, key, shape) for key, shape in shapes.items() if key in document}
    profiles = {"profiles": read_profiles(document["profiles"], schema)} if "profiles" in document else {}
    return {"schema": schema, "settings": settings, **costs, **profiles}


def _costs(document: dict[str, Any], key: str, shape: tuple[int, ...]) -> Floats:
    with suppress(TypeError, ValueError):
        costs = np.array(document[key], float)
        if costs.shape == shape and costs.size and np.all((costs >= 0) & (costs <= MAX_COUNT)):
            return costs
    raise DtreeError(f'"{key}" must hold {" by ".join(map(str, shape))} numbers, none negative')


def _read(file: BinaryIO, size: int) -> bytes:
    """The text, unzipped. What is too long, or no JSON object, is not read to its end."""
    text = file.read(4096)
    if text.startswith(GZIP_MARK):
        from gzip import GzipFile

        file = GzipFile(fileobj=BytesIO(text + _rest(file)))  # type: ignore[assignment]
        text, size = file.read(4096), 0
    if not text.lstrip(LEADING_BYTES).startswith(b"{"):
        return text
    if size <= MAX_MODEL_BYTES:
        text += file.read(size) if size else _rest(file)
    if max(size, len(text)) > MAX_MODEL_BYTES:
        raise DtreeError("this is over the limit of 1 GiB for a model.")
    return text


def _rest(file: BinaryIO) -> bytes:
    """Up to just past the limit. In pieces, since one read reserves all the memory that it may need."""
    pieces = iter(lambda: file.read(PIECE_BYTES), b"")
    return b"".join(islice(pieces, MAX_MODEL_BYTES // PIECE_BYTES + 1))


def _parse(text: bytes) -> dict[str, Any]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if FORMAT.encode() in text[:200]:
            raise DtreeError(f"the model is cut short or damaged at line {error.lineno}. {REMEDY}") from error
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DtreeError("this is not a dtree model. Make one with `dtree train DATA -o MODEL`.")
    return document
