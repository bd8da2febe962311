"""Listening on this computer alone, from start to Ctrl-C."""

import socket
import threading
from typing import TYPE_CHECKING, Any, Self

from werkzeug.serving import WSGIRequestHandler, make_server

from dtcli.errors import DtreeError
from dtcli.explore.app import make_app
from dtcli.explore.guards import HOST, Guard
from dtcli.explore.turns import WAKE_SECONDS, Turns

if TYPE_CHECKING:
    from dtcli import Workbench


class QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True  # or an answer's last bytes may wait 40 ms

    def log(self, type: str, message: str, *args: Any) -> None:
        """A log of requests would fill the terminal, and hold the key."""


class Server:
    """Takes requests inside its `with` block, and does their work during `run`."""

    def __init__(self, workbench: "Workbench", listener: socket.socket) -> None:
        port = listener.getsockname()[1]
        guard, self._turns = Guard(port), Turns()
        app = make_app(workbench, guard, self._turns)
        self._http = make_server(
            HOST, port, app, threaded=True, request_handler=QuietHandler, fd=listener.fileno()
        )
        self.address, self.single_use_address = guard.address, guard.single_use_address

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=[WAKE_SECONDS], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        self._turns.run()

    def stop(self) -> None:
        self._turns.stop()


def listen(port: int = 0) -> socket.socket:
    """Port 0 is any that is free. werkzeug would look up the computer's name, and exit on a port in use."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise DtreeError(
            f"Port {port} is in use, or not allowed. Leave out --port for a free one."
        ) from error
