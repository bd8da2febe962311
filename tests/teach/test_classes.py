"""Answers as students really hand them in, and one sheet for a class with an exercise each."""

import csv
from pathlib import Path

import pytest

import dtcli
from dtcli.teach.exercises.settings import KINDS

DATA = "年龄,纹理,好瓜\n<30,清晰,是\n<30,清晰,是\n≥30,模糊,否\n≥30,模糊,否\n"
TREE = "纹理=清晰：是\n纹理=模糊：否\n"


def sheet():
    rows = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    return {Path(row["file"]).name: row["result"] for row in rows}


@pytest.mark.parametrize(
    "text",
    [
        "姓名：张伟\n学号：17\n" + TREE,
        "Name: Ann Lee\nStudent ID: 17\n\nMy tree:\n" + TREE,
        "纹理为清晰，则是\n纹理为模糊，则否\n",
        "纹理: 清晰 -> 是\n纹理: 模糊 -> 否\n",
        "纹理 = 清晰 - 是\n纹理 = 模糊 - 否\n",
        "【纹理】\n  清晰：是\n  模糊：否\n",
        "Root: 纹理\n  清晰: 是\n  模糊: 否\n",
        "年龄<30：是\n年龄>=30：否\n",
    ],
)
def test_ways_that_students_type_a_tree(tmp_path, text):
    (tmp_path / "data.csv").write_text(DATA, "utf-8")
    assert dtcli.check(tmp_path / "data.csv", {"ann": text}, algorithm="id3").correct


def test_an_attribute_called_name_is_no_preamble():
    data = {"name": ["a", "a", "b", "b"], "y": ["p", "p", "q", "q"]}
    assert dtcli.check(data, {"ann": "name:\n  a: p\n  b: q\n"}, algorithm="id3").correct


def test_the_encoding_option_is_for_the_data_alone(dtree):
    Path("data.csv").write_text(DATA, "gbk")
    for name, encoding in ("ann.txt", "utf-8"), ("bo.txt", "utf-16"), ("cy.txt", "gbk"):
        Path(name).write_text(TREE, encoding)
    dtree("check", "data.csv", "*.txt", "--algorithm=id3", "--encoding=gbk", "-o", "marks.csv")

    assert sheet() == {"ann.txt": "right", "bo.txt": "right", "cy.txt": "unreadable"}
    assert "纹理 = 清晰" in dtree("train", "data.csv", "--from", "ann.txt", "--encoding", "gbk").stdout


def test_answers_outlines_and_ids_take_the_default_encoding(dtree, monkeypatch):
    for name, text in ("data.csv", DATA), ("ann.txt", TREE), ("ids.txt", "张伟\n"):
        Path(name).write_text(text, "gbk")
    assert "DTREE_ENCODING" in dtree("exercise", "--seed-file", "ids.txt", "-o", "lab", code=1).output

    monkeypatch.setenv("DTREE_ENCODING", "gbk")
    dtree("check", "data.csv", "ann.txt", "--algorithm=id3", "-o", "marks.csv")
    dtree("exercise", "--seed-file", "ids.txt", "-o", "lab")

    assert sheet() == {"ann.txt": "right"}
    assert dtcli.train("data.csv", outline="ann.txt").predict([{"纹理": "模糊"}])[0] == "否"
    assert Path("lab/keys/张伟").is_dir()


@pytest.mark.parametrize("kind", KINDS)
def test_one_sheet_for_a_class_with_an_exercise_each(dtree, kind):
    ann, bo, *_ = dtcli.exercise(["Ann Lee", "bo", "cy", "di"], "lab", kind=kind)
    Path("answers").mkdir()
    Path("answers/ann lee.txt").write_text(ann.answer, "utf-8")
    Path("answers/stray.txt").write_text(ann.answer, "utf-8")
    Path("lab/students/bo/answer.txt").write_text(bo.answer, "utf-8")
    Path("answers/cy.txt").write_text("...", "utf-8")
    output = dtree("check", "lab", "answers", "lab/students", "-o", "marks.csv").output
    assert sheet() == {"ann lee.txt": "right", "answer.txt": "right", "cy.txt": "wrong", "di": "absent"}
    assert output.count("is not marked") == 1


