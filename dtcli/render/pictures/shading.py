"""How a picture shades a tree's nodes by the rate of the class of interest."""

import math

from dtcli.evaluate.rates import node_rates
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import positive_of
from dtcli.render.pictures.palette import rate_colour
from dtcli.render.text import round_step

MOST_STEPS = 5  # of the key, after 0%


class Shading:
    """The scale ends at a round rate just above the highest, so that a rare class has its full range."""

    def __init__(self, model: TreeModel, positive: int) -> None:
        self.name, self.rates = model.schema.classes[positive], node_rates(model, positive)
        highest = float(self.rates.predicted.max()) or 1
        self.step = round_step(highest / MOST_STEPS)
        self.steps = math.ceil(round(highest / self.step, 9))

    @classmethod
    def of(cls, model: TreeModel) -> "Shading | None":
        positive = positive_of(model)
        return None if positive is None else cls(model, positive)

    def fill(self, node: int) -> str:
        return rate_colour(round(float(self.rates.predicted[node]) / (self.step * self.steps), 2))

    @property
    def title(self) -> str:
        return f"{'predicted ' if self.rates.adjusted else ''}rate of {self.name}"

    def key(self) -> list[tuple[str, str]]:
        return [
            (f"{100 * at * self.step:.3g}%", rate_colour(at / self.steps)) for at in range(self.steps + 1)
        ]
