"""What scikit-learn's users need: our names for its parameters, and its arrays as a table."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from dtcli.errors import SettingsError
from dtcli.learn.registry import unused_options
from dtcli.messages import suggestion

_NAMES = {
    "min_samples_leaf": "min_leaf",
    "min_samples_split": "min_node",
    "min_weight_fraction_leaf": "min_leaf, a number of rows",
    "min_impurity_decrease": "min_gain, which isn't scaled by the node's share of the rows",
    "max_features": "attributes_per_node, a whole number",
    "max_leaf_nodes": "max_leaves",
    "ccp_alpha": "prune='ccp' with alpha",
    "n_estimators": "forest, bag or boost, such as forest=100",
    "random_state": "seed",
    "n_jobs": "jobs",
    "class_weight": "class_weights",
}
_CRITERIA = {
    "entropy": "criterion='gain'",
    "log_loss": "criterion='gain'",
    "squared_error": "algorithm='cart'",
}


def refuse_unknown(given: Iterable[str], known: Collection[str], others: Iterable[str] = ()) -> None:
    """`others` are only for suggesting."""
    for name in [it for it in given if it not in known]:
        if name in _NAMES:
            raise SettingsError(f"{name} is scikit-learn's name. Use {_NAMES[name]}.")
        raise SettingsError(f"There is no option {name!r}. {suggestion(name, [*known, *others])}")


def refuse_foreign_criterion(value: object) -> None:
    if isinstance(value, str) and value in _CRITERIA:
        raise SettingsError(f"criterion={value!r} is scikit-learn's name. Use {_CRITERIA[value]}.")


def without_use(changes: Mapping[str, Any]) -> dict[str, str]:
    """The refusal of each option that would do nothing."""
    return unused_options(changes, allow_defaults=True)


def labelled(frame: Any, y: Any, weights: Any = None, **keys: Any) -> tuple[Any, dict[str, Any]]:
    """The frame with its class and weights, and keywords that leave no column out as an identifier.

    `keys` are the values of the group and the time.
    """
    from dtcli.io.formats.frame import column_kind
    from dtcli.io.write.columns import unused_name

    target, weight = (unused_name(name, [*frame]) for name in ("y", "weight"))
    roles = {role: unused_name(role, [*frame]) for role in keys}
    frame = frame.assign(**{target: y}, **{roles[role]: values for role, values in keys.items()})
    types = {name: column_kind(series) for name, series in frame.items()}
    reading = {"target": target, "types": types, **roles}
    if weights is None:
        return frame, reading
    return frame.assign(**{weight: weights})[weights > 0], reading | {"weight": weight}
