"""What folds, comparisons, curves and clusters know of a way to learn."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn.shared import Seeded

if TYPE_CHECKING:
    from dtcli.data.table import Ints, Table
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model


class Learner(Seeded):
    """Turns rows of a table into a model. Its fields are its options.

    Every command that learns reads those, so a learner imports numpy and its kernels inside `fit`.
    """

    algorithms: ClassVar[tuple[str, ...]] = ()  # the values of --algorithm that it takes
    switch: ClassVar[str] = ""  # the option that chooses it, if --algorithm alone doesn't
    wraps: ClassVar[bool] = False  # the other options are for a learner inside it
    kind: ClassVar[str] = "tree"  # of the models that it makes

    algorithm: str = ""

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Learner":
        """With those of the options that it declares."""
        return cls(**{name: it for name, it in options.items() if name in cls.__dataclass_fields__})

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        """Learn from these rows alone. With None, it is the user's own model, of all the rows.

        Its settings are `recorded` and, unless it is a tree, the "training_totals" for `eval --model`.
        """
        raise NotImplementedError

    def prepare(self, data: "TrainingData") -> None:
        """Called before many fits, to make what they share with `data.prepared`."""

    def train(self, table: "Table", validation: "Table | None" = None) -> "Model":
        """The model of a whole table, with its profiles."""
        from dtcli.learn.training import TrainingData
        from dtcli.model.profile import with_profiles

        return with_profiles(self.fit(TrainingData(table, validation, once=True)), table)

    def looking_for(self, positive: str | None) -> Self:
        """With this class of interest, if it has a use for one."""
        changes: dict[str, Any] = {"positive": positive}
        return replace(self, **changes) if positive is not None and hasattr(self, "positive") else self

    def for_numbers(self, options: Mapping[str, Any]) -> "Learner":
        """The learner that these options, its own, ask for once the class is known to be a number."""
        return self

    @property
    def recorded(self) -> dict[str, Any]:
        """What its models record of how they were learnt."""
        return dict(vars(self))

    @property
    def label(self) -> str:
        """The option that chose it."""
        return self.options()[self.switch].flag if self.switch else f"--algorithm {self.algorithm}"

    @property
    def takes_numbers(self) -> bool:
        """Whether a numeric class is learnt as a quantity."""
        return False

    @property
    def kept_in_memory(self) -> list[str]:
        """The options in use that can't keep to a memory budget."""
        return [self.label]

    @property
    def needing_labels(self) -> list[str]:
        """The options in use that make no sense for a numeric class."""
        return [it.flag for it in self.options().values() if it.labels_only and getattr(self, it.name)]

    def check_against(self, schema: Schema) -> None:
        """Refuse what makes no sense for this data."""
        if schema.regression and (unfit := self.needing_labels if self.takes_numbers else [self.label]):
            raise SettingsError(f"{unfit[0]} needs class labels, but {schema.target.name!r} is a number.")

    def check_validation(self) -> None:
        """Refuse --validation, unless the learner has a use for such rows."""
        raise SettingsError(f"{self.label} has no use for --validation. Leave it out.")
