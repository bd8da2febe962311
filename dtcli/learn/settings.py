"""Everything that decides which tree is learnt. Imports nothing heavy, so that --help stays quick."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, get_origin

from dtcli.data.schema import Schema
from dtcli.errors import DtreeError, SettingsError
from dtcli.grow.settings import GrowSettings
from dtcli.limits import MAX_MEMBERS
from dtcli.prune.settings import PruneSettings
from dtcli.ranges import option, require_among, require_between

_NO_HABITS: dict[str, Any] = {
    "collapse": False,
    "mdl_correction": False,
    "midpoints": True,
    "least_side": False,
    "tolerances": False,
    "zero_gain": True,
    "min_leaf": 1,
}
PRESETS: dict[str, dict[str, Any]] = {
    "c45": {},
    "id3": _NO_HABITS | {"criterion": "gain", "prune": "none"},
    "cart": _NO_HABITS
    | {"criterion": "gini", "nominal_splits": "subsets", "missing": "surrogates", "prune": "ccp"},
    "c50": {
        "nominal_splits": "groups",
        "midpoints": True,
        "min_leaf": 1,
        "confidence": 0.1,
        "global_pruning": True,
    },
    "oc1": {"oblique": "search", "midpoints": True},
}
# An ensemble grows a changed c50, unless an algorithm is named. A forest's trees are never pruned by default.
_MEMBER = {"missing": "branch", "confidence": 0.25, "global_pruning": False}
_UNPRUNED = {"prune": "none", "collapse": False, "global_pruning": False}
_ENSEMBLES: dict[str, dict[str, Any]] = {
    "bag": _MEMBER,
    "forest": _MEMBER | {"least_side": False},
    "boost": _MEMBER | {"min_leaf": 2, "oblique": "fit", "raising": False},
}
_FOR_LABELS = (
    "laplace",
    "collapse",
    "chi_squared",
    "costs",
    "cost_matrix",
    "class_weights",
    "boost",
    "rules",
    "global_pruning",
)
_SINGULAR = {"costs": "cost", "class_weights": "class_weight"}  # as their options are spelt


@dataclass(frozen=True)
class Settings(PruneSettings, GrowSettings):
    """The defaults are J48's. `preset` gives those of the other algorithms."""

    algorithm: str = "c45"  # the preset that these started from
    class_weights: tuple[tuple[str, float], ...] = ()
    costs: tuple[tuple[str, float], ...] = ()  # each named TRUE:PREDICTED
    cost_matrix: tuple[tuple[float, ...], ...] = ()  # a row for each true class
    laplace: bool = False
    winnow: bool = False
    rules: bool = False
    bag: int | None = None
    forest: int | None = None
    boost: int | None = None

    def __post_init__(self) -> None:
        GrowSettings.__post_init__(self)
        PruneSettings.__post_init__(self)
        require_among(self, algorithm=list(PRESETS))
        for _, weight in self.class_weights:
            require_between("class_weight", weight, 0, above=True)
        for cost in [*dict(self.costs).values(), *(cost for row in self.cost_matrix for cost in row)]:
            require_between("cost", cost, 0)
        for name in _ENSEMBLES:
            require_between(name, getattr(self, name), 1, MAX_MEMBERS)
        if len(kinds := [option(name) for name in (*_ENSEMBLES, "rules") if getattr(self, name)]) > 1:
            raise SettingsError(f"{kinds[0]} and {kinds[1]} make different kinds of model. Give one.")
        if (self.boost or self.rules) and (self.costs or self.cost_matrix or self.class_weights):
            raise SettingsError(
                f"The votes of {kinds[0]} are not true probabilities, so costs can't act on them. Weight the "
                "rows with --weight, or use --bag or --forest."
            )
        if self.oblique != "none" and not self.entropic:
            raise SettingsError("An oblique test is charged in bits, so it needs --criterion gain or ratio.")
        if self.numeric_splits == "intervals" and not self.entropic:
            raise SettingsError("The rule for intervals counts bits, so it needs --criterion gain or ratio.")

    @classmethod
    def preset(cls, algorithm: str | None = None, **changes: Any) -> "Settings":
        ensemble = next((name for name in _ENSEMBLES if changes.get(name)), None)
        name = "c45" if algorithm == "j48" else algorithm or ("c50" if ensemble else "c45")
        chosen = dict(PRESETS.get(name, {}))
        if ensemble and not algorithm:
            chosen |= _ENSEMBLES[ensemble]
            if changes.get("criterion") in ("gini", "error"):
                chosen["oblique"] = "none"
        if ensemble == "forest" or (ensemble == "bag" and name == "cart"):
            chosen |= _UNPRUNED
        return cls(algorithm=name, **chosen | changes)

    @classmethod
    def of(cls, saved: Mapping[str, Any]) -> "Settings":
        """The settings that a model was learnt with."""
        try:
            return cls(**{it.name: _typed(saved[it.name], it.type) for it in fields(cls) if it.name in saved})
        except (TypeError, ValueError, RecursionError, SettingsError) as error:
            raise DtreeError(
                'The "settings" in the model are damaged. Restore it, or train it again.'
            ) from error

    @property
    def members(self) -> int:
        """The trees of an ensemble; 0 for any other model."""
        return self.bag or self.forest or self.boost or 0

    @property
    def takes_numbers(self) -> bool:
        """Whether a numeric class is learnt as a quantity."""
        return self.algorithm == "cart"

    def check_against(self, schema: Schema) -> None:
        """Refuse what makes no sense for this data."""
        if schema.regression:
            unfit = [option(_SINGULAR.get(name, name)) for name in _FOR_LABELS if getattr(self, name)]
            unfit += [f"--criterion {self.criterion}"] * (self.criterion != "gini")
            unfit += [f"Pruning by {self.prune}"] * (self.prune not in ("ccp", "rep", "none"))
            if unfit:
                raise SettingsError(
                    f"{unfit[0]} needs class labels, but {schema.target.name!r} is a number. A regression "
                    "tree grows by variance, and is pruned by ccp or rep."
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


def _typed(value: Any, kind: Any) -> Any:
    """A value from JSON, which writes tuples as lists and may write a float as a whole number."""
    allowed = tuple if get_origin(kind) is tuple else kind | int if isinstance(0.0, kind) else kind
    if not isinstance(value := _frozen(value), allowed):
        raise TypeError
    return value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
