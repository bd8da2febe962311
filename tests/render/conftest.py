"""Opening pictures in a browser."""

import pytest


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file. It must ask for nothing else, and cause no error, not even a blocked request."""
    page, opened, requests, errors = browser.new_page(), [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def run(lines, suffix="html"):
        path = tmp_path / f"{len(opened)}.{suffix}"
        path.write_text("\n".join(lines), "utf-8")
        opened.append(path.as_uri())
        page.goto(opened[-1])
        return page

    yield run
    page.close()
    assert (requests, errors) == (opened, [])
