"""The settings that shape a tree while it grows."""

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn.greedy.criteria import CRITERIA, Impurity
from dtcli.learn.shared import Seeded
from dtcli.options.lists import names_in
from dtcli.options.table import COSTS, ENSEMBLES, J48, LEARNING, SPLITS, STOPPING, Need, option
from dtcli.options.values import Choice, Names, Number, Pairs, Switch, Whole, either

_RATIO = Need("--criterion ratio", lambda it: CRITERIA[it.criterion].by_ratio)
_MIDPOINTS = Need("--midpoints", lambda it: bool(it.midpoints))
_PRICED = Need("--attribute-cost", lambda it: bool(it.attribute_costs))
_NUNEZ = Need("--attribute-cost by nunez", lambda it: _PRICED.met(it) and it.cost_criterion == "nunez")


class GrowSettings(Seeded):
    """The defaults are J48's. A numeric class goes by variance, whatever the criterion."""

    # fmt: off
    criterion: str = option(
        "ratio", Choice(*CRITERIA), LEARNING,
        f"Score splits by {either([*CRITERIA])}.")
    average_gain: bool = option(
        True, Switch(), SPLITS,
        "Let ratio take a split whose gain is below average.", needs=_RATIO)
    nominal_splits: str = option(
        "multiway", Choice("multiway", "binary", "subsets", "groups"), SPLITS,
        "multiway, binary (one value against the rest), subsets (the best two) or groups (as many as help).",
        metavar="SHAPE", shortcuts=(("--binary -B", "binary"),))
    numeric_splits: str = option(
        "binary", Choice("binary", "intervals"), SPLITS,
        "binary, or intervals by the MDL rule.", metavar="SHAPE")
    oblique: str = option(
        "none", Choice("none", "search", "fit"), SPLITS,
        "Also test weighted sums: none, search (as oc1 does) or fit (quicker).", metavar="WAY")
    attributes_per_node: int | None = option(
        None, Whole(1), ENSEMBLES,
        "Choose each test among N attributes drawn at random.")
    missing: str = option(
        "fractional", Choice("fractional", "ignore", "fill", "branch", "surrogates"), SPLITS,
        "fractional, ignore (the row), fill, branch or surrogates.", metavar="WAY")
    prefer: tuple[str, ...] = option(
        (), Names(), SPLITS,
        "These attributes win ties, in this order.")

    min_leaf: float = option(
        2, Number(0), LEARNING,
        "A test needs two branches of at least N rows.", weka="-M")
    min_node: float = option(
        0, Number(0), STOPPING,
        "Split no node of fewer than N rows.")
    max_depth: int | None = option(
        None, Whole(0), LEARNING,
        "Put at most N tests above a leaf.")
    min_gain: float = option(
        0, Number(0), STOPPING,
        "Take no split that gains less.", metavar="GAIN")
    zero_gain: bool = option(
        False, Switch(both=True), J48,
        "Split even where that gains nothing.")

    attribute_costs: tuple[tuple[str, float], ...] = option(
        (), Pairs(Number(0)), COSTS,
        "What it costs to find out a value; the others cost 1.", singular="attribute_cost", metavar="NAME=N")
    cost_criterion: str = option(
        "nunez", Choice("nunez", "tan"), COSTS,
        "Set gain against attribute costs by nunez or tan.", needs=_PRICED)
    cost_exponent: float = option(
        1, Number(0, 1), COSTS,
        "nunez: how much cost matters, from 0 to 1.", metavar="W", needs=_NUNEZ)

    mdl_correction: bool = option(
        True, Switch(both=True), J48,
        "Charge a numeric test's gain for its choice of cuts.", weka="-J")
    midpoints: bool = option(
        False, Switch(both=True), J48,
        "Put thresholds halfway between values, not on one.", weka="-doNotMakeSplitPointActualValue")
    midpoint_digits: int | None = option(
        None, Whole(0, 15), SPLITS,
        "Shorten a midpoint of more than N digits, as far as the same rows allow.", needs=_MIDPOINTS)
    least_side: bool = option(
        True, Switch(both=True), J48,
        "At a large node, require up to 25 rows on each side of a cut.")
    tolerances: bool = option(
        True, Switch(both=True), J48,
        "Treat values within 1e-5, and scores within 1e-6, as equal.")
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cost_criterion == "tan" and not all(cost for _, cost in self.attribute_costs):
            raise SettingsError("--attribute-cost must be above 0, since Tan's criterion divides by it.")

    @property
    def entropic(self) -> bool:
        return CRITERIA[self.criterion].impurity == Impurity.ENTROPY

    @property
    def oblique_charge(self) -> float:
        """For each number in a sum, as a share of log2(rows) bits. A search can fit the noise far better."""
        return 0.1 if self.oblique == "fit" else 0.5

    @property
    def members(self) -> int:
        """The trees of an ensemble; 0 for any other model."""
        return 0

    @property
    def kept_in_memory(self) -> list[str]:
        """The options in use that can't keep to a memory budget."""
        return ["--missing fill"] if self.missing == "fill" else []

    def preferred(self, schema: Schema) -> list[int]:
        """The positions of the attributes that win ties, in order."""
        known = {it.name for it in schema.attributes} if self.prefer else ()
        return [schema.input_named(name, "--prefer") for it in self.prefer for name in names_in(it, known)]
