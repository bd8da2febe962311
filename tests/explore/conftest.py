"""A server of the test's own, in this process."""

import threading
from contextlib import ExitStack

import pytest

import dtcli
from dtcli.api.wording import by_command
from dtcli.explore.server import Server, listen
from dtcli.runtime.threads import setting


@pytest.fixture
def serve():
    """Serves a workbench as the command does, and gives its address."""

    def answer(server):
        with setting(by_command, True):
            server.run()

    def start(data, **options):
        with setting(by_command, True):
            workbench = dtcli.Workbench(data, **options)
        server = stack.enter_context(Server(workbench, stack.enter_context(listen())))
        threading.Thread(target=answer, args=[server], daemon=True).start()
        stack.callback(server.stop)
        return server.address

    with ExitStack() as stack:
        yield start
