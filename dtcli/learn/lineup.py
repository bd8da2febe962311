"""The learners that `compare` tests side by side."""

from collections.abc import Mapping
from typing import Any

from dtcli.errors import SettingsError
from dtcli.learn.learner import Learner
from dtcli.learn.prune.methods import METHODS
from dtcli.learn.registry import all_options, checked_learner, learner_for, unused_options
from dtcli.learn.tree.learner import PRESETS
from dtcli.runtime.feedback import note


def presets(regression: bool) -> dict[str, dict[str, Any]]:
    """Every preset that can learn such a class."""
    return {
        name: {"algorithm": name} for name in PRESETS if learner_for(name).takes_numbers or not regression
    }


def pruning_methods(regression: bool) -> dict[str, dict[str, Any]]:
    """No pruning, and then every method that can prune for such a class."""
    methods = sorted(name for name, it in METHODS.items() if it.for_regression) if regression else METHODS
    return {name: {"prune": name} for name in ("none", *methods)}


def side_by_side(
    named: Mapping[str, Mapping[str, Any]],
    shared: Mapping[str, Any],
    regression: bool,
    may_skip: bool = False,
    lead: str = "",
) -> dict[str, Learner]:
    """A learner for each name: with its own options, and those of the shared ones that it has a use for.

    With `may_skip`, one after the first that can't take the shared options is left out, with a note.
    `lead` goes before a name in an error.
    """
    learners: dict[str, Learner] = {}
    never_used = [name for name in shared if name != "metric"]  # the comparison itself uses that
    for name, own in named.items():
        default = {"algorithm": "cart"} if regression and not {**shared, **own}.get("gradient_boost") else {}
        try:
            unused = unused_options({**default, **shared, **own})
            taken = {key: value for key, value in shared.items() if key not in own and key not in unused}
            options = {**default, **taken, **own}
            learner = checked_learner(options)
            learners[name] = learner.for_numbers(options) if regression else learner
        except SettingsError as error:
            if not (may_skip and learners):
                raise SettingsError(f"With {lead}{name}: {error}") from error
            note(f"{name} is left out: {error}")
        else:
            never_used = [key for key in never_used if key not in taken]
    if never_used and learners:
        label = all_options()[never_used[0]].label
        raise SettingsError(f"{label} would change none of these settings. Leave it out.")
    return learners
