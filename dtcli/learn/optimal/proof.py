"""What a search showed about its tree. The model's settings keep it."""

from typing import NamedTuple


class Proof(NamedTuple):
    depth: int  # the limits within which it searched
    leaves: int
    loss: float  # the weight of the tree's training errors, or their cost
    lower_bound: float  # no tree within the limits loses less
    finished: bool  # nothing was cut short, so every machine gets this tree

    def to_json(self) -> dict[str, float]:
        return self._asdict() | {"proved": self.lower_bound >= self.loss}
