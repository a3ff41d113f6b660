"""Who may call the gateway."""

import sqlalchemy as sa

from webapp.accounts import keys
from webapp.accounts.members import LOCAL_OWNER
from webapp.errors import Refusal
from webapp.gateway.request import Request
from webapp.store import members
from webapp.store.keys import Key

ANY_KEY = Key("any", LOCAL_OWNER, "Any key", "", [])


def identify(connection: sa.Connection, secrets: list[str], *, scripted: bool) -> Key:
    """A client may send one of its headers with a key meant for something else, so either will do."""
    found = [key for secret in secrets if (key := keys.find(connection, secret))]
    faults = [keys.fault(connection, key) for key in found]
    if None in faults:
        return found[faults.index(None)]
    if faults:
        raise Refusal(str(faults[0]), 401)
    if scripted and not members.exist(connection):
        return ANY_KEY
    problem = "This is not one of Rillet's app keys" if secrets else "Send an app key as x-api-key or Bearer"
    raise Refusal(f"{problem}. Make one on the page /keys, or with: rillet keys add NAME", 401)


def check_models(key: Key, request: Request) -> None:
    if key.models and not all(keys.allows(key, model) for model in request.fields.models):
        raise Refusal(f"This app key may use only {', '.join(key.models)}.", 403)
