"""`rillet users`"""

import sys

import click

from webapp import settings
from webapp.accounts import members, passwords
from webapp.cli.database import open_existing, open_or_start
from webapp.cli.options import data_dir_option
from webapp.errors import Refusal
from webapp.store.database import Database
from webapp.store.members import everyone


@click.group("users")
def command() -> None:
    """Add and manage accounts. With the first one, Rillet asks everyone to sign in."""


@command.command()
@click.argument("name", required=False)
@click.option("--admin", is_flag=True, help="Make an administrator. The first account always is one.")
@data_dir_option
def add(name: str | None, admin: bool, data_dir: str | None) -> None:
    """Add an account. It asks for the password, or reads it as a line of standard input."""
    database = open_or_start(settings.load(data_dir=data_dir))
    name = name or _ask("Name")
    with database.read() as connection:
        members.free_name(connection, name)  # Before anyone has typed a password twice.
    password_hash = passwords.hashed(_ask("Password", secret=True))
    with members.changing(database) as connection:
        member = members.add(connection, name, password_hash, admin=admin)
    click.echo(f"Added {member.name} as {'an administrator' if member.admin else 'a member'}.")
    if member.id == members.LOCAL_OWNER:
        click.echo("This account owns any conversations that were here. Everyone must now sign in.")


@command.command("list")
@data_dir_option
def list_members(data_dir: str | None) -> None:
    """List the accounts."""
    with _open(data_dir).read() as connection:
        for member in everyone(connection):
            role = "administrator" if member.admin else "member"
            click.echo(f"{member.name}\t{role}\t{'disabled' if member.disabled else 'active'}")


@command.command()
@click.argument("name")
@data_dir_option
def password(name: str, data_dir: str | None) -> None:
    """Set an account's password, and sign it out everywhere."""
    database = _open(data_dir)
    member = members.look_up(database, name)
    password_hash = passwords.hashed(_ask("Password", secret=True))
    with members.changing(database) as connection:
        members.set_password(connection, member.id, password_hash)
    click.echo(f"{member.name} has a new password.")


@command.command()
@click.argument("name")
@data_dir_option
def disable(name: str, data_dir: str | None) -> None:
    """End an account's access. Its data stays."""
    _set_disabled(name, data_dir, disabled=True)


@command.command()
@click.argument("name")
@data_dir_option
def enable(name: str, data_dir: str | None) -> None:
    """Let a disabled account in again."""
    _set_disabled(name, data_dir, disabled=False)


def _set_disabled(name: str, data_dir: str | None, *, disabled: bool) -> None:
    database = _open(data_dir)
    member = members.look_up(database, name)
    members.change(database, member.id, members.Changes(disabled=disabled))
    click.echo(f"{member.name} is {'disabled' if disabled else 'enabled'}.")


def _open(data_dir: str | None) -> Database:
    return open_existing(settings.load(data_dir=data_dir))


def _ask(what: str, *, secret: bool = False) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(what, hide_input=secret, confirmation_prompt=secret, err=True))
    try:
        line = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise Refusal("Standard input is not UTF-8.") from None
    if not line:
        raise Refusal(f"Give the {what.lower()} as a line of standard input, or run this in a terminal.")
    return line
