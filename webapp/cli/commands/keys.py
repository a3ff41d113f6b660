"""`rillet keys`"""

import click
import msgspec

from webapp import settings
from webapp.accounts import keys
from webapp.accounts.members import LOCAL_OWNER, named
from webapp.cli.database import open_existing, open_or_start
from webapp.cli.options import data_dir_option
from webapp.errors import Refusal
from webapp.store import keys as stored_keys
from webapp.store import members


@click.group("keys")
def command() -> None:
    """Manage the app keys that open the gateway."""


@command.command()
@click.argument("name")
@click.option("--model", "models", metavar="ID", multiple=True, help="Allow only this model. Repeat it for more.")
@click.option("--days", type=float, metavar="N", help="Expire after this many days.")
@click.option("--rate", type=int, metavar="N", help="Allow this many requests a minute.")
@click.option("--budget", type=float, metavar="USD", help="Allow this many dollars a month.")
@click.option("--member", metavar="NAME", help="Whose key it is, if not the first administrator's.")
@data_dir_option
def add(member: str | None, data_dir: str | None, **fields: object) -> None:
    """Make a key and print it. It cannot be shown again."""
    try:
        wanted = msgspec.convert(fields, keys.NewKey)
    except msgspec.ValidationError as error:
        raise Refusal(f"{str(error).replace('$.', '--')}.") from None
    with open_or_start(settings.load(data_dir=data_dir)).write() as connection:
        _, secret = keys.create(connection, named(connection, member).id if member else LOCAL_OWNER, wanted)
    click.echo(secret)


@command.command("list")
@data_dir_option
def list_keys(data_dir: str | None) -> None:
    """Print each key's id, last characters, name and owner."""
    with open_existing(settings.load(data_dir=data_dir)).read() as connection:
        names = {member.id: member.name for member in members.everyone(connection)}
        for key in stored_keys.unrevoked(connection, None):
            fields = (
                key.id,
                f"...{key.hint}",
                key.name,
                names.get(key.owner_id),
                keys.fault(connection, key),
            )
            click.echo("\t".join(filter(None, fields)))


@command.command()
@click.argument("wanted", metavar="NAME_OR_ID")
@data_dir_option
def revoke(wanted: str, data_dir: str | None) -> None:
    """End a key, and any call that it is making."""
    with open_existing(settings.load(data_dir=data_dir)).write() as connection:
        matches = [key for key in stored_keys.unrevoked(connection, None) if wanted in (key.id, key.name)]
        if len(matches) != 1:
            problem = "Several keys have that name" if matches else "There is no such key"
            raise Refusal(f"{problem}. Take an id from: rillet keys list")
        stored_keys.revoke(connection, matches[0].owner_id, matches[0].id)
