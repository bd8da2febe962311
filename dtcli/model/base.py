"""What every kind of model does: answer rows, describe itself, and go to and from a file."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.model.cells import Cells
from dtcli.model.profile import Profile
from dtcli.model.tolerance import COST_TIE
from dtcli.runtime import budget, threads

if TYPE_CHECKING:
    from dtcli.model.rules import Rule
    from dtcli.model.tree_model import TreeModel

BLOCK = 1 << 15  # rows routed together: few enough for their cells to stay in the cache
BLOCK_PROBABILITIES = 1 << 21  # with many classes, a block has fewer rows

Combination = Literal["tree", "mean", "sum", "rules"]  # how its parts' answers become its own
Link = Literal["identity", "sigmoid", "softmax"]

KINDS: dict[str, type["Model"]] = {}  # those defined so far
BUILT_IN_KINDS = {  # each one's module, imported when needed
    "tree": "tree_model",
    "ensemble": "ensemble",
    "rules": "rules",
    "boosted": "boosted.model",
}


class Model(ABC):
    """A kind of model is a frozen dataclass that names its `kind`, which registers it for model files."""

    kind: ClassVar[str]
    noun: ClassVar[str] = "model"  # in messages
    combination: ClassVar[Combination | None] = None  # with one, it can be exported as code
    is_ensemble: ClassVar[bool] = False  # too many trees to show, but each can be picked

    schema: Schema
    settings: dict[str, Any]  # the options that it was learnt with, and what learning found
    costs: Floats | None = None  # by true class and answer; None where every error costs 1
    attribute_costs: Floats | None = None  # of finding out each attribute's value
    profiles: tuple[Profile, ...] = ()  # of the tested attributes, in a model of a whole table
    votes: tuple[float, ...] = ()  # the weight of each of its `trees`
    rules: tuple["Rule", ...] = ()

    @property
    def link(self) -> Link | None:
        """If its trees add up to scores: what turns those into its answer."""
        return None

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @abstractmethod
    def answer(self, cells: Cells, size: int) -> Floats:
        """The probabilities of the first `size` rows."""

    def to_json(self) -> dict[str, Any]:
        """Its own keys in the model file."""
        raise DtreeError(f"A model of the kind {self.kind!r} can't be saved.")

    @classmethod
    def from_json(cls, document: dict[str, Any], **shared: Any) -> "Model":
        """Check and read those keys. `shared` has the schema, the settings, and any costs and profiles."""
        raise DtreeError(f"the kind {cls.kind!r} has no file form")

    @property
    def trees(self) -> tuple["TreeModel", ...]:
        """The trees that it holds. A tree holds itself."""
        return ()

    def member(self, index: int) -> "TreeModel":
        """One of its `trees`."""
        return self.trees[index]

    def split_attributes(self) -> set[int]:
        """Those that it splits on. Surrogates don't count."""
        if not self.trees:
            return set(self.tested_attributes())
        firsts = (it.tree.records[it.tree.test_start[it.tree.branches > 0] + 1] for it in self.trees)
        return {int(attribute) for attributes in firsts for attribute in attributes.tolist()}

    def split_figures(self) -> Floats | None:
        """By attribute, if it has its own way to them: the gain, the share of rows tested, the tests."""
        return None

    @property
    def leaves(self) -> int:
        """Its size in one number: the leaves of all its trees, or its rules."""
        return sum(model.tree.leaves for model in self.trees) or 1

    def size(self) -> dict[str, int]:
        """Its size as reports give it."""
        return {"leaves": self.leaves}

    def tested_attributes(self) -> list[int]:
        """Those that `answer` reads, in file order."""
        return list(self.schema.inputs)

    @property
    def training_totals(self) -> Floats | None:
        """If recorded: each class's training weight or, of a numeric class, the weight and the mean."""
        return self._recorded_totals("training_totals")

    def _recorded_totals(self, key: str) -> Floats | None:
        with suppress(TypeError, ValueError):
            totals = np.array(self.settings.get(key), float)
            if totals.shape == (len(self.schema.classes) or 2,) and np.isfinite(totals.sum()):
                return totals
        return None

    def changed(self, **fields: Any) -> Self:
        """A copy with these fields replaced."""
        return replace(self, **fields)  # type: ignore[type-var]  # every kind is a dataclass

    def recording(self, found: dict[str, Any]) -> Self:
        """A copy with more in its settings."""
        return self.changed(settings=self.settings | found)

    def probabilities(self, table: Table, rows: Ints | None = None) -> Floats:
        """By row and class; for a numeric class, one column. The table has this model's schema."""
        return self.in_blocks(table, rows, self.answer)

    def predict(self, table: Table, rows: Ints | None = None) -> Column:
        """Each row's class, as a position among the schema's, or its number."""
        return self.in_blocks(table, rows, lambda cells, size: self.choose(self.answer(cells, size)))

    def loss(self, table: Table, rows: Ints) -> float:
        """On labelled rows, by weight: the wrong answers whatever they cost, or the squared error."""
        return float((table.losses(rows, self.predict(table, rows)) * table.weights[rows]).sum())

    def choose(self, probabilities: Floats) -> Column:
        return probabilities[:, 0] if self.schema.regression else best_classes(probabilities, self.costs)

    def in_blocks(self, table: Table, rows: Ints | None, answer: Callable[[Cells, int], Column]) -> Column:
        tested, size = self.tested_attributes(), len(table if rows is None else rows)
        width = len(self.schema.classes) + 1
        step = budget.at_once(min(BLOCK, BLOCK_PROBABILITIES // width), 8 * (len(tested) + width))

        def block(start: int) -> Column:
            chosen = slice(start, start + step) if rows is None else rows[start : start + step]
            return answer(Cells.plain(table, tested, chosen), min(step, size - start))

        return np.concatenate(threads.each(block, range(0, max(size, 1), step)))


def best_classes(probabilities: Floats, costs: Floats | None, without: int | None = None) -> Ints:
    """The first of each row's likeliest classes or, with costs, of its cheapest answers."""
    if costs is None:
        if without is not None:
            probabilities = probabilities.copy()
            probabilities[:, without] = -1
        return np.asarray(probabilities.argmax(axis=1), np.int32)
    expected = np.einsum("rc,ca->ra", probabilities, costs)
    if without is not None:
        expected[:, without] = np.inf
    cheapest = expected <= expected.min(axis=1, keepdims=True) * COST_TIE
    return np.asarray(cheapest.argmax(axis=1), np.int32)


def kind_named(name: str) -> type[Model]:
    if name in BUILT_IN_KINDS:
        import_module(f"dtcli.model.{BUILT_IN_KINDS[name]}")
    if name not in KINDS:
        known = ", ".join(sorted({*KINDS, *BUILT_IN_KINDS}))
        raise DtreeError(f"this model is of the kind {name!r}, and this dtree knows {known}. Upgrade dtree.")
    return KINDS[name]
