"""The class of interest. A model records its name among its settings."""

from typing import TypeVar

from dtcli.data.schema import Schema, label_named
from dtcli.errors import DtreeError
from dtcli.messages import listed, quoted
from dtcli.model.base import Model

AnyModel = TypeVar("AnyModel", bound=Model)


def positive_label(schema: Schema, name: str | None) -> int | None:
    """The position of the class with this name, if one is named."""
    if name is None:
        return None
    if schema.regression:
        raise DtreeError(
            f"--positive is for class labels, but {quoted(schema.target.name)} is a number. Leave it out."
        )
    if (label := label_named(name, schema.classes)) is None:
        raise DtreeError(
            f"--positive: no class is called {quoted(name)}. The classes are {listed(schema.classes)}."
        )
    return label


def positive_of(model: Model, name: str | None = None) -> int | None:
    """The position of the class that is named, or else of the one that the model records."""
    recorded = model.settings.get("positive")
    return positive_label(model.schema, str(recorded) if name is None and recorded is not None else name)


def with_positive(model: AnyModel, name: str | None) -> AnyModel:
    """The model, recording this class. With no name, it is left as it is."""
    if (label := positive_label(model.schema, name)) is None:
        return model
    return model.recording({"positive": model.schema.classes[label]})
