import json
from pathlib import Path

import pytest

from tagtrace.content.urls import url_key

CASES = json.loads((Path(__file__).parents[1] / "url_identity.json").read_bytes())


@pytest.mark.parametrize("urls", CASES["same"])
def test_one_page(urls):
    assert len(set(map(url_key, urls))) == 1


@pytest.mark.parametrize("urls", CASES["different"])
def test_different_pages(urls):
    assert len(set(map(url_key, urls))) == len(urls)


def test_a_bad_port_does_not_derail_the_rest():
    assert url_key("http://A.example:99999/?b&a=1&gclid=2") == url_key(
        "https://a.example:99999?a=1&b"
    )
