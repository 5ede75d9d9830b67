import json

import pytest

from tagtrace.demo.seed import COURSE
from tagtrace.settings import Settings
from tests.support.instance import Instance
from tests.support.server import LiveServer
from tests.support.site import Site


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def live_server(tmp_path, site):
    """A running ``tagtrace serve`` that may fetch from ``site``."""
    with LiveServer(tmp_path, TAGTRACE_FETCH_PRIVATE=site.host) as server:
        yield server
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def instance(tmp_path, site):
    instance = Instance(Settings(tmp_path / "data", private_hosts=frozenset([site.host])))
    yield instance
    instance.close()


@pytest.fixture
def curator(instance):
    return instance.user("curator")


@pytest.fixture
def learner(instance):
    return instance.user("learner")


@pytest.fixture
def shared(curator, learner):
    """The id of an empty notebook that the learner follows."""
    notebook = curator.notebook("public")
    learner.put(f"/notebooks/{notebook}/follow")
    return notebook


@pytest.fixture
def course(instance, curator, shared):
    """The shared notebook, holding the sample course, fitted."""
    curator.add_pages(shared)
    for question in json.loads((COURSE / "questions.json").read_bytes()):
        curator.post(f"/notebooks/{shared}/questions", question)
    instance.work()
    return shared
