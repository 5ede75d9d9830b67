"""``tagtrace serve`` and ``tagtrace demo``."""

import os
import sys
import tempfile
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

import click

from tagtrace.cli.common import opened, plain_errors
from tagtrace.settings import DEFAULT_HOST, DEFAULT_PORT, Settings
lazy from tagtrace.cli import processes
lazy from tagtrace.demo import seed, site
lazy from tagtrace.jobs import tasks
lazy from tagtrace.services import accounts

_PORT = click.IntRange(1, 65535)
_host_option = click.option(
    "--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on."
)


@click.command()
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=_PORT)
@_host_option
def serve(port: int, host: str) -> None:
    """Run the web server and its background worker."""
    with plain_errors():
        settings = Settings.from_environment(host, port)
    with opened(settings):
        code = accounts.setup_code()

    def announce() -> None:
        click.echo(f"Tagtrace is at {settings.public_url}, with its data in {settings.data}")
        if code:
            click.echo("\nOpen this link to make the first account:\n")
            click.echo(f"    {settings.public_url}/setup/{code}\n")
        _say_how_to_reach(settings)
        click.echo("Press Ctrl+C to stop.")

    processes.run(settings, "tagtrace.app:create_app", announce)


@click.command()
@click.option("--port", default=DEFAULT_PORT + 1, show_default=True, type=_PORT)
@_host_option
def demo(port: int, host: str) -> None:
    """Try Tagtrace on a sample course. Nothing is kept."""
    with tempfile.TemporaryDirectory(prefix="tagtrace-demo-", ignore_cleanup_errors=True) as folder:
        with plain_errors():
            settings = Settings.from_environment(host, port)
        settings = replace(settings, data=Path(folder), database_url="")
        with opened(settings):
            notebook = seed.seed(settings.public_url)
            learner, curator = (
                settings.public_url + site.sign_in_path(name)
                for name in (seed.LEARNER, seed.CURATOR)
            )

        def fit() -> None:
            with opened(settings):
                tasks.fit(notebook.id, notebook.version)

        # Here and now, while the web server starts: the worker would be seconds later.
        fitting = threading.Thread(target=fit, daemon=True)
        fitting.start()

        def announce() -> None:
            fitting.join()
            click.echo("The sample course is ready. Open it as a learner part-way through:\n")
            click.echo(f"    {learner}\n\nor as its curator:\n\n    {curator}\n")
            _say_how_to_reach(settings)
            click.echo("Press Ctrl+C to stop. The demo and whatever you add to it are then gone.")
            if _has_display():
                # With some browsers this returns only when they are closed.
                threading.Thread(target=webbrowser.open, args=(learner,), daemon=True).start()

        processes.run(settings, "tagtrace.demo.site:create_demo_app", announce)


def _has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _say_how_to_reach(settings: Settings) -> None:
    if settings.links_are_local and not _has_display():
        port = settings.port
        click.echo("There is no display here. On your own computer, run this and open the link:\n")
        click.echo(f"    ssh -N -L {port}:{settings.local_host}:{port} USER@THIS-MACHINE\n")
