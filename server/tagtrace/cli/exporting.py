"""``tagtrace export``."""

from pathlib import Path

import click

from tagtrace.cli.common import opened
lazy from tagtrace.services import accounts, answer_log, notebooks


@click.command()
@click.option("--user", "name", required=True, help="The account whose data is exported.")
@click.option(
    "--format",
    type=click.Choice(["answers"]),
    required=True,
    expose_value=False,
    help="answers: a response log in CSV, which `tagtrace trace` reads.",
)
@click.option("--notebook", "title", help="Its title. By default, all own and followed notebooks.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write. By default, standard output.",
)
def export(name: str, title: str | None, output: Path) -> None:
    """Write out an account's own data, in UTF-8."""
    with opened():
        actor = accounts.named(name)
        notebook_id = None if title is None else notebooks.studied_by_title(actor, title).id
        text = answer_log.export(actor, notebook_id)
        # As bytes, so that neither the console's encoding nor its line ends apply.
        with click.open_file(output, "wb") as file:
            file.write(text.encode())
