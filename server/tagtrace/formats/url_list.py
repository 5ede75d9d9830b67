"""A list of addresses, as people paste one."""

import re
from typing import NamedTuple

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_NEXT_ADDRESS = re.compile(r"[,;]?\s+(?=https?://)", re.IGNORECASE)
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?")


class ListedUrl(NamedTuple):
    line: int
    url: str


def read_url_list(text: str) -> list[ListedUrl]:
    """Split the text into addresses, without judging them.

    Blank lines, ``#`` comments and list bullets are passed over, and ``example.org/a`` means
    ``https://example.org/a``.
    """
    listed = []
    for number, line in enumerate(text.splitlines(), start=1):
        line = _BULLET.sub("", line.strip())
        if line and not line.startswith("#"):
            for entry in _NEXT_ADDRESS.split(line):
                url = f"https://{entry}" if _BARE_HOST.fullmatch(entry) else entry
                listed.append(ListedUrl(number, url))
    return listed
