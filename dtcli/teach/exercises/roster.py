"""Which exercise each student was given, and whose each answer is."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from dtcli.errors import DtreeError
from dtcli.messages import quoted
from dtcli.runtime.feedback import note
from dtcli.teach.exercises.drawing import Problem, draw_problem
from dtcli.teach.exercises.settings import ExerciseSettings

RECORD = "exercise.json"
LEAST_DIGITS = 5  # a shorter number in a name may be a week, a year or a course
_REMEDY = "Rename it ID.txt, in a folder that is named after no other student."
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


class _Claim(NamedTuple):
    """Whose answer a file seems to be."""

    students: list[str]
    mention: Path | None = None  # the file or folder, if the ID is only a part of its name


def answers_by_student(roster: Mapping[str, Assignment], names: Iterable[str]) -> dict[str, list[str]]:
    """An answer is named after its student, as in ann.txt or week3_ann.txt, or is in a folder that is."""
    students = {_key(name): student for student, it in roster.items() for name in (student, it.seed)}
    phrases = [(_phrase(name), student) for name, student in students.items() if _stands_out(name)]
    handed_in = [it for it in names if Path(it).name not in _HANDED_OUT and Path(it).stem not in _HANDED_OUT]
    claims = {name: _claim(name, students, phrases) for name in handed_in}
    mentions: dict[str, set[Path | None]] = {student: set() for student in roster}
    for claim in claims.values():
        if len(claim.students) == 1:
            mentions[claim.students[0]].add(claim.mention)

    answers: dict[str, list[str]] = {student: [] for student in roster}
    for name, (owners, mention) in claims.items():
        if len(owners) != 1:
            named = "several students' IDs" if owners else "no student's ID that is clear"
            note(f"{name} is not marked: its name and its folder's hold {named}. {_REMEDY}")
        elif mention and len(mentions[owners[0]]) > 1:  # Li Wei.txt and Li Na.txt are not both li's
            note(f"{name} is not marked: another answer also has the ID {quoted(owners[0])}. {_REMEDY}")
        else:
            answers[owners[0]].append(name)
    return answers


def _claim(name: str, students: Mapping[str, str], phrases: list[tuple[str, str]]) -> _Claim:
    path = Path(name)
    own, folder = students.get(_key(name)) or students.get(_key(path.stem)), path.parent.name
    if named := {it for it in (own, students.get(_key(folder))) if it}:
        return _Claim([*named])
    place = path.with_name(path.stem) if _mentioned(phrases, _phrase(path.stem)) else path.parent
    return _Claim(_mentioned(phrases, f"{_phrase(folder)}/{_phrase(path.stem)}"), place)


def _stands_out(name: str) -> bool:
    """Whether an ID counts within a longer name. The 2 of lab 2.txt doesn't, nor the a of part a.txt."""
    signs = _phrase(name).replace(" ", "")
    return len(signs) >= (LEAST_DIGITS if signs.isdigit() else 2)


def _mentioned(phrases: Iterable[tuple[str, str]], text: str) -> list[str]:
    """The students whose IDs are in the text. Within ann-resit, ann doesn't count."""
    found = [(phrase, student) for phrase, student in phrases if phrase in text]
    parts = {part for part, _ in found for whole, _ in found if part != whole and part in whole}
    return [*{student for phrase, student in found if phrase not in parts}]


def _phrase(name: str) -> str:
    """Its words, each between spaces. A change of script also ends a word, as in 2401张伟."""
    return f" {' '.join(re.findall(_WORD, _key(name)))} "


def _key(name: str) -> str:
    return normalize("NFKC", name).strip().casefold()
