"""What the server answers, and what it refuses."""

import mimetypes
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.client import Client

import dtcli
from dtcli.explore.app import DRAWING, STATIC
from dtcli.explore.guards import MOST_REQUEST_BYTES
from dtcli.explore.server import listen

SPLIT = {"revision": 0, "node": 0, "attribute": "outlook"}
READS = ["", "static/main.js", "static/drawing/drawing.js", "api/state", "api/save/model"]


@pytest.fixture
def client(serve, datasets):
    return Client(serve(datasets / "weather.arff", bare=True))


@pytest.fixture
def refused(client, capfd):
    """Checks an answer: a short message, nothing on the terminal, and the tree as it was."""
    before = client.state()

    def check(answer, *statuses):
        assert answer.status in statuses, answer.body
        assert list(answer.json) == ["error"] and len(answer.json["error"]) < 200
        assert client.address.path.strip("/") not in answer.json["error"]
        assert client.state() == before

    yield check
    assert capfd.readouterr() == ("", "")


def test_it_listens_on_the_loopback_address_alone():
    with listen() as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_every_route_needs_this_runs_key(client, refused, serve, datasets):
    key = client.address.path
    another = Client(serve(datasets / "weather.arff")).address.path

    for wrong in "/", another, key[:-2] + "/", key[:-1] + "0/", "/%E7%93%9C/", "/%FF/":
        for path in READS:
            refused(client.get(wrong + path), 403)
        refused(client.post(wrong + "api/edit/split", SPLIT), 403)
    assert {client.get(path).status for path in READS} == {200}


def test_another_host_or_origin_is_refused_even_with_the_key(client, refused):
    port = client.address.port

    for host in f"site.invalid:{port}", f"127.0.0.1.invalid:{port}", "127.0.0.1", "":
        refused(client.get("api/state", Host=host), 403)
    for origin in "http://site.invalid", "null", "http://127.0.0.1", f"https://127.0.0.1:{port}":
        refused(client.post("api/edit/split", SPLIT, Origin=origin), 403)
        refused(client.get("api/state", Origin=origin), 403)
    assert client.post("api/edit/split", SPLIT, Origin=f"http://127.0.0.1:{port}").status == 200


def test_no_answer_may_be_kept_framed_or_passed_on(client):
    for path in *READS, "/", "nothing":
        headers = client.get(path).headers

        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert "Set-Cookie" not in headers and "Access-Control-Allow-Origin" not in headers


def test_only_the_pages_own_files_are_served(client, refused, tmp_path):
    outside = tmp_path / "private.js"
    outside.write_text("private")
    climb = "../" * len(STATIC.parts) + outside.relative_to(outside.anchor).as_posix()

    for name in "../app.py", "drawing/../__init__.py", climb, climb.replace("/", "%2F"), "a%00.js", "none.js":
        refused(client.get(f"static/{name}"), 404)


def test_media_types_dont_depend_on_the_systems_table(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    expected = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}

    for route, folder in ("static", STATIC), ("static/drawing", DRAWING):
        for file in folder.rglob("*.*"):
            answer = client.get(f"{route}/{file.relative_to(folder).as_posix()}")
            assert (answer.headers.get_content_type(), answer.body) == (
                expected[file.suffix],
                file.read_bytes(),
            )


def test_only_the_listed_calls_can_be_made(client, refused, tmp_path):
    for path in "api/edit/save", "api/ask/save", "api/ask/cut", "api/edit/__init__":
        refused(client.post(path, {"revision": 0, "path": str(tmp_path / "model.json")}), 404)
    refused(client.get("api/save/data"), 404)
    refused(client.get("api/edit/undo"), 405)
    assert not list(tmp_path.iterdir())


def test_a_malformed_request_is_refused(client, refused):
    for body in b"", b"{", b"\xff", b"[]", b"{}", b'{"revision": "0"}', b"[" * 5000, b'{"revision": 0}':
        refused(client.send("POST", "api/edit/cut", body), 400)
    refused(client.post("api/edit/split", SPLIT | {"colour": 1}), 400)
    refused(client.post("api/edit/split", SPLIT, Content_Type="text/plain"), 415)
    refused(client.send("POST", "api/edit/split", Content_Length=MOST_REQUEST_BYTES + 1), 413)


def test_an_argument_of_the_wrong_kind_is_refused(client, refused):
    calls = {
        "edit/split": {"node": 0, "attribute": "humidity", "threshold": 80},
        "ask/attribute": {"node": 0, "attribute": "outlook", "groups": [["sunny"], ["rainy"]]},
        "ask/rows": {"node": 0, "start": 0},
        "ask/case": {"cells": {}},
    }

    for path, arguments in calls.items():
        for name in arguments:
            for wrong in "nonsense", [[1]], {"outlook": []}, True:
                refused(client.post(f"api/{path}", {"revision": 0, **arguments, name: wrong}), 400)
    for node in -1, 1, 0.5, None, 2**63:
        refused(client.post("api/edit/split", SPLIT | {"node": node}), 400)


def test_a_fault_gives_a_message_and_the_server_goes_on(client, refused, monkeypatch):
    monkeypatch.setattr(dtcli.Workbench, "undo", lambda self: 1 / 0)

    refused(client.post("api/edit/undo", {"revision": 0}), 500)


def test_of_many_edits_to_one_revision_only_the_first_is_made(client):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: client.post("api/edit/grow", {"revision": 0, "node": 0}), range(6)))

    assert sorted(answer.status for answer in answers) == [200, *[409] * 5]
    assert (client.state()["revision"], client.state()["size"]["leaves"]) == (1, 3)


def test_a_stale_tab_gets_nothing_of_the_new_tree(client):
    assert client.post("api/edit/split", SPLIT).json == client.state()

    assert client.post("api/ask/node", {"revision": 0, "node": 0}).status == 409
    assert client.get("api/save/model?revision=0").status == 409
    assert client.get("api/save/model?revision=1").status == 200


def test_saving_is_a_download_and_writes_no_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    for kind in dtcli.Workbench.DOWNLOADS:
        answer = client.get(f"api/save/{kind}")
        assert answer.status == 200 and answer.body
        assert answer.headers.get_content_disposition() == "attachment"
    assert not list(tmp_path.iterdir())
