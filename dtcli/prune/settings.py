"""The settings that decide what is cut from a grown tree."""

from dataclasses import dataclass, fields

from dtcli.ranges import require_among, require_between

METHODS = "ebp", "rep", "pep", "ccp", "mdl", "entropy", "penalty"


@dataclass(frozen=True)
class PruneSettings:
    """The defaults are J48's."""

    # Stopping early, which comes to the same as cutting from the root down
    chi_squared: float | None = None  # the significance level that a split must reach
    early_stopping: bool = False  # a split must do better than its node on held-out rows

    collapse: bool = True
    prune: str = "ebp"  # one of METHODS, or "none"
    confidence: float = 0.25
    raising: bool = True
    global_pruning: bool = False  # after the method
    prune_folds: int | None = None  # 3 to hold rows out, 10 to choose alpha
    ties: str | None = None  # "cut" for rep, "keep" for penalty
    alpha: float | None = None  # None: the best on rows that the tree hasn't seen
    risk: str = "impurity"  # what cost-complexity weighs against leaves
    standard_errors: float = 1
    entropy_rise: float = 0.1
    penalty: float = 0.5

    def __post_init__(self) -> None:
        require_among(self, prune=[*METHODS, "none"], ties=["cut", "keep", None], risk=["impurity", "error"])
        require_between("confidence", self.confidence, 0, 0.5, above=True)
        require_between("chi_squared", self.chi_squared, 0, 1, above=True)
        require_between("prune_folds", self.prune_folds, 2)
        for name in "alpha", "standard_errors", "entropy_rise", "penalty":
            require_between(name, getattr(self, name), 0)

    @property
    def holds_out(self) -> bool:
        return self.prune == "rep" or self.early_stopping


# The fields that belong to the method. The others shape the tree that it is given.
OF_THE_METHOD = frozenset(it.name for it in fields(PruneSettings)) - {
    "chi_squared",
    "early_stopping",
    "collapse",
}
