"""The members as a whole: who they are, who is invited, and what they may do."""

import msgspec
import sqlalchemy as sa

from webapp.accounts.members import LOCAL_OWNER, changing
from webapp.protocol.events import Json
from webapp.store import config, links, members
from webapp.store.database import Database

RULES = "team_rules"


class Rules(msgspec.Struct, forbid_unknown_fields=True):
    members_use_mcp: bool = False  # MCP tools run as the server's user.


def rules(connection: sa.Connection) -> Rules:
    return Rules(**config.get(connection, RULES) or {})


def save_rules(connection: sa.Connection, wanted: Rules) -> None:
    config.put(connection, RULES, wanted)


def change_rules(database: Database, wanted: Rules) -> None:
    with changing(database) as connection:
        save_rules(connection, wanted)


def may_use_mcp(connection: sa.Connection, owner_id: str) -> bool:
    if (member := members.find(connection, owner_id)) is None:
        return owner_id == LOCAL_OWNER  # Or else a visitor to the public demo.
    return not member.disabled and (member.admin or rules(connection).members_use_mcp)


def describe(database: Database) -> Json:
    with database.read() as connection:
        invitations = links.matching(connection, kind="invitation")
        return {
            "members": [member._asdict() for member in members.everyone(connection)],
            "invitations": [{"id": link.id, "note": link.note, "expires_at": link.expires_at} for link in invitations],
            "rules": rules(connection),
        }
