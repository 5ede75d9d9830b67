"""What the operator can set. ``docs/server.md`` describes each variable."""

import ipaddress
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8470


class SettingsError(ValueError):
    """A setting that Tagtrace cannot run with."""


@dataclass(frozen=True)
class Settings:
    data: Path
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    url: str = ""
    database_url: str = ""
    private_hosts: frozenset[str] = frozenset()

    @classmethod
    def from_environment(cls, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT) -> Settings:
        data = os.environ.get("TAGTRACE_DATA") or user_data_path("tagtrace", appauthor=False)
        allowed = os.environ.get("TAGTRACE_FETCH_PRIVATE", "")
        return cls(
            data=Path(data).expanduser().absolute(),
            host=host,
            port=port,
            url=_origin(os.environ.get("TAGTRACE_URL", "")),
            database_url=os.environ.get("TAGTRACE_DATABASE_URL", ""),
            private_hosts=frozenset(allowed.lower().replace(",", " ").split()),
        )

    @property
    def local_host(self) -> str:
        """Where this machine reaches the server."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def public_url(self) -> str:
        """The start of every link that Tagtrace hands out. It never comes from a request."""
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return self.url or f"http://{host}:{self.port}"

    @property
    def links_are_local(self) -> bool:
        """Whether a link works on this machine only."""
        return is_loopback(urlsplit(self.public_url).hostname or "")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _origin(url: str) -> str:
    url = url.strip().rstrip("/")
    if not url:
        return ""
    with suppress(ValueError):
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}".lower()
        plain = parts.hostname and parts.port != 0 and origin == url.lower()
        if parts.scheme in ("http", "https") and plain:
            return origin
    raise SettingsError(
        f"TAGTRACE_URL is {url!r}. Give an address with no path, like https://notes.example.org"
    )
