"""Searching for the settings that suit the data."""

from functools import partial
from typing import Any

from dtcli import shell
from dtcli.api import arguments
from dtcli.api.arguments import learning_options, reading_options
from dtcli.api.files import Data, Target, file_word, paths_among
from dtcli.api.model import TrainedModel
from dtcli.api.request import Request
from dtcli.api.results import DictResult, flags_for
from dtcli.api.wording import by_command, in_keywords
from dtcli.evaluate.choosing import tuning
from dtcli.learn.tuning.candidates import Changes
from dtcli.learn.tuning.learner import Tuner
from dtcli.ranking.options import POSITIVE
from dtcli.ranking.positive import with_positive
from dtcli.render.reports.choosing import tuning_report


@in_keywords
def tune(data: Data, target: Target = None, **options: Any) -> tuple[TrainedModel, DictResult]:
    """The model that `train` learns with `tune=True`, and a test of the search on `folds`."""
    request = Request(data, options | {"tune": True}, arguments.TUNE, target)
    tuner = request.learner.looking_for(request["positive"])
    assert isinstance(tuner, Tuner)
    with request.resources():
        found = tuning.tune(request.tables()[0], tuner, request["folds"])
    reading = vars(request.reading) | {"target": request.reading.class_column}
    stated = {name: reading[name] for name, it in reading_options().items() if reading[name] != it.default}
    if tuner.positive is not None:
        stated["positive"] = tuner.positive
    command = _train_command(data, stated | found.findings.chosen.changes)
    names = [
        _searched(it.changes, tuner) + (" (a draft)" if it.is_draft else "") for it in found.findings.tried
    ]
    report = partial(tuning_report, found, f"Tuning on {request.name} (seed {tuner.seed})", names, command)
    scheme = request.scheme_with(
        {name: it for name, it in request.changes.items() if name != "tune"}, tuner.seed
    )
    figures = DictResult(
        {"command": command, **found.to_json()}, report, request.name, request.changes, scheme
    )
    model = TrainedModel(with_positive(found.model, tuner.positive), request.name, data)
    model.scheme = request.scheme()
    return model, figures


def _searched(changes: Changes, tuner: Tuner) -> str:
    """The options that the search set, with commas between for the line to break at."""
    searched = [{name: it} for name, it in changes.items() if name not in (*tuner.fixed, "seed")]
    return ", ".join(" ".join(_words(it)).removeprefix("--") for it in searched) or "the defaults"


def _train_command(data: Data, options: Changes) -> str:
    """What the caller types to learn the chosen model."""
    if not by_command.get():
        source = repr(str(data)) if paths_among(data) else "data"
        return f"dtcli.train({', '.join([source, *_words(options)])})"
    return shell.join(["dtree", "train", file_word(data), *_words(options)])


def _words(options: Changes) -> list[str]:
    if not by_command.get():
        return [f"{name}={value!r}" for name, value in options.items()]
    known = learning_options() | reading_options() | {"positive": POSITIVE}
    return flags_for((known[name], value) for name, value in options.items())
