"""Marking written trees."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.api.arguments import DETAILS, JOBS, TABLE_FORMATS, VALIDATION
from dtcli.api.files import Data, FilePath, Target, check_output, name_of, paths_among, refuse_shared_input
from dtcli.api.results import Display, Result, Scheme
from dtcli.api.wording import in_keywords
from dtcli.errors import SettingsError
from dtcli.render.terminal.screen import Screen
from dtcli.runtime.feedback import note
from dtcli.runtime.files import atomic_write

if TYPE_CHECKING:
    from dtcli.api.request import Request
    from dtcli.render.reports.document import Block
    from dtcli.teach.marking.marker import MarkedAnswer

CHECK = [JOBS, VALIDATION]
CHECK_DETAILS = DETAILS._replace(help="After the sheet, explain every answer's mistakes.")
CHECK_FORMATS = [*TABLE_FORMATS, "xlsx"]
Answers = FilePath | Iterable[FilePath] | Mapping[str, str]


class MarkingResult(Result):
    formats = CHECK_FORMATS

    def __init__(
        self, marked: list["MarkedAnswer"], files: list[Path], request: "Request", scheme: Scheme
    ) -> None:
        self._marked, self._files = marked, files
        self.data, self.options, self.scheme = request.name, request.changes, scheme

    @property
    def answers(self) -> list[dict[str, Any]]:
        """For each: its `file`, whether it is `correct`, its `mark` from 0 to 1, and its `mistakes`."""
        from dtcli.render.reports.marking.marks import answer_json

        return [answer_json(it) for it in self._marked]

    @property
    def correct(self) -> bool:
        """Whether every answer is right."""
        return all(it.correct for it in self._marked)

    def to_json(self) -> dict[str, Any]:
        return {"answers": self.answers, "scheme": self.scheme and self.scheme.to_json()}

    def document(self, display: Display) -> "Iterable[Block]":
        from dtcli.render.reports.marking.marks import marks_report

        return marks_report(self._marked, display.details)

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form == "xlsx":
            raise SettingsError("A workbook is not text. Name a .xlsx file for it with -o.")
        if display.form != "csv":
            return super().lines(display, screen)
        from dtcli.render.reports.document import document_lines
        from dtcli.render.reports.marking.marks import sheet

        return document_lines([sheet(self._marked)], "csv", screen)  # one table, to import

    def write(self, path: Path, display: Display) -> None:
        check_output(path, *self._files)
        if display.form != "xlsx":
            return super().write(path, display)
        from dtcli.io.write.excel import write_workbook
        from dtcli.render.reports.marking.marks import sheet_columns

        with atomic_write(path) as file:
            write_workbook(file, [sheet_columns(self._marked)], "marks")


@in_keywords
def check(data: Data, answers: Answers, target: Target = None, **options: Any) -> MarkingResult:
    """What `dtree check` prints. `answers` are files or folders, or else a dict of names and their texts.

    `data` may be the folder that `exercise` wrote. Each answer is then marked on its student's own exercise.
    """
    from dtcli.api.request import Request
    from dtcli.teach.marking.answers import answer_files, marked
    from dtcli.teach.marking.marker import Marker

    request, files = Request(data, options, CHECK, target), list[Path]()
    folder = Path(data) if paths_among(data) and os.path.isdir(data) else None
    sources: Mapping[str, str | Path]
    if isinstance(answers, Mapping):
        sources = {str(name): str(text) for name, text in answers.items()}
    else:
        paths = [*map(Path, [answers] if isinstance(answers, str | os.PathLike) else answers)]
        refuse_shared_input(data, request["validation"], *paths)
        keys = folder.glob("keys/*/*") if folder else ()  # or everybody's key would get full marks
        files = answer_files(paths, paths_among(data, request["validation"], *keys))
        sources = {name_of(it): it for it in files}
    if not sources:
        raise SettingsError("There is no answer to mark. Give a file or a folder.")
    if folder:
        results = [*_marked_exercises(folder, sources, request)]
        return MarkingResult(results, files, request, request.scheme_with({}, None))
    with request.resources():
        learner = request.learner  # as it was typed, for a refusal to name
        table, held_out = request.tables()
        marker = Marker(table, learner, held_out)
        results = [*marked(marker, sources)]
    if not request.changes and any(it.mistakes for it in results):
        note("Marked as J48 learns, with pruning. For the textbooks' ID3, give --algorithm id3.")
    return MarkingResult(results, files, request, request.scheme())


def _marked_exercises(
    folder: Path, sources: Mapping[str, str | Path], request: "Request"
) -> "Iterator[MarkedAnswer]":
    from dtcli.api.exercises import marker_of
    from dtcli.io.options import ReadOptions
    from dtcli.teach.exercises.roster import answers_by_student, read_roster
    from dtcli.teach.marking.answers import marked
    from dtcli.teach.marking.marker import MarkedAnswer

    roster = read_roster(folder)
    if request.changes or request["validation"] is not None or request.reading != ReadOptions():
        raise SettingsError("Each exercise has its own data and procedure. Give no options for either.")
    for student, names in answers_by_student(roster, sources).items():
        with request.resources():
            marker = marker_of(roster[student].problem())
            answers = [*marked(marker, {name: sources[name] for name in names})]
        nothing = MarkedAnswer(student, marker.procedure, f"{student} has no answer here.", absent=True)
        yield from answers or [nothing]
