"""Running the web server and the worker, each in a child process."""

import multiprocessing
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import click
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from tagtrace.cli import children
from tagtrace.db.engine import POOL_SIZE
from tagtrace.settings import Settings


def free_address(settings: Settings) -> str:
    """The IP address to listen on, if its port is free.

    Granian would share a port with another copy of itself, and each get half the requests.
    """
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        with socket.create_server((settings.host, settings.port), family=family) as listener:
            return str(listener.getsockname()[0])
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}. "
            "Choose another with --port or --host."
        ) from error


def run(settings: Settings, factory: str, when_up: Callable[[], None]) -> None:
    """Serve ``module:function`` until interrupted, calling ``when_up`` once the port answers."""
    server = Granian(
        "tagtrace",
        address=free_address(settings),
        port=settings.port,
        interface=Interfaces.WSGI,
        blocking_threads=POOL_SIZE,
        log_level=LogLevels.error,
        websockets=False,
        workers_kill_timeout=5,
    )
    stopping = threading.Event()

    def accompany() -> None:
        # The worker starts last, so that its imports do not slow the web server's.
        if _await_port(settings, stopping):
            when_up()
            _keep_worker(settings, factory, stopping)

    # A forked child would inherit this process's threads' locks and its SQLite handles.
    multiprocessing.set_start_method("spawn", force=True)
    companion = threading.Thread(target=accompany)
    companion.start()
    try:
        server.serve(target_loader=partial(children.web_app, settings, factory), wrap_loader=False)
    finally:
        stopping.set()
        companion.join()


def _keep_worker(settings: Settings, factory: str, stopping: threading.Event) -> None:
    """Start the worker, and again whenever it dies. Its tasks are safe to kill."""
    while not stopping.is_set():
        worker = multiprocessing.Process(target=children.work, args=(settings, factory))
        worker.start()
        while not stopping.wait(1) and worker.is_alive():
            pass
        worker.kill()
        worker.join()


def _await_port(settings: Settings, stopping: threading.Event) -> bool:
    while not stopping.wait(0.05):
        with suppress(OSError):
            socket.create_connection((settings.local_host, settings.port), timeout=1).close()
            return True
    return False
