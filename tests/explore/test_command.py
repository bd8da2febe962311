"""`dtree explore`: how it starts, and how it ends."""

import queue
import re
import signal
import subprocess
import sys
import webbrowser
from contextlib import closing

import pytest
from support.client import Client

from dtcli.explore.server import Server, listen

PROGRAM = """
import signal, time
import dtcli
from dtcli.cli.main import run
from dtcli.runtime import threads

def work(_):
    while True:
        threads.checkpoint()
        time.sleep(0.01)

def finish(self, node):
    print("working", flush=True)
    threads.each(work, range(2))

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
dtcli.Workbench.finish = finish
run()
"""


@pytest.fixture
def process(datasets, tmp_path, posix):
    """Reads a pipe. Its `finish` never ends."""
    command = [sys.executable, "-c", PROGRAM, "explore", "-", "--no-browser"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        process.stdin.write((datasets / "weather.arff").read_text())
        process.stdin.close()
        yield process
        process.kill()


def assert_ends_cleanly(process):
    process.send_signal(signal.SIGINT)

    assert process.wait(30) == 0
    assert process.stdout.read() == ""
    assert process.stderr.read().count("\n") == 1  # how to use the address


def test_it_serves_a_pipes_rows_until_ctrl_c(process, tmp_path):
    client = Client(process.stdout.readline().strip())

    assert client.state()["size"]["leaves"] == 5
    assert_ends_cleanly(process)
    assert not list(tmp_path.iterdir())


def test_ctrl_c_ends_it_in_the_middle_of_a_request(process):
    client = Client(process.stdout.readline().strip())

    with closing(client.start("POST", "api/edit/finish", b'{"revision": 0, "node": 0}')):
        assert process.stdout.readline() == "working\n"
        assert client.get("").status == 200  # the page still loads
        assert_ends_cleanly(process)


def test_the_browser_is_led_to_the_printed_address_once_and_without_the_key(dtree, datasets, monkeypatch):
    opened, visits = queue.SimpleQueue(), []

    def visit_twice(server):
        address = opened.get(timeout=30)
        visits.extend([address, Client(address).get(""), Client(address).get("")])

    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr(Server, "run", lambda server: None)
    with listen() as listener:
        port = listener.getsockname()[1]

    dtree("explore", datasets / "weather.arff", "--no-browser")
    monkeypatch.setattr(Server, "run", visit_twice)
    printed = dtree("explore", datasets / "weather.arff", "--port", port).stdout

    assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/[0-9a-f]{{32}}/\n", printed)
    address, first, second = visits
    assert printed.split("/")[3] not in address
    assert (first.status, first.headers["Location"], second.status) == (303, printed.strip(), 403)
    assert opened.empty()


def test_a_port_in_use_is_refused_before_the_data_is_read(dtree):
    with listen() as taken:
        result = dtree("explore", "absent.csv", "--port", taken.getsockname()[1], code=1)

    assert "Leave out --port" in result.stderr


def test_bad_input_prints_no_address(dtree, datasets):
    assert dtree("explore", "absent.csv", code=1).stdout == ""
    assert dtree("explore", datasets / "weather.arff", "--forest", 5, code=2).stdout == ""


def test_flask_is_loaded_only_to_serve():
    program = "import sys, dtcli, dtcli.cli.commands.explore; dtcli.Workbench; print('flask' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
