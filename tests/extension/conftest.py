"""Servers and browsers are slow to start, so the tests share them and each uses its own site."""

import pytest
from playwright.sync_api import sync_playwright

from tests.extension.driver import Profile
from tests.extension.samples import TIDES, article, new_notebook
from tests.support.server import LiveServer


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("server")) as server:
        yield server
    assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="package")
def ada(server):
    """The person whose browser it is."""
    return server.add_user("ada")


@pytest.fixture(scope="package")
def grace(server):
    """A curator."""
    return server.add_user("grace")


@pytest.fixture(scope="package")
def notebook(ada):
    """Ada's first notebook, where her annotations go unless she picks another."""
    return new_notebook(ada, "Coasts")


@pytest.fixture
def followed(ada, grace):
    """A notebook of Grace's that Ada follows."""
    notebook_id = new_notebook(grace, "Oceans", "public")
    ada.put(f"/notebooks/{notebook_id}/follow").raise_for_status()
    yield notebook_id
    ada.delete(f"/notebooks/{notebook_id}/follow")


@pytest.fixture(scope="package")
def shared_profile(playwright, server, notebook, tmp_path_factory):
    with Profile(playwright, tmp_path_factory.mktemp("profile")) as profile:
        profile.connect(server.url, "ada")
        yield profile


@pytest.fixture
def browser(shared_profile):
    """Ada's browser, connected."""
    yield shared_profile
    for page in shared_profile.context.pages[1:]:
        page.close()


@pytest.fixture
def fresh_browser(playwright, tmp_path):
    with Profile(playwright, tmp_path / "profile") as profile:
        yield profile


@pytest.fixture
def sent(browser):
    """Every request that the extension makes during the test."""
    requests = []

    def note(request):
        if request.service_worker:
            requests.append(request)

    browser.context.on("request", note)
    yield requests
    browser.context.remove_listener("request", note)


@pytest.fixture
def tides(site):
    """The address of a short article."""
    return site.put("/tides", article(*TIDES))
