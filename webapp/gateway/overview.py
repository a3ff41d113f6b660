"""What a member sees of their keys and of the calls made with them."""

from webapp.protocol.events import Json
from webapp.store import calls, keys
from webapp.store.database import Database
from webapp.usage.budgets import spent_this_month

RECENT_CALLS = 50


def own_keys(database: Database, owner_id: str) -> list[Json]:
    with database.read() as connection:
        spent = spent_this_month(connection, "key_id", owner_id=owner_id)
        return [key._asdict() | {"spent": spent.get(key.id, 0)} for key in keys.unrevoked(connection, owner_id)]


def recent_calls(database: Database, owner_id: str) -> list[Json]:
    with database.read() as connection:
        listed = calls.latest(connection, owner_id, RECENT_CALLS)
    for call in listed:
        outcome = call.pop("outcome") or {}
        call.update(summary=outcome.get("summary"), error=outcome.get("error"))
    return listed
