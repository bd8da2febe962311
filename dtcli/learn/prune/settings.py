"""The settings that decide what is cut from a grown tree."""

from typing import Any

from dtcli.learn.prune.methods import METHODS
from dtcli.options.table import J48, LEARNING, PRUNING, STOPPING, Need, Options, option
from dtcli.options.values import Choice, Number, Switch, Whole


def _pruning(*methods: str) -> Need:
    return Need(f"{' or '.join(methods)} pruning", lambda it: it.prune in methods)


_PRUNED = Need("a tree that is pruned", lambda it: it.prune != "none")
_RAISING = Need("ebp pruning", _pruning("ebp", "rep").met)  # Weka takes -S with -R too, which never raises
_CHOSEN_ALPHA = Need("ccp pruning without --alpha", lambda it: it.prune == "ccp" and it.alpha is None)
_NORMAL = Need(
    "--bound normal without --confidence",
    lambda it: it.prune == "ebp" and it.bound == "normal" and it.confidence == 0.25,
)
HELD_OUT = Need(
    "rep pruning, --early-stopping, or choosing alpha", lambda it: it.holds_out or _CHOSEN_ALPHA.met(it)
)


class PruneSettings(Options):
    """The defaults are J48's. Stopping early is here too: it comes to cutting from the root down."""

    # fmt: off
    chi_squared: float | None = option(
        None, Number(0, 1, above=True), STOPPING,
        "Take only splits significant at this level, such as 0.05.", metavar="LEVEL", labels_only=True)
    early_stopping: bool = option(
        False, Switch(), STOPPING,
        "Take only splits that do better on held-out rows.")
    collapse: bool = option(
        True, Switch(both=True), J48,
        "Drop tests that fix no training error.", weka="-O", labels_only=True)

    prune: str = option(
        "ebp", Choice(*METHODS, "none"), LEARNING,
        "ebp (error-based), rep (reduced-error), pep (pessimistic), ccp (cost-complexity), mdl (fewest "
        "bits), entropy, penalty or none.", metavar="METHOD", shortcuts=(("-U", "none"), ("-R", "rep")))
    confidence: float = option(
        0.25, Number(0, 0.5, above=True), PRUNING,
        "ebp: lower prunes more. Above 0, at most 0.5.", weka="-C", metavar="CF", needs=_pruning("ebp"))
    bound: str = option(
        "j48", Choice("j48", "normal"), PRUNING,
        "ebp: j48, or the textbook's normal bound, with no continuity correction.", needs=_pruning("ebp"))
    z: float | None = option(
        None, Number(0, 100), PRUNING,
        "ebp: z for the normal bound.  [default: by --confidence; 0.69 for 0.25]", metavar="Z", needs=_NORMAL)
    raising: bool = option(
        True, Switch(), PRUNING,
        "ebp: never replace a test by its largest branch.", weka="-S", needs=_RAISING)
    global_pruning: bool = option(
        False, Switch(both=True), PRUNING,
        "Then cut the weakest links, up to one standard error, as c50 does.", needs=_PRUNED, labels_only=True)
    prune_folds: int | None = option(
        None, Whole(2), PRUNING,
        "Hold out one row in N, or choose alpha on N folds.  [default: 3; for alpha, 10]",
        weka="-N", needs=HELD_OUT)
    ties: str | None = option(
        None, Choice("cut", "keep"), PRUNING,
        "rep, penalty: cut or keep a test that ties with a leaf.  [default: cut; for penalty, keep]",
        metavar="WAY", needs=_pruning("rep", "penalty"))
    alpha: float | None = option(
        None, Number(0), PRUNING,
        "ccp: the price of a leaf.  [default: the best on unseen rows]",
        metavar="ALPHA", needs=_pruning("ccp"))
    risk: str = option(
        "impurity", Choice("impurity", "error"), PRUNING,
        "ccp: weigh leaves against impurity or error.", needs=_pruning("ccp"))
    standard_errors: float = option(
        1, Number(0), PRUNING,
        "ccp: take the smallest tree within N standard errors of the best.", needs=_CHOSEN_ALPHA)
    entropy_rise: float = option(
        0.1, Number(0), PRUNING,
        "entropy: merge leaves at up to this loss.", metavar="BITS", needs=_pruning("entropy"))
    penalty: float = option(
        0.5, Number(0), PRUNING,
        "penalty: the errors added for each leaf.", needs=_pruning("penalty"))
    # fmt: on

    @property
    def holds_out(self) -> bool:
        return self.prune == "rep" or self.early_stopping


# The fields that belong to the method. The others shape the tree that it is given.
OF_THE_METHOD = frozenset(PruneSettings.options()) - {"chi_squared", "early_stopping", "collapse"}


def method_defaults(method: str) -> dict[str, Any]:
    """The options for this method, with nothing left over from another."""
    defaults = PruneSettings()
    return {name: getattr(defaults, name) for name in OF_THE_METHOD} | {"prune": method}
