"""The learners that there are, their options, and the one that a user's options ask for."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from dtcli.errors import SettingsError
from dtcli.learn.learner import Learner
from dtcli.options.table import Option
from dtcli.options.values import Choice, either

BUILT_IN = [
    "tree.learner:GreedyTree",
    "compact.learner:CompactTree",
    "optimal.learner:OptimalTree",
    "tuning.learner:Tuner",
    "ensembles.learner:Bagging",
    "ensembles.learner:Forest",
    "ensembles.learner:Boosting",
    "gradient.learner:GradientBoosting",
    "rules.learner:Rules",
    "oner.learner:OneR",
]


@cache
def learners() -> list[type[Learner]]:
    """The first is the default."""
    return [*map(_load, BUILT_IN)]


def _load(place: str) -> type[Learner]:
    module, name = place.split(":")
    learner: type[Learner] = getattr(import_module(f"dtcli.learn.{module}"), name)
    return learner


def register(learner: type[Learner]) -> type[Learner]:
    """Add a learner from outside the package."""
    learners().append(learner)
    return learner


def all_options() -> dict[str, Option]:
    """Of every learner, by name. Where their defaults differ, it has the first learner's."""
    options: dict[str, Option] = {}
    for learner in learners():
        options |= {name: it for name, it in learner.options().items() if name not in options}
    names = [*dict.fromkeys(name for learner in learners() for name in learner.algorithms)]
    text = f"{either(names).replace(', j48', ' (or j48)')}. {options['algorithm'].help}"
    return options | {"algorithm": options["algorithm"]._replace(type=Choice(*names), help=text)}


def learner_for(algorithm: str | None = None, **options: Any) -> Learner:
    """The learner that the options ask for. It passes over any that it has no use for."""
    declared = all_options()
    options |= {} if algorithm is None else {"algorithm": algorithm}
    options = {name: declared[name].checked(value) for name, value in options.items()}
    chosen = [it for it in learners() if options.get(it.switch)]
    labels = [declared[it.switch].flag for it in chosen]
    if (algorithm := options.get("algorithm")) and not (chosen and algorithm in chosen[0].algorithms):
        chosen.append(next(it for it in learners() if algorithm in it.algorithms))
        labels.append(f"--algorithm {algorithm}")
    if len(chosen) > 1 and not chosen[0].wraps:
        raise SettingsError(f"{labels[0]} and {labels[1]} make different kinds of model. Give one.")
    return (chosen or learners())[0].from_options(options)


def unused_options(options: Mapping[str, Any], allow_defaults: bool = False) -> dict[str, str]:
    """Those of the options that would do nothing, each with the words that refuse it.

    With `allow_defaults`, one may repeat the value that it has anyway, so that a model's settings are taken.
    """
    learner, declared = learner_for(**options), all_options()
    unused = learner.unused({name: declared[name] for name in options if name != "algorithm"}, learner.label)
    if not (unused and allow_defaults):
        return unused
    usual = learner_for(**{name: it for name, it in options.items() if name not in unused}).recorded
    return {
        name: it
        for name, it in unused.items()
        if options[name] not in (usual.get(name), declared[name].default)
    }


def fewest_options(options: Mapping[str, Any], regression: bool = False) -> dict[str, Any]:
    """Those of the options that differ from the defaults, as the other options set them."""

    def asked_for(given: Mapping[str, Any]) -> Learner:
        return learner_for(**given).for_numbers(given) if regression else learner_for(**given)

    learner = asked_for(options)

    def needed(order: list[str]) -> dict[str, Any]:
        kept = dict(options)
        for name in order:
            others = {key: it for key, it in kept.items() if key != name}
            with suppress(SettingsError):
                kept = others if asked_for(others) == learner else kept
        return kept

    others = [name for name in options if name != "algorithm"]
    # An ensemble has different defaults once its algorithm is named.
    return min(needed(["algorithm", *others]), needed([*others, "algorithm"]), key=len)


def checked_learner(options: Mapping[str, Any], allow_defaults: bool = False) -> Learner:
    """The learner for a user's options. Refuses any that would do nothing."""
    if not options:  # so the other learners needn't be loaded
        return _load(BUILT_IN[0]).from_options({})
    for refusal in unused_options(options, allow_defaults).values():
        raise SettingsError(refusal)
    return learner_for(**options)
