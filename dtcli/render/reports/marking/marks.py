"""Marked answers: a sheet with a row for each, and each one's mistakes with their figures."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.io.write.columns import NumberColumn, TextColumn
from dtcli.render.reports.document import Block, Figures, Heading, Prose
from dtcli.render.reports.marking.mistakes import (
    OBSTACLES,
    mistake_words,
    place_words,
    score_name,
    split_words,
)
from dtcli.render.text import counted, decimal, printable
from dtcli.teach.marking.figures import ScoredTest, scored_tests
from dtcli.teach.marking.marker import MarkedAnswer, WrongNode
from dtcli.teach.marking.positions import Procedure

SHEET = ["file", "result", "mark", "right", "out of", "line", "first wrong node", "mistake", "explanation"]
SHEET_WORDS = 0, 1, 6, 7, 8  # the columns that hold text
FAULTS = {
    "wrong_attribute": "wrong attribute",
    "wrong_split": "wrong split",
    "wrong_root": "not the given root",
    "undecided": "rows in neither branch",
    "stopped_early": "stopped early",
    "needless_test": "should be a leaf",
    "not_pruned": "not pruned",
    "not_raised": "subtree not raised",
    "wrong_class": "wrong class",
    "wrong_value": "wrong value",
    "no_class": "no answer at a leaf",
    "missing_branch": "branch left out",
    "unfinished": "unfinished",
}
UNCERTAIN = "There are too many ties to prune every tree that they allow, so look at this answer yourself."


def marks_report(answers: Sequence[MarkedAnswer], details: bool) -> Iterator[Block]:
    """A lone answer needs no sheet, and always has its details."""
    if len(answers) > 1:
        yield _short_sheet(answers)
        yield Prose(_summary(answers))
    for answer in answers:
        if details or len(answers) == 1:
            yield from _feedback(answer)
        elif answer.problem:
            yield Prose(answer.problem)


def sheet_rows(answers: Sequence[MarkedAnswer]) -> Iterator[list[Any]]:
    """Under the headers of SHEET. A cell is text, a number or None."""
    for answer in answers:
        row = [answer.file, _result(answer), round(answer.mark, 4), answer.right, answer.out_of]
        if not answer.mistakes:
            yield [*row, None, None, None, answer.problem]
            continue
        first, procedure = answer.mistakes[0], answer.procedure
        words = mistake_words(procedure, first) + ("" if answer.certain else f" {UNCERTAIN}")
        yield [*row, first.line, place_words(procedure.schema, first), FAULTS[first.fault], words]


def sheet(answers: Sequence[MarkedAnswer]) -> Figures:
    rows = [["" if it is None else str(it) for it in row] for row in sheet_rows(answers)]
    return Figures(SHEET, rows, words=SHEET_WORDS)


def sheet_columns(answers: Sequence[MarkedAnswer]) -> list[NumberColumn | TextColumn]:
    """For a workbook, where marks must be numbers."""
    rows = np.arange(len(answers), dtype=np.int32)
    return [
        TextColumn(SHEET[at], [it and printable(it) for it in cells], rows)
        if at in SHEET_WORDS
        else NumberColumn(SHEET[at], np.array(cells, float))
        for at, cells in enumerate(zip(*sheet_rows(answers), strict=True))
    ]


def answer_json(answer: MarkedAnswer) -> dict[str, Any]:
    procedure, schema = answer.procedure, answer.procedure.schema
    mistakes = [
        {
            "line": it.line,
            "at": place_words(schema, it),
            "kind": it.fault,
            "slip": next(iter(it.slips), None),
            "slips": [*it.slips],
            "expected": [split_words(schema, test) for test in it.expected],
            "message": mistake_words(procedure, it),
            "scores": [row._asdict() | {"test": split_words(schema, row.test)} for row in scored_tests(it)],
        }
        for it in answer.mistakes
    ]
    figures = {"mark": answer.mark, "right_nodes": answer.right, "nodes": answer.out_of}
    rest = {"certain": answer.certain, "problem": answer.problem, "mistakes": mistakes}
    return {"file": answer.file, "correct": answer.correct} | figures | rest


def _result(answer: MarkedAnswer) -> str:
    if answer.problem:
        return "absent" if answer.absent else "unreadable"
    if answer.correct:
        return "right"
    return "wrong" if answer.certain else "doubtful"


def _mark(answer: MarkedAnswer) -> str:
    """Only a right answer rounds to 100%."""
    return f"{min(answer.mark, 1 if answer.correct else 0.99):.0%}"


def _short_sheet(answers: Sequence[MarkedAnswer]) -> Figures:
    def first(schema: Schema, mistakes: Sequence[WrongNode]) -> str:
        return f"{place_words(schema, mistakes[0])}: {FAULTS[mistakes[0].fault]}" if mistakes else ""

    rows = [[it.file, _result(it), _mark(it), first(it.procedure.schema, it.mistakes)] for it in answers]
    return Figures(["file", "result", "mark", "first mistake"], rows, words=(1, 3), ends_in_prose=True)


def _summary(answers: Sequence[MarkedAnswer]) -> str:
    results = [*map(_result, answers)]
    kinds = [it for it in ("right", "wrong", "doubtful", "unreadable", "absent") if it in results]
    return f"{counted(len(answers), 'answer')}: {', '.join(f'{results.count(it):,} {it}' for it in kinds)}."


def _feedback(answer: MarkedAnswer) -> Iterator[Block]:
    procedure = answer.procedure
    yield Heading(f"{answer.file}: {_result(answer)}")
    if answer.problem:
        yield Prose(answer.problem)
        return
    yield Prose(f"Mark: {_mark(answer)}, for {answer.right:,} of {counted(answer.out_of, 'node')}.")
    for mistake in answer.mistakes:
        place = place_words(procedure.schema, mistake)
        yield Prose(f"Line {mistake.line}, at {place}. {mistake_words(procedure, mistake)}")
        if mistake is answer.mistakes[0] and (tests := scored_tests(mistake)):
            yield _scores(procedure, tests)
    if not answer.certain:
        yield Prose(UNCERTAIN)


def _scores(procedure: Procedure, tests: Sequence[ScoredTest]) -> Figures:
    columns = {"score": score_name(procedure)}
    if procedure.plans().strict.criterion.by_ratio or procedure.settings.attribute_costs:
        columns = {"gain": "gain"} | columns

    def remark(it: ScoredTest) -> str:
        notes = ["right" if it.right else OBSTACLES.get(it.obstacle or ""), "written" if it.written else None]
        return ", ".join(filter(None, notes))

    rows = [
        [
            split_words(procedure.schema, it.test),
            *(decimal(getattr(it, key), 4) for key in columns),
            remark(it),
        ]
        for it in tests
    ]
    return Figures(["test", *columns.values(), ""], rows, words=(len(columns) + 1,))
