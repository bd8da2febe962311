"""The options that decide which tree is learnt, in dtree's spelling and in Weka's."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from dtcli.cli.values import among, amounts, either, matrix, names

if TYPE_CHECKING:
    from dtcli.learn.settings import Settings


class Need(NamedTuple):
    """What must hold for an option to have any effect."""

    words: str
    met: Callable[["Settings"], bool]


class Flag(NamedTuple):
    """An option that sets one field of Settings: to what the user types, or else to a fixed `value`.

    Spelt "--on/--off", it is a switch.
    """

    spellings: str
    field: str
    help: str
    type: Any = None
    metavar: str | None = None
    value: Any = None
    needs: Need | None = None
    adds: bool = False  # it may be given again, for more of the same

    @property
    def parameter(self) -> str:
        return "flag_" + re.sub(r"\W", "_", self.spellings.split()[0].strip("-").lower())


def _pruning(*methods: str) -> Need:
    return Need(f"{' or '.join(methods)} pruning", lambda settings: settings.prune in methods)


METHODS = "ebp", "rep", "pep", "ccp", "mdl", "entropy", "penalty"
COMMON = "--class --algorithm --prune --max-depth --min-leaf"  # what most people need, to lead a help page
_RATIO = Need("--criterion ratio", lambda settings: settings.criterion == "ratio")
_PRICED = Need("--attribute-cost", lambda settings: bool(settings.attribute_costs))
_CHOSEN_ALPHA = Need("ccp pruning without --alpha", lambda it: it.prune == "ccp" and it.alpha is None)
HELD_OUT = Need(
    "rep pruning, --early-stopping, or choosing alpha", lambda it: it.holds_out or _CHOSEN_ALPHA.met(it)
)

# fmt: off
SECTIONS = {
    "Learning": [
        Flag("--algorithm", "algorithm", "c45 (or j48), id3, cart, c50 or oc1. Each has its own defaults for "
             "the other options.  [default: c45]", among("c45", "j48", "id3", "cart", "c50", "oc1"), "NAME"),
        Flag("--prune", "prune", f"{either([*METHODS, 'none'])}.  [default: ebp]",
             among(*METHODS, "none"), "METHOD"),
        Flag("--max-depth", "max_depth", "Put at most N tests above a leaf.", int, "N"),
        Flag("--min-leaf -M", "min_leaf", "A test needs two branches of at least N rows.  [default: 2]",
             float, "N"),
        Flag("--criterion", "criterion", "Score splits by ratio, gain, gini or error.  [default: ratio]",
             among("ratio", "gain", "gini", "error"), "NAME"),
        Flag("--laplace -A", "laplace", "Add 1 to each class count when predicting.", value=True,
             needs=Need("the leaves of trees, not for --rules", lambda settings: not settings.rules)),
        Flag("--seed -s", "seed", "Fix the folds and every other random choice.  [default: 1]", int, "N"),
    ],
    "Rules and ensembles": [
        Flag("--rules", "rules", "Turn the tree into a set of rules that vote.", value=True),
        Flag("--bag", "bag", "Grow N trees on bootstrap samples.", int, "N"),
        Flag("--forest", "forest", "Bag N unpruned trees, with attributes drawn at each node.", int, "N"),
        Flag("--boost", "boost", "Grow N trees, each stressing the errors of those before.", int, "N"),
        Flag("--attributes-per-node", "attributes_per_node", "Each node draws N at random.", int, "N"),
    ],
    "Splits": [
        Flag("--nominal-splits", "nominal_splits", "multiway, binary (one value against the rest), "
             "subsets (the best two) or groups (as many as help).  [default: multiway]",
             among("multiway", "binary", "subsets", "groups"), "SHAPE"),
        Flag("--binary -B", "nominal_splits", "The same as --nominal-splits binary.", value="binary"),
        Flag("--numeric-splits", "numeric_splits", "binary, or intervals by the MDL rule.  [default: binary]",
             among("binary", "intervals"), "SHAPE"),
        Flag("--oblique", "oblique", "Also test weighted sums: none, search (as oc1 does) or fit (quicker).  "
             "[default: none]", among("none", "search", "fit"), "WAY"),
        Flag("--winnow", "winnow", "First drop the attributes that don't help.", value=True),
        Flag("--missing", "missing", "fractional, ignore (the row), fill, branch or surrogates.  "
             "[default: fractional]", among("fractional", "ignore", "fill", "branch", "surrogates"), "WAY"),
        Flag("--no-average-gain", "average_gain", "Let ratio take a split whose gain is below average.",
             value=False, needs=_RATIO),
        Flag("--prefer", "prefer", "These attributes win ties, in this order.", names, "NAMES", adds=True),
    ],
    "Stopping early": [
        Flag("--min-node", "min_node", "Split no node of fewer than N rows.", float, "N"),
        Flag("--min-gain", "min_gain", "Take no split that gains less.", float, "GAIN"),
        Flag("--chi-squared", "chi_squared", "Take only splits significant at this level, such as 0.05.",
             float, "LEVEL"),
        Flag("--early-stopping", "early_stopping", "Take only splits that do better on held-out rows.",
             value=True),
    ],
    "Pruning": [
        Flag("--confidence -C", "confidence", "ebp: lower prunes more. Above 0, at most 0.5.  "
             "[default: 0.25]", float, "CF", needs=_pruning("ebp")),
        Flag("-U", "prune", "The same as --prune none.", value="none"),
        Flag("-R", "prune", "The same as --prune rep.", value="rep"),
        # Weka takes -S with -R too, though reduced-error pruning never raises.
        Flag("--no-raising -S", "raising", "ebp: never replace a test by its largest branch.",
             value=False, needs=_pruning("ebp", "rep")._replace(words="ebp pruning")),
        Flag("--global-pruning/--no-global-pruning", "global_pruning",
             "Then cut the weakest links, up to one standard error, as c50 does.",
             needs=Need("a tree that is pruned", lambda settings: settings.prune != "none")),
        Flag("--prune-folds -N", "prune_folds", "Hold out one row in N, or choose alpha on N folds.  "
             "[default: 3; for alpha, 10]", int, "N", needs=HELD_OUT),
        Flag("--ties", "ties", "rep, penalty: cut or keep a test that ties with a leaf.  [default: cut; for "
             "penalty, keep]", among("cut", "keep"), "WAY", needs=_pruning("rep", "penalty")),
        Flag("--alpha", "alpha", "ccp: the price of a leaf.  [default: the best on unseen rows]",
             float, "ALPHA", needs=_pruning("ccp")),
        Flag("--standard-errors", "standard_errors", "ccp: take the smallest tree within N standard errors "
             "of the best.  [default: 1]", float, "N", needs=_CHOSEN_ALPHA),
        Flag("--risk", "risk", "ccp: weigh leaves against impurity or error.  [default: impurity]",
             among("impurity", "error"), "NAME", needs=_pruning("ccp")),
        Flag("--entropy-rise", "entropy_rise", "entropy: merge leaves at up to this loss.  [default: 0.1]",
             float, "BITS", needs=_pruning("entropy")),
        Flag("--penalty", "penalty", "penalty: the errors added for each leaf.  [default: 0.5]",
             float, "N", needs=_pruning("penalty")),
    ],
    "Costs": [
        Flag("--class-weight", "class_weights", "Errors on this class cost N times as much.",
             amounts, "CLASS=N", adds=True),
        Flag("--cost", "costs", "What one kind of error costs; the others cost 1.",
             amounts, "TRUE:PREDICTED=N", adds=True),
        Flag("--cost-matrix", "cost_matrix", 'All the costs, a row for each true class: "0 1; 5 0".',
             matrix, "ROWS"),
        Flag("--attribute-cost", "attribute_costs", "What it costs to find out a value; the others cost 1.",
             amounts, "NAME=N", adds=True),
        Flag("--cost-criterion", "cost_criterion", "Set scores against attribute costs by nunez or tan.  "
             "[default: nunez]", among("nunez", "tan"), "NAME", needs=_PRICED),
        Flag("--cost-exponent", "cost_exponent", "nunez: how much cost matters, from 0 to 1.  [default: 1]",
             float, "W", needs=Need("--attribute-cost by nunez",
                                    lambda it: _PRICED.met(it) and it.cost_criterion == "nunez")),
    ],
    "J48's habits (id3 and cart have none of them)": [
        Flag("--collapse/--no-collapse /-O", "collapse", "Drop tests that mend no training error."),
        Flag("--mdl-correction/--no-mdl-correction /-J", "mdl_correction",
             "Charge a numeric test's gain for its choice of cuts."),
        Flag("--midpoints/--no-midpoints -doNotMakeSplitPointActualValue", "midpoints",
             "Put thresholds halfway between values, not on one."),
        Flag("--least-side/--no-least-side", "least_side",
             "Ask up to 25 rows of each side of a cut at a large node."),
        Flag("--tolerances/--no-tolerances", "tolerances",
             "Treat values within 1e-5, and scores within 1e-6, as equal."),
        Flag("--zero-gain/--no-zero-gain", "zero_gain", "Split even where that gains nothing."),
    ],
}
# fmt: on
