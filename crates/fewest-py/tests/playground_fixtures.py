"""The page that `cargo playground` builds, in Chromium. Any page error, or request to elsewhere, fails a test."""

import functools
import http.server
import shutil
import threading

import pytest
from playground_steps import PAGE
from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# Only a failure waits this long.
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium. Given a folder, it keeps its profile there."""
    assert PAGE.exists(), "run `cargo playground` first"
    options = {"executable_path": shutil.which("chromium"), "args": FLAGS}
    with sync_playwright() as playwright:
        chromium = playwright.chromium
        yield (
            lambda profile=None: (
                chromium.launch_persistent_context(profile, **options) if profile else chromium.launch(**options)
            )
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def hosted():
    """The page's address on a static host."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=PAGE.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{PAGE.name}"
        server.shutdown()


@pytest.fixture
def visit(browser):
    """Opens the page from the disk as a new visitor, or as another tab of `context`. `script` runs first."""
    contexts, complaints = [], []

    def open_page(address="", context=None, script=None, **options):
        if context is None:
            context = browser.new_context(reduced_motion="reduce", **options)
            contexts.append(context)
        address = address or PAGE.as_uri()
        allowed = ("file:", "data:", "blob:", address.split("#")[0])
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url.startswith(allowed) or complaints.append(request.url))
        if script:
            page.add_init_script(f"if (self === top) {{ {script} }}")
        page.goto(address)
        expect(page.locator("#cards li")).to_have_count(21)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def page(visit):
    return visit()
