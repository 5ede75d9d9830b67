"""Where the server's child processes begin.

This module imports little, and takes the application's factory by name, so that a child is
ready for Ctrl+C before it loads the libraries.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from pkgutil import resolve_name
from typing import Any

from tagtrace.settings import Settings
lazy from tagtrace.jobs.worker import run_worker


def web_app(settings: Settings, factory: str) -> Any:
    _belong_to_parent()
    app = resolve_name(factory)(settings)
    # Otherwise each full garbage collection walks every imported library, in mid-request.
    gc.freeze()
    return app


def work(settings: Settings, factory: str) -> None:
    _belong_to_parent()
    run_worker(resolve_name(factory)(settings).extensions["queue"])


def _belong_to_parent() -> None:
    """Leave Ctrl+C to the parent, and end if it is killed rather than keep its port."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        # Granian hangs if the terminal's signal and the parent's arrive together.
        os.setpgid(0, 0)
    threading.Thread(target=watch, daemon=True).start()
