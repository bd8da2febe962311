"""The columns of figures that stand to the left of a tree's outline, for the class of interest."""

from collections.abc import Iterable, Iterator

import numpy as np

from dtcli.evaluate.rates import node_rates
from dtcli.model.tree_model import TreeModel
from dtcli.render.rates import lift, rate
from dtcli.render.terminal.screen import Screen

BAR_CELLS = 5
ROOMY = 100  # a narrower terminal has its columns closer together
EIGHTHS = " ▏▎▍▌▋▊▉"


class RateColumns:
    def __init__(self, model: TreeModel, positive: int, screen: Screen) -> None:
        self.model, self.screen, self.rates = model, screen, node_rates(model, positive)
        self.subject = f"{model.schema.target.name} = {model.schema.classes[positive]}"
        self.highest = float(np.max(self.rates.predicted)) or 1
        rates = self.rates
        columns = {
            "Leaf": [str(it or "") for it in model.tree.leaf_numbers.tolist()],
            "Predicted" if rates.adjusted else "Rate": [*map(rate, rates.predicted.tolist())],
            " " * BAR_CELLS: [*map(self._bar, rates.predicted.tolist())],
            **({"Observed": [*map(rate, rates.observed.tolist())]} if rates.adjusted else {}),
            "Lift": [*map(lift, rates.lifts.tolist())],
            "Share": [*map(rate, rates.shares.tolist())],
        }
        widths = [max(map(len, [title, *cells])) for title, cells in columns.items()]
        space = " " if screen.terminal and screen.width < ROOMY else "  "
        self.header, *self.rows = (
            space.join(map(str.rjust, row, widths)) + "  "
            for row in [[*columns], *zip(*columns.values(), strict=True)]
        )
        self.blank = " " * len(self.header)

    def _bar(self, share: float) -> str:
        cells = BAR_CELLS * share / self.highest
        if not self.screen.unicode:
            return ("#" * round(cells)).ljust(BAR_CELLS)
        full, part = divmod(round(8 * cells), 8)
        return ("█" * full + EIGHTHS[part]).rstrip().ljust(BAR_CELLS)

    def heading(self) -> Iterator[str]:
        yield from self.screen.paragraph(f"Rate of {self.subject}", "bold underline")
        yield self.screen.paint(self.header.rstrip(), "bold")

    def beside(self, lines: Iterable[tuple[int, str]]) -> Iterator[str]:
        """A node's figures go before the first of its lines."""
        last = -1
        for node, line in lines:
            yield (self.blank if node == last else self.rows[node]) + line
            last = node

    def legend(self) -> Iterator[str]:
        words = "Lift is the rate over that of all the rows."
        if self.rates.adjusted:
            words = (
                "Predicted is the model's probability. Observed is the rate in the training rows, and lift "
                "is that over the rate of them all."
            )
        return self.screen.paragraph(f"{words} A full bar is {rate(self.highest)}.", "dim")
