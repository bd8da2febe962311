"""The options that decide which tree is learnt, in dtree's spelling and in Weka's."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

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


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def amounts(text: str) -> tuple[tuple[str, float], ...]:
    """a=1,b=2.5. A name may hold commas and equals signs."""
    pattern = r"\s*(.+?)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*(?:,|$)"
    if re.sub(pattern, "", text) or not text:
        raise ValueError(f"write NAME=NUMBER, with commas between several; not {text!r}.")
    return tuple((name, float(number)) for name, number in re.findall(pattern, text))


def matrix(text: str) -> tuple[tuple[float, ...], ...]:
    """Rows between semicolons, as Weka writes them."""
    try:
        rows = text.strip("[]; ").split(";")
        return tuple(tuple(map(float, row.replace(",", " ").split())) for row in rows)
    except ValueError:
        raise ValueError(f'write rows of numbers, as in "0 1; 5 0"; not {text!r}.') from None


def _among(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


def _pruning(*methods: str) -> Need:
    return Need(f"{' or '.join(methods)} pruning", lambda settings: settings.prune in methods)


METHODS = "ebp", "rep", "pep", "ccp", "mdl", "entropy", "penalty"
_RATIO = Need("--criterion ratio", lambda settings: settings.criterion == "ratio")
_PRICED = Need("--attribute-cost", lambda settings: bool(settings.attribute_costs))
_CHOSEN_ALPHA = Need("ccp pruning without --alpha", lambda it: it.prune == "ccp" and it.alpha is None)
HELD_OUT = Need(
    "rep pruning, --early-stopping, or choosing alpha", lambda it: it.holds_out or _CHOSEN_ALPHA.met(it)
)

# fmt: off
SECTIONS = {
    "Learning": [
        Flag("--algorithm", "algorithm", "The preset that the other options change.  [default: c45]",
             _among("c45", "j48", "id3", "cart", "c50", "oc1")),
        Flag("--criterion", "criterion", "What a split is scored by.  [c45: ratio]",
             _among("ratio", "gain", "gini", "error")),
        Flag("--prune", "prune", f"One of {', '.join(METHODS)}, none.  [c45: ebp]",
             _among(*METHODS, "none"), "METHOD"),
        Flag("--confidence -C", "confidence", "Lower prunes more. Above 0, at most 0.5.  [default: 0.25]",
             float, "CF", needs=_pruning("ebp")),
        Flag("--min-leaf -M", "min_leaf", "A test needs two branches of at least N rows.  [c45: 2]",
             float, "N"),
        Flag("--max-depth", "max_depth", "Put at most N tests above a leaf.", int, "N"),
        Flag("--laplace -A", "laplace", "Add 1 to each class count when predicting.", value=True,
             needs=Need("the leaves of trees, not for --rules", lambda settings: not settings.rules)),
        Flag("--seed -s", "seed", "Decides the folds and every other random choice.  [default: 1]", int, "N"),
    ],
    "Rules and ensembles": [
        Flag("--rules", "rules", "Turn the tree into a set of rules that vote.", value=True),
        Flag("--bag", "bag", "Grow N trees on bootstrap samples.", int, "N"),
        Flag("--forest", "forest", "The same, unpruned, with attributes drawn at each node.", int, "N"),
        Flag("--boost", "boost", "Grow N trees, each stressing the errors of those before.", int, "N"),
        Flag("--attributes-per-node", "attributes_per_node", "How many each node draws at random.", int, "N"),
    ],
    "Splits": [
        Flag("--nominal-splits", "nominal_splits", "multiway (c45), binary (one value against the rest), "
             "subsets (the best two) or groups (as many as help).",
             _among("multiway", "binary", "subsets", "groups"), "SHAPE"),
        Flag("--binary -B", "nominal_splits", "The same as --nominal-splits binary.", value="binary"),
        Flag("--numeric-splits", "numeric_splits", "binary (default), or intervals by the MDL rule.",
             _among("binary", "intervals"), "SHAPE"),
        Flag("--oblique", "oblique", "Also test weighted sums: none (c45), search (oc1) or fit (quick).",
             _among("none", "search", "fit"), "WAY"),
        Flag("--winnow", "winnow", "First drop the attributes that don't help.", value=True),
        Flag("--missing", "missing", "fractional (c45), ignore (the row), fill, branch or surrogates.",
             _among("fractional", "ignore", "fill", "branch", "surrogates"), "WAY"),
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
        Flag("-U", "prune", "The same as --prune none.", value="none"),
        Flag("-R", "prune", "The same as --prune rep.", value="rep"),
        # Weka takes -S with -R too, though reduced-error pruning never raises.
        Flag("--no-raising -S", "raising", "ebp: never replace a test by its largest branch.",
             value=False, needs=_pruning("ebp", "rep")._replace(words="ebp pruning")),
        Flag("--global-pruning/--no-global-pruning", "global_pruning",
             "Then cut the weakest links, up to one standard error.  [c50: on]",
             needs=Need("a tree that is pruned", lambda settings: settings.prune != "none")),
        Flag("--prune-folds -N", "prune_folds", "Hold out one row in N (default 3), or choose alpha on N "
             "folds (default 10).", int, "N", needs=HELD_OUT),
        Flag("--ties", "ties", "What rep (default cut) and penalty (default keep) do with a tie.",
             _among("cut", "keep"), needs=_pruning("rep", "penalty")),
        Flag("--alpha", "alpha", "ccp: the price of a leaf.  [default: the best on unseen rows]",
             float, "ALPHA", needs=_pruning("ccp")),
        Flag("--standard-errors", "standard_errors", "ccp: take the smallest tree within N standard errors "
             "of the best.  [default: 1]", float, "N", needs=_CHOSEN_ALPHA),
        Flag("--risk", "risk", "ccp: what leaves are weighed against.  [default: impurity]",
             _among("impurity", "error"), needs=_pruning("ccp")),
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
        Flag("--cost-matrix", "cost_matrix", 'All of them, a row for each true class: "0 1; 5 0".',
             matrix, "ROWS"),
        Flag("--attribute-cost", "attribute_costs", "What it costs to find out a value; the others cost 1.",
             amounts, "NAME=N", adds=True),
        Flag("--cost-criterion", "cost_criterion", "How scores are set against them.  [default: nunez]",
             _among("nunez", "tan"), needs=_PRICED),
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
