"""A model's answers in pandas' types, and its classes as Python values. The model holds those as text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dtcli.api.case import with_case_read
from dtcli.api.files import Data, is_frame
from dtcli.api.request import Request
from dtcli.data.schema import Schema
from dtcli.data.table import Table
from dtcli.errors import SettingsError
from dtcli.io.formats.frame import distinct_values, named_columns
from dtcli.io.read import open_match
from dtcli.io.typed import label_text
from dtcli.io.values.spelling import tidy
from dtcli.io.write.columns import NumberColumn, TextColumn
from dtcli.limits import MAX_ROWS
from dtcli.model.base import Model
from dtcli.ranking.decider import Decider
from dtcli.ranking.options import POSITIVE, THRESHOLD, TOP
from dtcli.render.terminal.reasons import reasons_of
from dtcli.shapley.explainer import ShapleyExplainer

_READERS: dict[str, Any] = {"int": int, "float": float, "bool": {"True": True, "False": False}.__getitem__}


class PandasAnswers:
    """For the rows of `data`, under a DataFrame's index. The class is not read, so it may hold anything."""

    def __init__(self, model: Model, labels: pd.Series, data: Data, reading: Mapping[str, Any]) -> None:
        self.model, self.labels, self.index = model, labels, data.index if is_frame(data) else None
        options = Request(data, reading).without_learning().reading
        data = with_case_read(model.schema, data)
        with open_match(model.schema, data, options, model.tested_attributes()) as match:
            self.tables = [table for _, table in match.tables(MAX_ROWS)]

    def each(self, answer: Callable[[Table], Any]) -> Any:
        return np.concatenate([answer(table) for table in self.tables])

    def series(self, values: Any, name: str) -> pd.Series:
        return pd.Series(values, self.index, name=name)

    def predictions(self, positive: Any = None, threshold: Any = None, top: Any = None) -> pd.Series:
        decider = Decider(self.model, POSITIVE.given(positive), THRESHOLD.given(threshold), TOP.given(top))
        decider.rank(self.tables)
        schema, answers = self.model.schema, self.each(decider.answers)
        return self.series(
            answers if schema.regression else self.labels.array.take(answers), schema.target.name
        )

    def probabilities(self) -> pd.DataFrame:
        if self.model.schema.regression:
            raise SettingsError("This model predicts a number, so it has no probabilities. Use predict.")
        labels = sorted_labels(self.labels)
        return pd.DataFrame(self.each(self.model.probabilities)[:, [*labels]], self.index, [*labels.values()])

    def reasons(self, positive: Any = None) -> pd.Series:
        explainer = ShapleyExplainer(self.model, POSITIVE.given(positive)) if self.model.is_ensemble else None
        reasons = reasons_of(self.model, explainer)
        return self.series([text for table in self.tables for text in reasons(table).cells()], "why")

    def contributions(self, positive: Any = None) -> pd.DataFrame:
        frame = frame_of(map(ShapleyExplainer(self.model, POSITIVE.given(positive)).columns, self.tables))
        return frame if self.index is None else frame.set_axis(self.index)


def labels_of(schema: Schema, frame: Any = None) -> pd.Series:
    """In the schema's order: with the dtype that they have in the training frame, or else as recorded."""
    if schema.classes and frame is not None:
        values = distinct_values(named_columns(frame)[schema.target.name])[1]
        places = {clean(label_text(it)): at for clean in (tidy, str) for at, it in enumerate(values)}
        if places.keys() >= {*schema.classes}:
            return values.iloc[[places[text] for text in schema.classes]]
    try:
        return pd.Series([*map(_READERS.get(schema.target.label_type or "", str), schema.classes)])
    except (KeyError, ValueError):  # someone has renamed the classes in the file
        return pd.Series(schema.classes)


def sorted_labels(labels: pd.Series) -> dict[int, Any]:
    """Each under its position in the schema. Labels that can't be compared, as 1 and "many", go by text."""
    try:
        return dict(sorted(enumerate(labels), key=lambda it: it[1]))
    except TypeError:
        return dict(sorted(enumerate(labels), key=lambda it: str(it[1])))


def frame_of(blocks: Iterable[Sequence[Any]]) -> pd.DataFrame:
    def values(column: NumberColumn | TextColumn) -> Any:
        return column.values if isinstance(column, NumberColumn) else column.cells()

    frames = [pd.DataFrame({column.name: values(column) for column in columns}) for columns in blocks]
    return pd.concat(frames, ignore_index=True)
