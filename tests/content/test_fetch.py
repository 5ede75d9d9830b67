import gzip
import time

import pytest

from tagtrace.content import fetch
from tagtrace.content.fetch import FetchError, fetch_page
from tests.support.server import free_port
from tests.support.site import Site


def redirect(site, path, target, body=""):
    return site.put(path, body, status=302, headers={"Location": target})


def drip(chunk, pause=0.0):
    def chunks():
        for _ in range(400):
            yield chunk
            time.sleep(pause)

    return chunks


def test_a_page_is_read_in_the_encoding_that_its_server_names(site):
    html = "<html lang=ru><title>Хлеб</title><p>Тесто</p>".encode("koi8-r")
    site.put("/page", html, headers={"Content-Type": "text/html; charset=KOI8-R"})
    capture = fetch_page(redirect(site, "/old", "/page"), [site.host])
    assert (capture.title, capture.language, capture.paragraphs) == ("Хлеб", "ru", ["Тесто"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_by_default(site, host):
    url = site.put("/", "<p>Private</p>").replace("127.0.0.1", host)
    with pytest.raises(FetchError, match="private address"):
        fetch_page(url)
    assert site.requests == []


def test_a_redirect_to_a_private_address_is_refused(site):
    inner = Site()
    try:
        url = redirect(site, "/", inner.put("/", "<p>Private</p>"))
        with pytest.raises(FetchError, match="private address"):
            fetch_page(url, [site.host])
        assert (site.requests, inner.requests) == (["/"], [])
        assert fetch_page(url, ["*"]).paragraphs == ["Private"]
    finally:
        inner.close()


@pytest.mark.parametrize(
    ("serve", "reason"),
    [
        (lambda site: redirect(site, "/", "/"), "redirects more than 5"),
        (lambda site: redirect(site, "/", "file:///nothing"), "not valid"),
        (lambda site: redirect(site, "/", "/gone", drip(b"x", 0.1)), "status 404"),
        (lambda site: site.put("/", headers={"Content-Type": "application/pdf"}), "pdf"),
        (lambda site: site.put("/", drip(b"x" * 2**16)), "larger than 8 MiB"),
        (lambda site: site.put("/", drip(b"x", 0.1)), "too long"),
        (lambda site: site.put("/", "<div>" * 5000), "nest more than 4,096 deep"),
        (
            lambda site: site.put(
                "/", gzip.compress(bytes(2**25)), headers={"Content-Encoding": "gzip"}
            ),
            "larger than 8 MiB",
        ),
        (lambda site: f"http://127.0.0.1:{free_port()}/", "could not be reached"),
        (lambda site: "http://127.0.0.1:99999/", "not valid"),
    ],
)
def test_a_failure_says_why(site, monkeypatch, serve, reason):
    monkeypatch.setattr(fetch, "MAX_SECONDS", 3)
    with pytest.raises(FetchError, match=reason):
        fetch_page(serve(site), ["127.0.0.1"])
