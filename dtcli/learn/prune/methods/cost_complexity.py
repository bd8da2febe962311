"""CART's cost-complexity pruning: the smallest subtree with the least risk + alpha × leaves."""

from decimal import ROUND_CEILING, Context
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.prune.kernels.weakest import weakest_links
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.verdicts import Verdicts, children_first
from dtcli.model.buffers import view
from dtcli.model.tolerance import ROUNDING
from dtcli.model.tree import Tree

if TYPE_CHECKING:
    from dtcli.learn.prune.pruner import Pruner


def judge(tree: Tree, pruner: "Pruner") -> Verdicts:
    assert pruner.alpha is not None
    return pruner.links(tree).judge(pruner.alpha)


class AlphaPath(NamedTuple):
    """The subtrees that some alpha gives, from the largest to the root alone."""

    alphas: Floats  # the least that gives each
    leaves: Floats
    risks: Floats
    errors: Floats | None = None  # the mean loss on rows that the tree hadn't seen
    standard_errors: Floats | None = None

    @property
    def typical(self) -> Floats:
        """An alpha from the middle of each subtree's range."""
        return np.append(np.sqrt(self.alphas[:-1]) * np.sqrt(self.alphas[1:]), np.inf)

    def short_alpha(self, at: int) -> float:
        """An alpha of few digits that gives this subtree: rounded up, and well short of the next one."""
        alpha = float(self.alphas[at])
        room = (self.alphas[at + 1] - alpha) / 10 if at + 1 < len(self.alphas) else np.inf
        for digits in range(6, 15):
            # Digits past the 14th are rounding errors, which count as a tie.
            short = float(Context(digits, ROUND_CEILING).create_decimal(f"{alpha:.14g}"))
            if short - alpha < room:
                return short
        return alpha

    def scored(self, sums: Floats, squares: Floats, weight: float) -> "AlphaPath":
        """With the sums, over held-out rows of this weight, of each subtree's losses and of their squares."""
        errors = sums / weight
        return self._replace(
            errors=errors, standard_errors=np.sqrt(np.maximum(squares / weight - errors**2, 0) / weight)
        )

    def error_limit(self, standard_errors: float) -> float:
        """The lowest error, plus so many of its standard errors."""
        assert self.errors is not None and self.standard_errors is not None
        best = self.errors.argmin()
        return float(self.errors[best] + standard_errors * self.standard_errors[best])

    def choose(self, standard_errors: float) -> int:
        """The smallest subtree that comes within so many standard errors of the best."""
        assert self.errors is not None
        limit = self.error_limit(standard_errors) + ROUNDING * self.errors.max()
        return int(np.flatnonzero(self.errors <= limit)[-1])


class Links:
    """A tree with the alpha at which each of its tests is cut. `risks` are per training row."""

    def __init__(self, tree: Tree, risks: Floats) -> None:
        self.tree, self.risks, self.tie = tree, risks, ROUNDING * 1e-3 * risks[0]
        alphas, heaps = np.zeros(len(tree)), np.full((len(tree), 3), -1, np.int32)
        arrays = tree.first_child, tree.branches, risks - tree.over_children(risks), tree.branches - 1.0
        weakest_links(*map(view, (*arrays, alphas, heaps)))
        inner = np.flatnonzero(tree.branches)
        self.tests = inner[np.argsort(alphas[inner], kind="stable")]
        self.alphas = np.maximum(alphas[self.tests], 0)

    def path(self) -> AlphaPath:
        alphas = np.append(0.0, self.alphas)
        alphas = alphas[np.append(np.diff(alphas) > self.tie, True)]
        alphas[0] = 0.0
        return AlphaPath(
            alphas, self.totals(np.ones(len(self.tree)), alphas), self.totals(self.risks, alphas)
        )

    def totals(self, values: Floats, alphas: Floats) -> Floats:
        """The sum of `values` over the leaves of the subtree that each alpha gives."""
        changes = (self.tree.over_children(values) - values)[self.tests]
        kept = len(self.tests) - np.searchsorted(self.alphas, alphas + self.tie, side="right")
        return np.asarray(np.cumsum(np.append(values[0], changes[::-1]))[kept].clip(0))

    def tested(self, path: AlphaPath, held_out: Sample, costs: Floats | None) -> AlphaPath:
        sums, squares = (self.totals(losses, path.alphas) for losses in held_out.losses(self.tree, costs))
        return path.scored(sums, squares, float(held_out.weights.sum()))

    def judge(self, alpha: float) -> Verdicts:
        cut = np.zeros(len(self.tree), bool)
        cut[self.tests[self.alphas <= alpha + self.tie]] = True
        return children_first(self.tree, self.risks + alpha, 0.0)._replace(cut=cut)
