"""The settings that shape a tree while it grows."""

from dataclasses import dataclass

from dtcli.ranges import require_among, require_between

CRITERIA = "ratio", "gain", "gini", "error"
NOMINAL_SPLITS = "multiway", "binary", "subsets", "groups"
NUMERIC_SPLITS = "binary", "intervals"
MISSING = "fractional", "ignore", "fill", "branch", "surrogates"
OBLIQUE = "none", "search", "fit"
COST_CRITERIA = "nunez", "tan"


@dataclass(frozen=True)
class GrowSettings:
    """The defaults are J48's."""

    criterion: str = "ratio"  # a numeric class always goes by variance
    average_gain: bool = True  # ratio takes only splits whose gain reaches the average
    nominal_splits: str = "multiway"
    numeric_splits: str = "binary"
    oblique: str = "none"  # how to find weighted sums of numeric attributes to test
    attributes_per_node: int | None = None  # drawn at random; None is all of them
    seed: int = 1
    missing: str = "fractional"
    prefer: tuple[str, ...] = ()  # attributes that win ties, before the others in file order

    min_leaf: float = 2
    min_node: float = 0
    max_depth: int | None = None
    min_gain: float = 0
    zero_gain: bool = False  # split even where that gains nothing

    attribute_costs: tuple[tuple[str, float], ...] = ()
    cost_criterion: str = "nunez"
    cost_exponent: float = 1

    # J48's habits
    mdl_correction: bool = True
    midpoints: bool = False
    least_side: bool = True  # each side of a cut needs more rows at a larger node
    tolerances: bool = True  # values within 1e-5 are one value, and scores within 1e-6 tie

    def __post_init__(self) -> None:
        require_among(self, criterion=CRITERIA, nominal_splits=NOMINAL_SPLITS, numeric_splits=NUMERIC_SPLITS)
        require_among(self, missing=MISSING, oblique=OBLIQUE, cost_criterion=COST_CRITERIA)
        for name in "min_leaf", "min_node", "max_depth", "min_gain":
            require_between(name, getattr(self, name), 0)
        for _, cost in self.attribute_costs:
            require_between("attribute_cost", cost, 0, above=self.cost_criterion == "tan")
        require_between("attributes_per_node", self.attributes_per_node, 1)
        require_between("seed", self.seed, -(2**63), 2**64 - 1)  # what the model file can hold
        require_between("cost_exponent", self.cost_exponent, 0, 1)

    @property
    def entropic(self) -> bool:
        return self.criterion in ("ratio", "gain")
