import shutil
from contextlib import ExitStack
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import sync_playwright

from pbmserv.web.host import WebHost
from tests.web.players import signin_link

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # The address bar's pop-ups cost half a second a window. This flag replaces Playwright's own, so the
    # features that would call out, or upset its taps, are named again.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "AimEnabled,HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding",
]


@pytest.fixture
def site(make_site):
    return make_site(
        web_url="http://games.example.net", listen={"web": "127.0.0.1:0"}, limits={"mails_per_hour": 10_000}
    )


@pytest.fixture
def url(site):
    with WebHost(site.server) as host:
        yield host.url


@pytest.fixture
def web(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def web_as(site, url):
    """Makes a client that is signed in as a user."""

    def sign_in(user):
        client = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60))
        assert client.post(signin_link(site, url, user)).status_code == 303
        return client

    with ExitStack() as stack:
        yield sign_in


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("there is no chromium on PATH; install it to test the page in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if the page logs an error, or asks for anything from elsewhere."""
    troubles = []

    def open_page(address, link=None, **context):
        page = stack.enter_context(browser.new_context(**context)).new_page()
        folder = urljoin(address, "/" if address.startswith("http") else ".")
        page.set_default_timeout(60_000)
        page.on("request", lambda request: request.url.startswith(folder) or troubles.append(request.url))
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        if link:
            assert page.request.post(link, max_redirects=0).status == 303
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_page
    assert troubles == []


@pytest.fixture
def visit_as(site, url, visit):
    """Signs a new browser in as a user, and opens a path such as `boards/1`."""

    def open_page(user, path="", **context):
        return visit(url + path, signin_link(site, url, user), **context)

    return open_page
