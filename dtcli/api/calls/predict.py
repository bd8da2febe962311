"""Answering rows as they come, from one file to another."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.api import arguments
from dtcli.api.arguments import PREDICTION_FORMATS
from dtcli.api.case import with_case_read
from dtcli.api.files import (
    STANDARD,
    Data,
    FilePath,
    check_output,
    destination,
    prediction_format,
    refuse_shared_input,
)
from dtcli.api.model import TrainedModel, load
from dtcli.api.request import Request
from dtcli.api.results import FILE_WIDTH
from dtcli.api.wording import in_keywords
from dtcli.data.table import Table
from dtcli.errors import SettingsError
from dtcli.io.match import Match
from dtcli.io.read import open_match
from dtcli.io.source import Block
from dtcli.io.write.appended import InputColumns
from dtcli.io.write.columns import NumberColumn, OutColumn, TextColumn, WholeNumbers, unused_name
from dtcli.io.write.text import Writer, writer_for
from dtcli.model.base import Model
from dtcli.model.kinds import one_tree
from dtcli.ranking.decider import Decider
from dtcli.render.terminal.screen import Screen

if TYPE_CHECKING:
    from dtcli.shapley.explainer import ShapleyExplainer

Blocks = Iterable[Sequence[OutColumn]]
Answered = Iterator[tuple[Table, list[OutColumn]]]  # blocks, each with its rows
MOST_PROBABILITIES = 2**22  # held at once
MOST_REASONS = 2**16
TYPED_FORMATS = "jsonl", "arff", "xlsx", "parquet"  # these tell numbers from text


@in_keywords
def predict(
    model: FilePath | TrainedModel, data: Data, output: FilePath, form: str | None = None, **options: Any
) -> None:
    """Write what `dtree predict` does, a block of rows at a time. A table takes the `screen` it is for.

    `data` may be one case, as in "outlook=sunny,humidity=70".
    """
    screen, output = options.pop("screen", None), Path(output)
    request = Request(data, options, arguments.PREDICT).without_learning()
    if request["append"] and request["keep"]:
        raise SettingsError("--append keeps every column, and --keep only some. Give one.")
    refuse_shared_input(model, data)
    check_output(output, model, data)
    for_reading = form == "table" or (form is None and output == Path(STANDARD))
    form = prediction_format(output, form, [*PREDICTION_FORMATS, "table"])
    learnt = load(model).learnt
    if request["proba"] and learnt.schema.regression:
        raise SettingsError(
            f"--proba is for class labels, but this {learnt.noun} predicts a number, "
            f"{learnt.schema.target.name!r}. Leave it out."
        )
    if request["leaf"]:
        one_tree(learnt, "--leaf", "Leave it out.")
    decider = Decider(learnt, request["positive"], request["threshold"], request["top"])
    explainer = _explainer(learnt, request)
    rows = with_case_read(learnt.schema, data)
    tested = learnt.tested_attributes()
    with (
        request.resources(),
        open_match(learnt.schema, rows, request.reading, tested, keep_blank=True) as match,
    ):
        repeats_input = request["append"] or request["keep"]
        inputs = InputColumns(match, form in TYPED_FORMATS, request["keep"]) if repeats_input else None
        blocks = _blocks(learnt, match, request, inputs, decider, explainer)
        if explainer and request["contributions"] and for_reading and rows is not data:
            _write_case(*next(blocks), explainer, output, screen)
        else:
            adding = explainer if request["contributions"] else None
            write_rows(_with_contributions(blocks, adding), output, form, request["raw"], screen)


def write_rows(blocks: Blocks, path: Path, form: str, raw: bool = False, screen: Any = None) -> None:
    with destination(path, raw) as (file, shown):
        if form == "xlsx":
            from dtcli.io.write.excel import write_workbook

            write_workbook(file, blocks, "predictions")
            return
        if form == "table":
            from dtcli.render.terminal.rows import TableWriter

            writer: Writer = TableWriter(file, screen or Screen(FILE_WIDTH))
        else:
            writer = writer_for(form, file, shown, raw, "predictions")
        with closing(writer):
            for columns in blocks:
                writer.write(columns)


def _explainer(model: Model, request: Request) -> "ShapleyExplainer | None":
    if not (request["contributions"] or (request["why"] and model.is_ensemble)):
        return None
    from dtcli.shapley.explainer import ShapleyExplainer

    return ShapleyExplainer(model, request["positive"])


def _write_case(
    table: Table, answers: list[OutColumn], explainer: "ShapleyExplainer", path: Path, screen: Any
) -> None:
    """The answer, and below it a line for each attribute."""
    from dtcli.render.terminal.contributions import case_columns
    from dtcli.render.terminal.rows import TableWriter

    screen = screen or Screen(FILE_WIDTH)
    with destination(path) as (file, _):
        TableWriter(file, screen).write(answers)
        file.write(b"\n")
        TableWriter(file, screen).write(case_columns(explainer, table))


def _with_contributions(blocks: Answered, explainer: "ShapleyExplainer | None") -> Blocks:
    for table, columns in blocks:
        yield _beside(columns, explainer.columns(table) if explainer else [])


def _beside(columns: list[OutColumn], added: Sequence[TextColumn | NumberColumn]) -> list[OutColumn]:
    taken = [column.name for column in columns]
    return [*columns, *(replace(column, name=unused_name(column.name, taken)) for column in added)]


def _blocks(
    model: Model,
    match: Match,
    request: Request,
    inputs: InputColumns | None,
    decider: Decider,
    explainer: "ShapleyExplainer | None",
) -> Answered:
    most_rows = MOST_PROBABILITIES // max(len(model.schema.classes), 1)
    if explainer:
        most_rows = min(most_rows, explainer.block_rows)
    if request["why"]:
        from dtcli.render.terminal.reasons import reasons_of

        reasons, most_rows = reasons_of(model, explainer), min(most_rows, MOST_REASONS)
    parts: Iterable[tuple[Sequence[Block], Table]] = match.tables(most_rows, one_block=inputs is not None)
    if decider.top is not None:  # no row can be answered before all are ranked
        parts = [(batch if inputs else (), table) for batch, table in parts]
        decider.rank(table for _, table in parts)
    for batch, table in parts:
        kept = inputs.columns(batch[0]) if inputs else []
        answers = _answers(model, table, decider, request["proba"])
        if request["leaf"]:
            answers.append(WholeNumbers("leaf", model.trees[0].leaf_numbers(table).astype(float)))
        if request["why"]:
            answers.append(reasons(table))
        yield table, _beside(kept, answers)


def _answers(model: Model, table: Table, decider: Decider, proba: bool) -> list[TextColumn | NumberColumn]:
    classes = model.schema.classes
    if model.schema.regression:
        return [NumberColumn("prediction", model.predict(table))]
    if not proba:
        return [TextColumn("prediction", classes, decider.answers(table))]
    probabilities = model.probabilities(table)
    shares = [NumberColumn(f"p_{label}", probabilities[:, at]) for at, label in enumerate(classes)]
    return [TextColumn("prediction", classes, decider.among(probabilities)), *shares]
