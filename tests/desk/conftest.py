from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright):
    with playwright.chromium.launch(executable_path=program("chromium"), args=QUIET) as browser:
        yield browser


@pytest.fixture
def tab(chromium):
    """Opens a page with cookies of its own. A script error or a blocked resource fails the test."""
    contexts, complaints = [], []

    def opened(browser=chromium, **options):
        contexts.append(context := browser.new_context(viewport={"width": 1280, "height": 900}, **options))
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda said: "Security" in said.text and complaints.append(said.text))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield opened
    for context in contexts:
        if context.browser.is_connected():
            context.close()
    assert complaints == []


@pytest.fixture
def desk(office, serve, tab):
    @contextmanager
    def running():
        """A page that the owner has signed in to, and the owner's API client."""
        with serve(office) as (office.link, client):
            (page := tab(base_url=str(client.base_url))).goto(office.link)
            yield page, client
            page.close()

    return running
