"""A server of the test's own, in this process, and its page."""

import threading
from contextlib import ExitStack

import pytest
from support.explorer import Explorer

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


@pytest.fixture
def explore(browser, serve, dtree):
    """Opens the page. It must ask nothing of any other address, and cause no error."""
    context, addresses, requests, errors = (
        browser.new_context(viewport={"width": 1400, "height": 900}),
        [],
        [],
        [],
    )
    context.set_default_timeout(20_000)
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda message: "409" in message.text or errors.append(message.text))

    def start(data=None, **options):
        """With no data, another tab of the last page."""
        if data:
            addresses.append(serve(data, **options))
        user = Explorer(context.new_page())
        user.page.goto(addresses[-1])
        user.settle()
        return user

    yield start
    context.close()
    assert [url for url in requests if not url.startswith(tuple(addresses))] == []
    assert errors == []
