"""Testing settings side by side, on the same folds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.api import arguments
from dtcli.api.arguments import NO_PLOT, column_options, learning_options, reading_options
from dtcli.api.calls.evaluate import seeds_in_words
from dtcli.api.files import Data, Target, name_of, paths_among, refuse_shared_input
from dtcli.api.request import Request, note_regression, split_options, training_table
from dtcli.api.results import DictResult, Display, Scheme
from dtcli.api.wording import by_command, in_keywords
from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.evaluate.choosing import comparison as comparing
from dtcli.evaluate.choosing.comparison import Columns, Comparison
from dtcli.learn.learner import Learner
from dtcli.learn.lineup import presets, pruning_methods, side_by_side
from dtcli.learn.registry import learner_for
from dtcli.learn.registry import learners as all_learners
from dtcli.learn.variation import varied
from dtcli.render.formats import DRAWN_FORMATS
from dtcli.render.reports.choosing import comparison_report
from dtcli.render.terminal.screen import Screen

if TYPE_CHECKING:
    import pandas as pd

    from dtcli.api.calls.plot import PlotResult

Changes = Mapping[str, Any]
Named = Mapping[str, Changes]  # each setting's options, by its name


class ComparisonResult(DictResult):
    draw: "Callable[[], PlotResult] | None" = None

    @in_keywords
    def plot(self) -> "PlotResult":
        """Error and size for each value."""
        if self.draw is None:
            raise SettingsError(NO_PLOT)
        return self.draw()

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form == "svg":
            return self.plot().image("svg").decode().splitlines()
        if display.form in DRAWN_FORMATS:
            return self.plot().lines(display, screen)
        return super().lines(display, screen)

    def write(self, path: Path, display: Display) -> None:
        if display.form in DRAWN_FORMATS:
            self.plot().write(path, display)
        else:
            super().write(path, display)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each setting; of several files, for each file and setting."""
        import pandas as pd

        frames = [pd.DataFrame(file["results"]).set_index("name") for file in self["files"]]
        names = [file["data"] for file in self["files"]]
        return frames[0] if len(frames) == 1 else pd.concat(frames, keys=names, names=["data"])


def compare(
    data: Data, settings: Named | None = None, target: Target = None, **options: Any
) -> "pd.DataFrame":
    """The `comparison`, as a DataFrame."""
    return comparison(data, settings, target, **options).to_frame()


@in_keywords
def comparison(
    data: Data, settings: Named | None = None, target: Target = None, **options: Any
) -> ComparisonResult:
    """Each of the named `settings`, tested against the first. All share the `options`.

    With none, it compares the values of one option to `vary`, the `pruning` methods, or else the algorithms.
    `data` may be a list of files.
    """
    request = Request(data, options, arguments.COMPARE, target)
    sources = (isinstance(data, list | tuple) and paths_among(*data)) or [data]
    _check(request, bool(settings), sources)
    shared, (subject, settings) = request.changes, _varied(request) or ("setting", settings)
    named = {name: _changes_of(name, own) for name, own in (settings or {}).items()}
    columns = {name: it for name, (_, it) in named.items() if any(it)}
    learning = {name: it for name, (it, _) in named.items()}
    algorithms = [{**shared, **own}.get("algorithm") for own in learning.values()]
    takes_numbers = all(learner_for(it).takes_numbers for it in algorithms if it)
    with request.resources():
        tables = [(name_of(it), training_table(it, request.reading, takes_numbers)) for it in sources]
        if not any(algorithms):
            note_regression(tables[0][1])
        numeric, schema = comparing.is_regression(tables), tables[0][1].schema
        if learning:
            learners = side_by_side(learning, shared, numeric, lead=f"{subject} " if request["vary"] else "")
        else:
            learners = _built_in(request["pruning"], shared, numeric)
        draws = request["folds"], request["repeats"], next(iter(learners.values())).seed
        test, fit = request.shared_test_table(schema), bool(request["vary"])
        metric, positive = shared.get("metric"), request["positive"]
        figures = comparing.compare(
            tables, learners, *draws, columns=columns, test=test, fit=fit, metric=metric, positive=positive
        )
    names = ", ".join(name for name, _ in tables)
    scheme = request.scheme_with(shared, figures.seed)
    stated = [(it, it.words(value)[-1] if it.name == "vary" else value) for it, value in scheme.options]
    scheme = scheme._replace(files={**scheme.files, "data": names}, options=stated)
    report = partial(comparison_report, figures, _title(figures, names, request), subject)
    result = ComparisonResult(figures.to_json(), report, names, shared, scheme)
    if fit and len(tables) == 1:
        result.formats = arguments.VARY_FORMATS
        result.draw = partial(_plot, figures, subject, schema, request, scheme)
    return result


def _check(request: Request, has_settings: bool, sources: Sequence[Data]) -> None:
    ways = (["--with"] if has_settings else []) + request.given("pruning", "vary")
    if len(ways) > 1:
        raise SettingsError(f"{ways[0]} and {ways[1]} both say what to compare. Give one.")
    for resampling in "folds", "repeats":
        request.one_way_to_test(resampling, "test")
    if request["test"] is not None and len(sources) > 1:
        raise SettingsError("--test goes with one training file. Compare the files apart.")
    refuse_shared_input(*sources, request["test"])


def _varied(request: Request) -> tuple[str, Named] | None:
    """The word for the option that varies, and a setting for each of its values."""
    if not request["vary"]:
        return None
    [(name, given)] = request["vary"]
    options = [*learning_options().values(), *column_options().values()]
    flag, option, values = varied(name, given, options)
    if option.name in request.changes:  # columns that all settings leave out are no conflict
        request.refuse("is set by --vary", option.name)
    if any(option.name == it.switch for it in all_learners()):  # --rules when off is no learner's option
        values = {word: value or None for word, value in values.items()}
    subject = flag if by_command.get() else flag.replace("-", "_")
    return subject, {word: {option.name: value} for word, value in values.items()}


def _changes_of(name: str, own: Changes) -> tuple[Changes, Columns]:
    if misplaced := [it for it in own if it in reading_options() and it not in column_options()]:
        advice = "Give it to compare itself, since all the settings share one table."
        raise SettingsError(f"{misplaced[0]} in {name!r} is for reading the data. {advice}")
    try:
        changes, reading = split_options(own)
    except SettingsError as error:
        raise SettingsError(f"With {name}: {error}") from error
    if "seed" in changes:
        raise SettingsError(f"With {name}: all settings share the folds, so give --seed outside --with.")
    return changes, Columns(reading.ignore, reading.only)


def _built_in(pruning: bool, shared: Changes, regression: bool) -> dict[str, Learner]:
    varied = "prune" if pruning else "algorithm"
    if varied in shared:
        raise SettingsError(
            f"This comparison tries each --{varied} itself. To test your own choice, put it in --with."
        )
    named = pruning_methods(regression) if pruning else presets(regression)
    return side_by_side(named, shared, regression, may_skip=True)


def _title(figures: Comparison, names: str, request: Request) -> str:
    if figures.folds is None:
        return f"Trained on {names}, tested on {name_of(request['test'])}"
    return f"{figures.folds}-fold cross-validation ({seeds_in_words(figures.seed, figures.repeats)})"


def _plot(
    figures: Comparison, subject: str, schema: Schema, request: Request, scheme: Scheme
) -> "PlotResult":
    from dtcli.api.calls.plot import PlotResult, tested_on
    from dtcli.render.charts.curves import variation_chart

    [file] = figures.files
    return PlotResult(variation_chart(file, subject, schema, tested_on(request, file.data)), request, scheme)
