import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.agents.homes import furnish
from tests.explorer.analysts import Script
from tests.explorer.driver import WIDTHS, Explorer, chromium
from tests.http.servers import api


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright's event loop would stand in the way of other tests' loops."""
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium: apt-get install chromium")
    with sync_playwright() as playwright, chromium(playwright) as started:
        yield started


@pytest.fixture
def user(home):
    return furnish(home.parent)


@pytest.fixture
def script(home, tmp_path):
    return Script(home, tmp_path / "agent.log")


@pytest.fixture
def start(browser):
    """Starts a server and signs in to it. The test fails on any error in the console, or request to elsewhere."""
    with ExitStack() as stack:

        def started(width="wide", theme="light", locale="en-GB", *, signed_in=True):
            url = stack.enter_context(api())
            size = {"width": WIDTHS[width], "height": 760}
            context = stack.enter_context(browser.new_context(viewport=size, color_scheme=theme, locale=locale))
            explorer = Explorer(context.new_page(), url)
            stack.callback(explorer.assert_quiet)
            return explorer.sign_in() if signed_in else explorer

        yield started


@pytest.fixture(params=[(width, theme) for width in WIDTHS for theme in ("light", "dark")], ids="-".join)
def everywhere(request, start):
    """Call it to start. What the test leaves on the page is then checked by axe, and for overflow."""
    started = []
    yield lambda: started.append(start(*request.param)) or started[-1]
    for explorer in started:
        explorer.assert_usable()
