import os

import pytest
from support.browser import chromium, chromium_path, firefox, firefox_paths
from support.nine_gates import nine_gates

from tabia import report_eval


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {what} on PATH")


@pytest.fixture
def driver():
    if not all(firefox_paths()):
        lacking("firefox, or no geckodriver,")
    with firefox() as started:
        yield started


@pytest.fixture(scope="session")
def nine(tmp_path_factory):
    """The file:// address of a report in which two of nine gates fail."""
    folder = tmp_path_factory.mktemp("nine")
    return report_eval(nine_gates(folder), out=folder / "out").page.as_uri()


# Not for the session: while Playwright runs, its event loop keeps other tests from starting theirs.
@pytest.fixture(scope="module")
def window():
    if not chromium_path():
        lacking("chromium")
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 1280, "height": 800})


def is_complaint(message):
    """Not of a request that a test has dropped."""
    return message.type == "error" and "ERR_CONNECTION_RESET" not in message.text


@pytest.fixture
def page(window):
    """Fails the test if a script throws, the browser complains, or anything is loaded from elsewhere."""
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    faults = []
    page = window.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda message: is_complaint(message) and faults.append(message.text))
    here = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(here) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
