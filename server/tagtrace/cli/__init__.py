"""The ``tagtrace`` command. Subcommands import lazily, so that ``--help`` is quick."""

import click

from tagtrace.cli.exporting import export
from tagtrace.cli.importing import import_
from tagtrace.cli.serve import demo, serve
from tagtrace.cli.trace import trace
from tagtrace.cli.users import user


@click.group(commands=[demo, serve, user, import_, export, trace])
@click.version_option(package_name="tagtrace")
def main() -> None:
    """Highlight and tag the web, follow an expert's notebook, and see what you have learned.

    \b
    TAGTRACE_DATA           the data folder
    TAGTRACE_URL            the public address that every link uses
    TAGTRACE_DATABASE_URL   another SQLite database
    TAGTRACE_FETCH_PRIVATE  hosts at private addresses whose pages may be fetched
    """
