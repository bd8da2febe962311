"""One student's exercise, with the key that `train`, `explain` and `prune` work out for it."""

from collections.abc import Iterable
from typing import Any

from dtcli import shell
from dtcli.api.arguments import VALIDATION, learning_options
from dtcli.api.calls.explain import explain
from dtcli.api.calls.prune import prune
from dtcli.api.calls.train import train
from dtcli.api.model import TrainedModel
from dtcli.api.request import Request
from dtcli.api.results import Display, flags_for
from dtcli.model.tree_model import TreeModel
from dtcli.render.reports.document import PAPER, Block, Heading, document_lines
from dtcli.render.reports.exercises.key import answer_blocks, calculation_blocks, marking_blocks, written_tree
from dtcli.render.reports.exercises.questions import question_blocks, texts_of
from dtcli.runtime.feedback import notes_to
from dtcli.teach.exercises.drawing import Cells, Problem
from dtcli.teach.exercises.roster import RECORD, Assignment
from dtcli.teach.exercises.settings import KINDS
from dtcli.teach.marking.marker import Marker

SUFFIXES = {"markdown": "md", "latex": "tex", "html": "html"}


class Exercise:
    """`data` and `validation` hold columns by name, and `options` are the keywords of the procedure.

    `questions`, `key` and `answer` are texts. `files` has every text, by its path in the output folder.
    """

    def __init__(self, assignment: Assignment, folder: str, form: str) -> None:
        problem = assignment.problem()
        self.seed, self.kind, self.options = problem.seed, problem.kind, dict(KINDS[problem.kind])
        self.data = _columns(problem.header, problem.rows)
        self.validation = _columns(problem.header, problem.validation) if problem.validation else None
        self._handed, self._kept = f"students/{folder}", f"keys/{folder}"
        with notes_to(lambda _: None):  # they advise on options that an exercise doesn't take
            answer, key = self._solve(problem, Display(form))
        self.answer = _text(answer)
        self.questions = _text(document_lines(question_blocks(problem), form, PAPER))
        self.key = _text(document_lines(key, form, PAPER))
        self.files = {
            f"{self._handed}/data.csv": _csv(problem.header, problem.rows),
            f"{self._handed}/questions.{SUFFIXES[form]}": self.questions,
            f"{self._kept}/key.{SUFFIXES[form]}": self.key,
            f"{self._kept}/key.txt": self.answer,
            f"{self._kept}/{RECORD}": assignment.text(),
        }
        if problem.validation:
            self.files[f"{self._handed}/validation.csv"] = _csv(problem.header, problem.validation)

    def __repr__(self) -> str:
        return f"<Exercise on {self.kind} for {self.seed!r}>"

    def _solve(self, problem: Problem, display: Display) -> tuple[list[str], list[Block]]:
        """The written tree, and the key."""
        growing = {name: it for name, it in self.options.items() if name != "prune"}
        final = grown = train(self.data, **growing)
        explanation = explain(self.data, below=True, one_criterion=True, **growing)
        root = explanation.to_json()
        calculation, figures = list(calculation_blocks(root, explanation.document(display))), None
        if self.validation:
            pruning = prune(grown, self.validation, method=self.options["prune"], trace=True)
            pruning.data = "validation.csv"
            final, figures = pruning.model, pruning.to_json()
            calculation += [Heading("Pruning", 1), *pruning.document(display)]
        answer = written_tree(_tree(final))
        commands = self._check(f"{self._handed}/answer.txt"), self._check(f"{self._kept}/key.txt")
        return answer, [
            *answer_blocks(problem, root, _tree(grown), figures),
            *marking_blocks(problem, answer, commands),
            *calculation,
        ]

    def _check(self, answer: str) -> str:
        words = ["dtree", "check", f"{self._handed}/data.csv", answer]
        words += flags_for((learning_options()[name], it) for name, it in self.options.items())
        if self.validation:
            words += ["--validation", f"{self._handed}/validation.csv"]
        return shell.join(words)


def marker_of(problem: Problem) -> Marker:
    validation = _columns(problem.header, problem.validation) if problem.validation else None
    options = KINDS[problem.kind] | {"validation": validation}
    request = Request(_columns(problem.header, problem.rows), options, [VALIDATION])
    with notes_to(lambda _: None):
        table, held_out = request.tables()
        return Marker(table, request.learner, held_out)


def _tree(model: TrainedModel) -> TreeModel:
    assert isinstance(model.learnt, TreeModel)
    return model.learnt


def _columns(header: list[str], rows: Cells) -> dict[str, list[Any]]:
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def _csv(header: list[str], rows: Cells) -> str:
    """The themes' words need no quotes."""
    return _text(map(",".join, [header, *map(texts_of, rows)]))


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