def test_an_answer_is_found_by_the_one_id_in_its_name(dtree):
    names = {
        "ann": "week3_Ann (1).txt",
        "ann-resit": "ann-resit final.txt",
        "24017": "24017张伟.txt",
        "Bo Li": "Bo Li_881_submission_file/answer.txt",
    }
    for exercise in dtcli.exercise([*names], "lab"):
        (path := Path("answers", names[exercise.seed])).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(exercise.answer, "utf-8")
    for stray in "joanna.txt", "240171.txt", "ann and 24017.txt":
        Path("answers", stray).write_text("yes", "utf-8")

    output = dtree("check", "lab", "answers", "-o", "marks.csv").output

    assert sheet() == {Path(it).name: "right" for it in names.values()}
    assert (output.count("no student's ID"), output.count("several students' IDs")) == (2, 1)


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        ("1,2,3", ["lab 2.txt", "week_3/answer.txt", "answer (1).txt"]),
        ("2027,2028", ["spring 2027/answer.txt"]),
        ("a,b", ["part a.txt"]),
        ("1,2", ["2/1.txt"]),
        ("li,bo", ["Li Wei.txt", "Li Na.txt"]),
    ],
)
def test_no_answer_goes_to_a_student_by_chance(dtree, ids, names):
    dtree("exercise", "--seed", ids, "-o", "lab")
    for name in names:
        (path := Path("answers", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("yes", "utf-8")

    output = dtree("check", "lab", "answers", "-o", "marks.csv").output

    assert sheet() == dict.fromkeys(ids.split(","), "absent")
    assert output.count("is not marked") == len(names)


def test_a_student_with_an_answer_gets_no_other_by_a_mention(dtree):
    (may,) = dtcli.exercise("may", "lab")
    Path("due in may").mkdir()
    Path("due in may/may.txt").write_text(may.answer, "utf-8")
    Path("due in may/joe.txt").write_text("yes", "utf-8")

    output = dtree("check", "lab", "due in may", "-o", "marks.csv").output

    assert sheet() == {"may.txt": "right"}
    assert "joe.txt is not marked" in output


def test_the_keys_are_not_taken_for_answers(dtree):
    ann, _ = dtcli.exercise(["ann", "bo"], "lab")
    Path("lab/students/ann/answer.txt").write_text(ann.answer, "utf-8")

    dtree("check", "lab", "lab", "-o", "marks.csv")

    assert sheet() == {"answer.txt": "right", "bo": "absent"}


def test_what_a_folder_of_exercises_refuses(dtree):
    dtcli.exercise("bo", "lab")
    key = "lab/keys/bo/key.txt"
    assert "own data" in dtree("check", "lab", key, "--algorithm", "id3", code=2).output
    assert "no keys" in dtree("check", "lab/students", key, code=1).output
    for damage in "[", "[]", '{"seed": "bo", "kind": "other", "leaves": 5}':
        Path("lab/keys/bo/exercise.json").write_text(damage, "utf-8")
        assert "damaged" in dtree("check", "lab", key, code=1).output


def test_a_bad_date_or_time_in_a_typed_case(dtree):
    rows = [f"2024-0{at}-01,0{at}:30,{'p' if at < 4 else 'q'}\n" for at in range(1, 7)]
    Path("data.csv").write_text("day,start,y\n" + "".join(rows), "utf-8")
    dtree("train", "data.csv", "-o", "model.json")
    assert "q" in dtree("predict", "model.json", "day=2024-06-02,start=06:45").stdout.split()
    assert "'day' needs a date" in dtree("predict", "model.json", "day=2024-13-45", code=1).output
    assert "'start' needs a time" in dtree("predict", "model.json", "start=soon", code=1).output
