"""The figures of a pruning trace: the two that the pruner compared, and those that textbooks add."""

from collections.abc import Iterator
from itertools import accumulate

from dtcli.learn.costs import scaled_costs
from dtcli.learn.prune.kernels.estimates import estimator_for
from dtcli.learn.prune.settings import PruneSettings
from dtcli.learn.prune.trace import Pass, Step
from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree_model import TreeModel


class Bounds:
    """How error-based pruning came by each estimate."""

    def __init__(self, model: TreeModel, settings: PruneSettings) -> None:
        costs = scaled_costs(model.costs, model.tree.counts[0]).matrix
        self.estimator, self.loss = estimator_for(settings, costs), Loss(costs)
        self.z: float = self.estimator.z

    def at(self, step: Step) -> list[dict[str, float]]:
        """For the node as a leaf, and then each of its branches that is one."""
        counts = step.counts[[0, *(branch + 1 for branch in step.leaves)]]
        errors, estimates = self.loss.as_leaves(view(counts))[1], self.estimator.leaves(view(counts))
        columns = counts.sum(axis=1).tolist(), errors.tolist(), estimates.tolist()
        return [
            {
                "rows": rows,
                "errors": wrong,
                "z": self.z,
                "bound": self._bound(rows, wrong),
                "estimate": estimate,
            }
            for rows, wrong, estimate in zip(*columns, strict=True)
        ]

    def _bound(self, rows: float, errors: float) -> float:
        return self.estimator.upper_rate(rows, errors) if rows >= EPSILON else 0.0


def step_figures(model: TreeModel, run: Pass, data_weight: float) -> Iterator[dict[str, float]]:
    """`data_weight` is that of the validation rows."""
    # The last step has the whole tree's errors, and those before it differ by what the cuts between saved.
    savings = [it.as_subtree - it.as_leaf if it.verdict == "cut" else 0 for it in run.steps[-2::-1]]
    totals = [*accumulate(savings, initial=run.steps[-1].as_subtree)][::-1] if run.steps else []
    for step, total in zip(run.steps, totals, strict=True):
        figures = {"as_leaf": step.as_leaf, "as_subtree": step.as_subtree}
        if step.as_raised is not None:
            figures["as_raised"] = step.as_raised
        if run.method in ("pep", "penalty"):
            rows = step.rows or float("nan")
            figures |= {"leaf_rate": step.as_leaf / rows, "subtree_rate": step.as_subtree / rows}
        elif run.method == "entropy":
            figures["rise"] = step.as_leaf - step.as_subtree
        elif run.method == "rep" and model.costs is None and not model.schema.regression:
            errors = {"accuracy_kept": total, "accuracy_cut": total + step.as_leaf - step.as_subtree}
            figures |= {key: 1 - wrong / data_weight for key, wrong in errors.items()}
        yield figures
