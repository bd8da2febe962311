"""Real pipes and files, with no shell, so that they run on Windows too."""

import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from dtcli.io.text.pipes import has_input, is_pipe

TOWNS = ("town,y\n" + "München,好\nUlm,坏\n" * 3).encode()
INTERRUPTED_DTREE = """
import signal, time
from dtcli.cli.main import run
from dtcli.learn.tree.learner import GreedyTree
from dtcli.runtime import threads

def fit(*_):
    signal.raise_signal(signal.SIGINT)
    while True:
        threads.checkpoint()
        time.sleep(0.01)

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
GreedyTree.fit = fit
run()
"""


@pytest.fixture
def piped(tmp_path, monkeypatch):
    """Runs dtree where the system's own encoding is not UTF-8."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONIOENCODING")
    for name, value in ("LC_ALL", "C"), ("PYTHONCOERCECLOCALE", "0"), ("PYTHONUTF8", "0"):
        monkeypatch.setenv(name, value)

    def run(*args, input=b"", code=0, program=("dtree",), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([*program, *args], input=input, timeout=120, **options)
        assert done.returncode == code, done.stderr
        return done

    return run


def test_redirected_output_is_utf_8_with_line_feeds(piped, dtree):
    assert piped("train", "-", input=TOWNS).stdout == dtree("train", "-", input=TOWNS).stdout.encode()


def test_errors_are_utf_8_too(piped):
    assert (
        "'好瓜'"
        in piped("train", "-", "--class", "z", input="x,好瓜\n1,a\n".encode(), code=1).stderr.decode()
    )


def test_a_printed_query_matches_labels_with_accents(piped):
    query = piped("train", "-", "--format", "sql", input=TOWNS).stdout.decode()

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE data AS SELECT 'München' AS town UNION ALL SELECT 'Ulm'")
        assert [row[0] for row in database.execute(query)] == ["好", "坏"]


def test_a_pipe_is_read_again_when_a_late_row_calls_for_it(piped):
    done = piped("describe", "-", "--format", "json", input=b"x,y\r\n" + b"12,a\r\n" * 300_000 + b"07,b\r\n")

    assert json.loads(done.stdout)["attributes"][0]["values"] == ["12", "07"]


def test_a_pipe_that_claims_to_seek_is_not_believed():
    class AsOnWindows(io.FileIO):
        def seekable(self):
            return True

    reader, writer = os.pipe()
    with AsOnWindows(reader) as pipe, open(writer, "wb", buffering=0) as source, open(__file__, "rb") as file:
        assert (is_pipe(pipe), is_pipe(file), has_input(pipe, 0.001)) == (True, False, False)
        source.write(b"x")
        assert has_input(pipe, 0)


def test_a_workbook_goes_through_pipes_whole(piped):
    book = piped("convert", "-", "-", "--format", "xlsx", input=TOWNS).stdout

    assert openpyxl.load_workbook(io.BytesIO(book)).active["A2"].value == "München"
    assert piped("convert", "-", "-", input=book).stdout == TOWNS


@pytest.mark.parametrize("options", ["", "--format json", "-o -"])
def test_a_closed_pipe_is_a_silent_success(piped, options):
    reader, writer = os.pipe()
    os.close(reader)

    done = piped("train", "-", *options.split(), input=TOWNS, stdout=writer)

    os.close(writer)
    assert done.stderr == b""


def test_paths_may_have_spaces_and_chinese(piped):
    Path("实验 一").mkdir()
    data, model = Path("实验 一/西瓜 [1].csv"), Path("实验 一/模型 1.json")
    data.write_bytes(TOWNS)

    piped("train", data, "-o", model)

    assert piped("predict", model, data).stdout.decode().split()[:3] == ["prediction", "好", "坏"]


def test_a_value_is_not_taken_for_a_pattern_of_file_names(piped):
    Path("a").touch()

    assert piped("convert", "-", "-", "--na", "?", input=b"x,y\n?,a\n1,b\n").stdout == b"x,y\n,a\n1,b\n"


@pytest.mark.skipif(sys.platform != "win32", reason="Elsewhere a terminal is sent the real signal.")
def test_ctrl_c_reaches_a_thread_that_waits_for_its_workers(piped):
    options = {"input": TOWNS, "program": [sys.executable, "-c", INTERRUPTED_DTREE], "code": 130}

    assert piped("eval", "-", "-x", "2", "--jobs", "2", **options).stderr == b"Interrupted.\n"
