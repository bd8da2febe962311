"""What a caller asks for: the data, and the checked keywords."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dtcli.api.arguments import RESOURCES, File, learning_options, reading_options
from dtcli.api.files import Data, name_of, refuse_shared_input
from dtcli.api.results import Scheme, Stated
from dtcli.api.scikit_learn import refuse_foreign_criterion, refuse_unknown
from dtcli.api.wording import by_command
from dtcli.data.schema import Schema
from dtcli.data.table import Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.io.options import ReadOptions
from dtcli.io.read import is_path, read_like, read_table
from dtcli.learn.learner import Learner
from dtcli.learn.registry import checked_learner, fewest_options
from dtcli.messages import type_option
from dtcli.model.base import Model
from dtcli.options.table import Option
from dtcli.ranking.positive import positive_label
from dtcli.runtime import threads
from dtcli.runtime.cluster.current import on_cluster
from dtcli.runtime.feedback import note

if TYPE_CHECKING:
    from dtcli.api.model import TrainedModel
    from dtcli.api.shown_model import ShownModel


class Request:
    """`request[name]` is one of the call's `own` options. `changes` holds the learning options given."""

    def __init__(
        self, data: Data, keywords: Mapping[str, Any], own: Sequence[Option] = (), target: Any = None
    ) -> None:
        self.data, self.name, self._own = data, name_of(data), {it.name: it for it in own}
        self._given = {
            it.name: it.given(keywords[it.name]) for it in own if keywords.get(it.name) is not None
        }
        others = {name: it for name, it in keywords.items() if name not in self._own}
        self.changes, self.reading = split_options(
            {"target": None if target is None else str(target)} | others, self._own
        )
        self._checked: set[str] = set()
        self._regression = False  # known once the tables are read
        refuse_shared_input(data, self["test"], self["model"], self["validation"])
        if self.reading.time is not None and self["test"] is None:
            self._draw_once()

    def _draw_once(self) -> None:
        """Time decides the folds, so drawing them again would only count the same test twice."""
        self.refuse("needs folds that are drawn anew, but --time fixes them", "bias_variance")
        if self._given.get("repeats", 1) > 1:
            self.refuse("draws the folds anew, but --time fixes them", "repeats")
        if "repeats" in self._own:
            self._own["repeats"] = self._own["repeats"]._replace(default=1)

    def __getitem__(self, name: str) -> Any:
        return self._given.get(name, self._own[name].default) if name in self._own else None

    def given(self, *names: str) -> list[str]:
        """The labels of those of these options that the caller gave."""
        own = [self._own[name] for name in names if self._given.get(name, False) is not False]
        return [it.label for it in [learning_options()[name] for name in names if name in self.changes] + own]

    def refuse(self, reason: str, *names: str) -> None:
        for label in self.given(*names):
            raise SettingsError(f"{label} {reason}. Leave it out.")

    def without_learning(self, *others: str) -> "Request":
        reason = "nothing is trained here" if self["model"] is None else "--model tests a saved model"
        self.refuse(f"is for training, but {reason}", *self.changes, *others)
        return self

    @cached_property
    def learner(self) -> Learner:
        """Refuses an option that would do nothing. A keyword may repeat its default: `**model.settings`."""
        learner = checked_learner(self.changes, allow_defaults=not by_command.get())
        return learner.looking_for(self["positive"])

    def scheme(self, model: "TrainedModel | None" = None) -> Scheme:
        """Of a result that the `learner` made, or else a saved `model`."""
        if model:
            saved = model_scheme(model)
            own = self.scheme_with(self.changes, self.changes.get("seed", saved.seed))
            return own._replace(files={**saved.files, **own.files}, trained_with=saved.trained_with)
        learning = fewest_options(self.changes, self._regression) if self.changes else {}
        return self.scheme_with(learning, self.learner.seed)

    def scheme_with(self, learning: Mapping[str, Any], seed: int | None) -> Scheme:
        """With these learning options, for a call that has no one learner."""
        sources = {"data": self.data, "test": self["test"], "validation": self["validation"]}
        reading = vars(self.reading) | {"target": self.reading.class_column}
        others = [(it, reading[name]) for name, it in reading_options().items()]
        others += [(it, self[name]) for name, it in self._own.items() if not isinstance(it.type, File)]
        stated = [(it, value) for it, value in others if value != it.default and it.section != RESOURCES]
        files = {use: name_of(it) for use, it in sources.items() if it is not None}
        return Scheme(files, [*_stated(learning), *stated], seed)

    @contextmanager
    def resources(self) -> Iterator[None]:
        with threads.limit(self["jobs"]), on_cluster(self["cluster"]):
            yield

    def tables(self) -> tuple[Table, Table | None]:
        """The rows to learn from, and any to prune by. Their class settles the `learner`."""
        if (validation := self["validation"]) is not None:
            self.learner.check_validation()
        table = training_table(self.data, self.reading, self.learner.takes_numbers)
        if table.schema.regression:
            self.learner, self._regression = self.learner.for_numbers(self.changes), True
        positive_label(table.schema, self["positive"])  # refuses a misspelt class before the work
        if "algorithm" not in self.changes:
            note_regression(table)
        self._refuse_overlap("validation")
        self._refuse_overlap("test")
        if validation is None:
            return table, None
        schema = table.schema
        return table, read_like(schema, validation, self.reading, [*schema.inputs, schema.class_index])

    def _refuse_overlap(self, name: str) -> None:
        """Between the data and the file of this option, which is checked once."""
        is_asked = self.reading.group is not None or self.reading.time is not None
        if is_asked and self[name] is not None and name not in self._checked:
            from dtcli.io.overlap import refuse_overlap

            self._checked.add(name)
            data = (
                self.data[0] if isinstance(self.data, list | tuple) and is_path(self.data[0]) else self.data
            )
            refuse_overlap(data, self[name], self.reading, self._own[name].flag)

    def test_table(self, model: Model, data: Data) -> Table:
        schema = replace(model.schema, weight_kind=self.reading.weight_kind or model.schema.weight_kind)
        return read_like(schema, data, self.reading, [*model.tested_attributes(), schema.class_index])

    def shared_test_table(self, schema: Schema) -> Table | None:
        """The rows of --test, for models that may test any input."""
        if self["test"] is None:
            return None
        self._refuse_overlap("test")
        table = read_like(schema, self["test"], self.reading, [*schema.inputs, schema.class_index])
        if not table.weights[table.labelled()].any():
            raise DtreeError(
                f"{name_of(self['test'])}: no row has a value for the class {schema.target.name!r} and a "
                "weight above 0, so there is nothing to score."
            )
        return table

    def one_way_to_test(self, *names: str) -> None:
        if len(ways := self.given(*names)) > 1:
            raise SettingsError(f"{ways[0]} and {ways[1]} are different ways to test. Give one.")


