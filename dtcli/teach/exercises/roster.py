"""Which exercise each student was given, and whose each answer is."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from dtcli.errors import DtreeError
from dtcli.runtime.feedback import note
from dtcli.teach.exercises.drawing import Problem, draw_problem
from dtcli.teach.exercises.settings import ExerciseSettings

RECORD = "exercise.json"
_HANDED_OUT = "data.csv", "validation.csv", "questions"
_WORD = r"[0-9a-zß-ɏ]+|[^\W_0-9a-zß-ɏ]+"  # in Latin letters and digits, or in any others


class Assignment(NamedTuple):
    """Enough to make the table again, so marking doesn't rely on a file that the student had."""

    seed: str
    settings: ExerciseSettings

    def problem(self) -> Problem:
        return draw_problem(self.seed, self.settings)

    def text(self) -> str:
        record = {"seed": self.seed, "kind": self.settings.kind, "leaves": self.settings.leaves}
        return json.dumps(record) + "\n"


def read_roster(folder: Path) -> dict[str, Assignment]:
    """By the name of each student's folder."""
    roster = {it.parent.name: _assignment(it) for it in sorted(folder.glob(f"keys/*/{RECORD}"))}
    if not roster:
        raise DtreeError(
            f"{folder} is a folder with no keys in it. Give a data file, or the folder that exercise wrote."
        )
    return roster


def _assignment(path: Path) -> Assignment:
    try:
        record = json.loads(path.read_bytes())
        settings = {name: it.checked(record[name]) for name, it in ExerciseSettings.options().items()}
        return Assignment(str(record["seed"]), ExerciseSettings(**settings))
    except (OSError, ValueError, KeyError, TypeError, DtreeError) as error:
        raise DtreeError(f"{path} is damaged. Delete it, and run the same exercise command again.") from error


def answers_by_student(roster: Mapping[str, Assignment], names: Iterable[str]) -> dict[str, list[str]]:
    """An answer is named after its student, as in ann.txt or week3_ann.txt, or is in a folder that is."""
    students = {_key(name): student for student, it in roster.items() for name in (student, it.seed)}
    phrases = [(_phrase(name), student) for name, student in students.items()]
    answers: dict[str, list[str]] = {student: [] for student in roster}
    for name in names:
        path = Path(name)
        if path.name in _HANDED_OUT or path.stem in _HANDED_OUT:
            continue
        owners = [students[it] for it in map(_key, (name, path.stem, path.parent.name)) if it in students]
        owners = owners[:1] or _mentioned(phrases, f"{_phrase(path.parent.name)}/{_phrase(path.stem)}")
        if len(owners) == 1:
            answers[owners[0]].append(name)
        else:
            named = "several students' IDs" if owners else "no student's ID"
            note(f"{name} is not marked: its name and its folder's hold {named}. Rename it ID.txt.")
    return answers


def _mentioned(phrases: Iterable[tuple[str, str]], text: str) -> list[str]:
    """The students whose IDs are in the text. Within ann-resit, ann doesn't count."""
    found = [(phrase, student) for phrase, student in phrases if phrase.strip() and phrase in text]
    parts = {part for part, _ in found for whole, _ in found if part != whole and part in whole}
    return [*{student for phrase, student in found if phrase not in parts}]


def _phrase(name: str) -> str:
    """Its words, each between spaces. A change of script also ends a word, as in 2401张伟."""
    return f" {' '.join(re.findall(_WORD, _key(name)))} "


def _key(name: str) -> str:
    return normalize("NFKC", name).strip().casefold()
