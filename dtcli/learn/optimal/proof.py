"""What a search showed about its tree. The model's settings keep it."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Proof(NamedTuple):
    depth: int  # the limits within which it searched
    leaves: int
    loss: float  # the weight of the tree's training errors, or their cost
    lower_bound: float  # no tree within the limits loses less
    finished: bool  # nothing was cut short, so every machine gets this tree

    @property
    def proved(self) -> bool:
        return self.lower_bound >= self.loss

    def to_json(self) -> dict[str, float]:
        return self._asdict() | {"proved": self.proved}

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Proof | None":
        search = settings.get("search")
        figures = [search.get(name) for name in cls._fields] if isinstance(search, dict) else [None]
        return cls._make(figures) if all(isinstance(it, int | float) for it in figures) else None
