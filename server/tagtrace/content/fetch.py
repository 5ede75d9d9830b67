"""All outbound HTTP: fetching one page within limits, and never from a private address."""

import time
from collections.abc import Collection
from dataclasses import replace
from email.message import Message
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from tagtrace.content.paragraphs import Capture, TooDeepError, capture_html
from tagtrace.content.urls import is_web_address

MAX_BYTES = 8 * 2**20
MAX_SECONDS = 30.0
MAX_REDIRECTS = 5
_TIMEOUTS = (10, 10)
_HTML = ("text/html", "application/xhtml+xml")


class FetchError(Exception):
    """Why a page could not be fetched, in words for the person who added it."""


class _OneHop(HTTPSession):  # type: ignore[misc]
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Leave redirects to the caller. Requests would read a redirect's body without limit."""


def fetch_page(url: str, private_hosts: Collection[str] = ()) -> Capture:
    """Fetch a page's main text. Its ``alias`` is the address at which the redirects ended.

    ``private_hosts`` names the hosts that may have a private address: ``host``, ``host:port``,
    or ``*`` for all. Every hop of a redirect is checked afresh.
    """
    deadline = time.monotonic() + MAX_SECONDS
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with (
                _session(url, private_hosts) as session,
                session.get(url, stream=True, headers={"Accept": ", ".join(_HTML)}) as response,
            ):
                if not response.is_redirect:
                    return replace(_read(response, deadline), alias=url)
                # Headers arrive decoded as Latin-1, and browsers read a Location as UTF-8.
                url = urljoin(url, response.headers["Location"].encode("latin-1").decode())
    except TooDeepError as error:
        raise FetchError(f"{error.strerror}.") from error
    except InvalidIPAddress as error:
        raise FetchError(
            "It is at a private address, which this server may not fetch. Its operator can allow "
            "that with TAGTRACE_FETCH_PRIVATE."
        ) from error
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise FetchError("The site took too long to answer.") from error
    except requests.exceptions.SSLError as error:
        raise FetchError("The site's certificate is not valid.") from error
    except ValueError as error:
        raise FetchError("The address, or one that it redirects to, is not valid.") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise FetchError("The site could not be reached, or broke off.") from error
    raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")


def _session(url: str, private_hosts: Collection[str]) -> HTTPSession:
    if not is_web_address(url):
        raise ValueError(url)
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    names = ("*", parts.hostname, f"{parts.hostname}:{port}")
    session = _OneHop(
        Config(
            ip_filter_enable=not any(name in private_hosts for name in names),
            ip_filter_allow_loopback_ips=False,
            never_redirect=True,
            default_timeout=_TIMEOUTS,
            user_agent_override="Mozilla/5.0 (compatible; Tagtrace)",
        )
    )
    # A proxy would escape the address check, and .netrc would lend out the operator's passwords.
    session.trust_env = False
    return session


def _read(response: requests.Response, deadline: float) -> Capture:
    if response.status_code != 200:
        raise FetchError(f"The site answered with status {response.status_code}.")
    kind = Message()
    kind["Content-Type"] = response.headers.get("Content-Type", _HTML[0])
    if kind.get_content_type() not in _HTML:
        raise FetchError(f"It is not a web page but {kind.get_content_type()[:100]}.")
    body = bytearray()
    while chunk := response.raw.read1(2**16, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError(f"It is larger than {MAX_BYTES // 2**20} MiB.")
        if time.monotonic() > deadline:
            raise requests.Timeout
    return capture_html(bytes(body), kind["Content-Type"])
