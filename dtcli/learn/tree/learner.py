"""The learner of one greedy tree: C4.5, ID3, CART, C5.0 and OC1 are its presets."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dtcli.data.schema import Schema
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.greedy.settings import GrowSettings
from dtcli.learn.learner import Learner
from dtcli.learn.prune.methods import METHODS
from dtcli.learn.prune.settings import HELD_OUT, PruneSettings
from dtcli.learn.shared import CostOptions, leaf_limit
from dtcli.options.table import LEARNING, SPLITS, Need, option
from dtcli.options.values import Choice, Switch, Text, ValueType
from dtcli.runtime.feedback import note

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.prune.pruner import Cut
    from dtcli.learn.training import TrainingData
    from dtcli.learn.tree.builder import Start, TreeBuilder
    from dtcli.learn.written.source import OutlineSource
    from dtcli.model.base import Model
    from dtcli.model.tree_model import TreeModel

_UNLIKE_J48: dict[str, Any] = {
    "collapse": False,
    "mdl_correction": False,
    "midpoints": True,
    "midpoint_digits": 4,  # the textbooks' 97.5 and 0.3815 stay
    "least_side": False,
    "tolerances": False,
    "zero_gain": True,
    "min_leaf": 1,
}
PRESETS: dict[str, dict[str, Any]] = {
    "c45": {},
    "id3": _UNLIKE_J48 | {"criterion": "gain", "prune": "none"},
    "cart": _UNLIKE_J48
    | {"criterion": "gini", "nominal_splits": "subsets", "missing": "surrogates", "prune": "ccp"},
    "c50": {
        "nominal_splits": "groups",
        "midpoints": True,
        "midpoint_digits": 0,
        "min_leaf": 1,
        "confidence": 0.1,
        "global_pruning": True,
    },
    "oc1": {"oblique": "search", "midpoints": True, "midpoint_digits": 0},
}
_LEAVES = Need("the leaves of trees, not for --rules", lambda it: it.kind != "rules")
_SWITCHES = {"rules": False, "bag": None, "forest": None, "boost": None}  # in every model's "settings"
_IF_GIVEN = "outline", "root", "max_leaves"  # in the "settings" only if they were given
_ONE_TREE = Need("one tree", lambda it: it.kind == "tree")


class _Outline(ValueType):
    """In Python, a path or the text itself."""

    metavar = "FILE"

    def parse(self, text: str) -> "OutlineSource":
        return self.checked(text).loaded()  # a pipe can be read only once, and only here

    def checked(self, value: Any) -> "OutlineSource":
        from dtcli.learn.written.source import OutlineSource

        return OutlineSource.of(value)


class GreedyTree(Learner, CostOptions, PruneSettings, GrowSettings):
    """The defaults are J48's. `from_options` gives those of the other algorithms."""

    algorithms = "c45", "j48", "id3", "cart", "c50", "oc1"
    takes_costs: ClassVar[bool] = True

    # fmt: off
    algorithm: str = option(
        "c45", Choice(*PRESETS), LEARNING,
        "Each has its own defaults for the other options.")
    max_leaves: int | None = leaf_limit(None)
    laplace: bool = option(
        False, Switch(), LEARNING,
        "Add 1 to each class count when predicting.", weka="-A", needs=_LEAVES, labels_only=True)
    winnow: bool = option(
        False, Switch(), SPLITS,
        "First drop the attributes that don't help.")
    outline: "OutlineSource | None" = option(
        None, _Outline(), SPLITS,
        "Take the tests from this written tree, and grow only its ... branches.",
        singular="from", needs=_ONE_TREE)
    root: str | None = option(
        None, Text(), SPLITS,
        "Test this attribute first.", needs=_ONE_TREE)
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.has_costs and not self.takes_costs:
            raise SettingsError(
                f"The votes of {self.label} are not true probabilities, so costs can't act on them. Weight "
                "the rows with --weight, use --bag or --forest, or decide in eval and predict with --top."
            )
        if self.outline is not None and self.root is not None:
            raise SettingsError("--from and --root both say what the root tests. Give one.")
        if self.oblique != "none" and not self.entropic:
            raise SettingsError("An oblique test is charged in bits, so it needs --criterion gain or ratio.")
        if self.numeric_splits == "intervals" and not self.entropic:
            raise SettingsError("The rule for intervals counts bits, so it needs --criterion gain or ratio.")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        given = {name: it for name, it in options.items() if name in cls.options()}
        if given.get("algorithm") == "j48":
            given["algorithm"] = "c45"
        return cls(**cls.defaults(given) | given)

    @classmethod
    def defaults(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those that differ from J48's, for a user who gives these options."""
        preset = PRESETS.get(options.get("algorithm", ""), {})
        if "midpoints" in options:  # whoever asks for midpoints gets them in full
            return {name: it for name, it in preset.items() if name != "midpoint_digits"}
        return preset

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The learner that a model's `settings` record."""
        try:
            return cls(**{name: settings[name] for name in cls.options() if name in settings})
        except SettingsError as error:
            raise DtreeError(
                'The "settings" in the model are damaged. Restore it, or train it again.'
            ) from error

    def builder(self, data: "TrainingData") -> "TreeBuilder":
        from dtcli.learn.tree.builder import TreeBuilder

        regrows = self.members or self.winnow or (self.prune == "ccp" and self.alpha is None)
        once = data.once and not (regrows or self.is_written or self.max_leaves)
        return data.prepared(TreeBuilder, data.validation, once).of(data.table)

    def prepare(self, data: "TrainingData") -> None:
        if self.outline is not None:
            self.outline.loaded()  # a cluster's workers may not have the file
        self.builder(data)

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        from dtcli.learn.training import training_totals

        start = self.builder(data).winnowed(self, rows)
        model, found = self._model(data, start, final=rows is None), dict[str, Any]()
        if self.winnow:
            found["left_out"] = [data.table.schema.attributes[at].name for at in start.left_out]
        if self.kind != "tree":  # a tree has them at its root
            found["training_totals"] = training_totals(data.table, start.rows).tolist()
        return model.recording(found)

    def _model(self, data: "TrainingData", start: "Start", final: bool) -> "Model":
        return self._tree(data, start, final)

    def _tree(self, data: "TrainingData", start: "Start", final: bool) -> "TreeModel":
        """A `final` tree is the user's own, and not a fold's, so a note says if it came out small."""
        if self.is_written:
            written = self.builder(data).written(self, start)
            for text in written.notes if final else ():
                note(text)
            return written.model()
        cuts: list[Cut] = []
        tree = self.builder(data).tree(self, start, cuts)
        if final:
            from dtcli.learn.tree.small_trees import note_small_tree

            note_small_tree(tree, self, data.table, cuts)
        return tree

    @property
    def recorded(self) -> dict[str, Any]:
        recorded = {name: getattr(self, name) for name in GreedyTree.options()} | _SWITCHES | vars(self)
        return {name: it for name, it in recorded.items() if it is not None or name not in _IF_GIVEN}

    @property
    def preset(self) -> Self:
        """With the defaults of its algorithm."""
        return self.from_options({"algorithm": self.algorithm})

    @property
    def is_written(self) -> bool:
        """Whether the user gives some of the tests."""
        return self.outline is not None or self.root is not None

    @property
    def takes_numbers(self) -> bool:
        return self.algorithm == "cart"

    @property
    def kept_in_memory(self) -> list[str]:
        in_use = {self.label: self.switch, "--winnow": self.winnow, "--missing fill": self.missing == "fill"}
        in_use |= {"--from": self.outline is not None, "--root": self.root is not None}
        return [label for label, used in in_use.items() if used]

    @property
    def needing_labels(self) -> list[str]:
        unfit = super().needing_labels
        if self.criterion != "gini":
            unfit.append(f"--criterion {self.criterion}")
        if self.prune != "none" and not METHODS[self.prune].for_regression:
            unfit.append(f"Pruning by {self.prune}")
        return unfit

    def check_against(self, schema: Schema) -> None:
        if schema.regression and (unfit := self.needing_labels):
            raise SettingsError(
                f"{unfit[0]} needs class labels, but {schema.target.name!r} is a number. A regression tree "
                "grows by variance, and is pruned by ccp or rep."
            )
        inputs = [schema.attributes[index] for index in schema.inputs]
        multiway = self.nominal_splits == "multiway" and any(
            len(a.values) > 2 and not a.ordered for a in inputs
        )
        if self.missing == "surrogates" and (multiway or self.numeric_splits == "intervals"):
            raise SettingsError(
                "Surrogates stand in for two-way tests only. Use --nominal-splits subsets and "
                "--numeric-splits binary, or choose another --missing."
            )

    def check_validation(self) -> None:
        if not HELD_OUT.met(self):
            raise SettingsError(HELD_OUT.refusal("--validation"))
        if self.prune_folds:
            raise SettingsError(
                "--validation and --prune-folds (-N) both say which rows to prune by. Give one."
            )


def one_tree(learner: Learner, user: str, remedy: str) -> GreedyTree:
    """The learner, if all it does is grow and prune one greedy tree. `user` is what needs that."""
    if type(learner) is GreedyTree:
        return learner
    made = {"ensemble": "an ensemble", "rules": "a rule set"}.get(learner.kind, "its model in another way")
    raise SettingsError(f"{user} is for one tree, but {learner.label} makes {made}. {remedy}")
