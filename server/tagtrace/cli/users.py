"""``tagtrace user``."""

import sys

import click

from tagtrace.cli.common import opened
lazy from tagtrace.db.models import TokenKind
lazy from tagtrace.jobs.queue import transaction
lazy from tagtrace.services import accounts, tokens


@click.group()
def user() -> None:
    """Make accounts and API tokens."""


@user.command()
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
def add(name: str, password_stdin: bool) -> None:
    """Make an account."""
    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True)
    with opened():
        account = accounts.prepare(name, password)
        with transaction():
            accounts.create(account)
    click.echo(f"Made the account {account.name}.", err=True)


@user.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token."""
    with opened(), transaction():
        secret = tokens.issue(accounts.named(name), TokenKind.api, "API token")
    click.echo(secret)
