"""What the columns of a table are, and which of them is the class."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["numeric", "nominal", "date", "string"]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # of a nominal attribute: as declared, or as first seen
    ordered: bool = False  # the values run from least to greatest
    ignored: bool = False  # in the file, but never tested


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]  # in file order, the class among them
    class_index: int

    @property
    def target(self) -> Attribute:
        return self.attributes[self.class_index]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    @property
    def inputs(self) -> list[int]:
        """The positions of the attributes that a tree may test."""
        return [
            index
            for index, attribute in enumerate(self.attributes)
            if index != self.class_index and attribute.kind != "string" and not attribute.ignored
        ]

    def to_json(self) -> dict[str, Any]:
        """The keys of the model file that describe the columns."""
        attributes = [{"name": a.name, "type": a.kind, "values": a.values} for a in self.attributes]
        return {"class": self.target.name, "attributes": attributes}

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Schema":
        attributes = tuple(
            Attribute(a["name"], a["type"], tuple(a["values"])) for a in document["attributes"]
        )
        return cls(attributes, [a.name for a in attributes].index(document["class"]))