def model_scheme(model: "ShownModel") -> Scheme:
    """From the settings that it records. A model of another program's may have none."""
    files = {"model": f"that of {model.data}" if model.scheme else model.data}  # one just learnt has no file
    options = {
        name: it
        for name, it in model.learnt.settings.items()
        if name in learning_options() and it is not None
    }
    if options.keys() & {"algorithm", "gradient_boost"}:
        with suppress(SettingsError):
            return Scheme(files, (), options.get("seed"), _stated(fewest_options(options)))
    return Scheme(files)


def _stated(learning: Mapping[str, Any]) -> Stated:
    declared = [learning_options()[name] for name in learning if name != "seed"]
    declared.sort(key=lambda it: it.name != "algorithm")
    return [(it, it.checked(learning[it.name])) for it in declared]


def split_options(
    options: Mapping[str, Any], others: Iterable[str] = ()
) -> tuple[dict[str, Any], ReadOptions]:
    """The learning options among the keywords, and how to read the data. `others` may be suggested."""
    known = reading_options()
    if not options.keys() <= known.keys():  # only then are the learners loaded
        known = learning_options() | known
    refuse_foreign_criterion(options.get("criterion"))
    refuse_unknown(options, known, others)
    given = {name: known[name].given(value) for name, value in options.items() if value is not None}
    reading = {name: given.pop(name) for name in reading_options() if name in given}
    return given, ReadOptions(class_column=reading.pop("target", None), **reading)


def training_table(data: Data, reading: ReadOptions, takes_numbers: bool) -> Table:
    return read_table(data, replace(reading, numeric_class=takes_numbers))


def note_regression(table: Table) -> None:
    """For a caller who left the algorithm open, so that the class decided."""
    if table.schema.regression:
        name = table.schema.target.name
        remedy = f"{type_option(name, 'nominal')} makes it labels"
        note(f"The class {name!r} is a number, so these are regression trees ({remedy}).")
