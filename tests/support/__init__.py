"""What the tests share."""

import time

PASSWORD = "correct horse battery"


def eventually(condition, seconds=30):
    """Wait for ``condition()`` to be true, and return it. The limit only guards against a hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.1)
    return value
