"""Requests to an explore server, sent exactly as they are given."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, address):
        self.address = urlsplit(address)

    def start(self, method, path, body=None, **headers):
        """A path that doesn't begin with / follows the key."""
        path = path if path.startswith("/") else self.address.path + path
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection = HTTPConnection(self.address.netloc, timeout=60)
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        return connection

    def send(self, method, path, body=None, **headers):
        with closing(self.start(method, path, body, **headers)) as connection:
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, body, **headers):
        return self.send("POST", path, json.dumps(body).encode(), **headers)

    def state(self):
        return self.get("api/state").json
