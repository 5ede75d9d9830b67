"""``tagtrace import``."""

import re
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import track

from tagtrace.cli.common import opened
lazy from tagtrace.content.urls import is_web_address
lazy from tagtrace.db.models import now
lazy from tagtrace.jobs.queue import transaction
lazy from tagtrace.services import accounts, imports, notebooks, pages, topics


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--user", "name", required=True, help="The account that owns the notebook.")
@click.option("--notebook", "title", required=True, help="Its title. It is made if needed.")
@click.option("--base-url", default="", help="The address at which the files are on the web.")
@click.option("--no-fetch", is_flag=True, help="Do not fetch the pages of a list of addresses.")
def import_(paths: tuple[Path, ...], name: str, title: str, base_url: str, no_fetch: bool) -> None:
    """Add pages to a notebook: HTML files, folders of them, or .txt lists of addresses.

    Importing an address again updates it. A file that cannot be read is named and skipped.
    """
    if base_url and (not is_web_address(base_url) or re.search("[?#]", base_url)):
        raise click.BadParameter(
            "give an address like https://example.org/course/", param_hint="--base-url"
        )
    reader = imports.PageReader(base_url)
    console = Console(stderr=True)
    with opened():
        actor, started = accounts.named(name), now()
        files = [found for path in paths for found in imports.files_under(path)]
        for file, relative in track(
            files, "Importing", console=console, transient=True, disable=not console.is_terminal
        ):
            for page in reader.read(file, relative):
                with transaction():
                    notebook = notebooks.find_or_create(actor, title)
                    pages.add(actor, notebook.id, page, fetch=not no_fetch)
        if reader.pages:
            with transaction():
                topics.after_import(actor, notebook.id, started)

    for reason in reader.skipped:
        click.echo(f"Skipped {reason}.", err=True)
    if not reader.pages:
        raise click.ClickException("Nothing was imported." if files else "No HTML files are there.")
    noun = "page" if reader.pages == 1 else "pages"
    click.echo(f"Imported {reader.pages} {noun} into {title!r}, skipped {len(reader.skipped)}.")
    if reader.unpublished:
        click.echo(
            "Without --base-url, HTML files get no web address, so the extension cannot show "
            "marks on them or log your reading of them.",
            err=True,
        )
