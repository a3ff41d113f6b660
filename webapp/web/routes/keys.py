"""A member's app keys, and the calls lately made with them."""

import flask

from webapp.accounts import keys
from webapp.gateway import overview
from webapp.protocol.events import Json
from webapp.store.keys import revoke
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("keys", __name__)


@blueprint.get("/keys")
def page() -> str:
    return flask.render_template("account/keys.html", keep_seconds=services().settings.keep_seconds)


@blueprint.get("/api/keys")
def list_keys() -> Json:
    with services().database.read() as connection:
        return {"keys": overview.own_keys(connection, owner_id())}


@blueprint.post("/api/keys")
def add_key() -> Json:
    wanted = read_json(keys.NewKey)
    with services().database.write() as connection:
        key, secret = keys.create(connection, owner_id(), wanted)
    return key._asdict() | {"secret": secret}


@blueprint.delete("/api/keys/<id:key_id>")
def revoke_key(key_id: str) -> Json:
    with services().database.write() as connection:
        revoke(connection, owner_id(), key_id)
    return {}


@blueprint.get("/api/calls")
def list_calls() -> Json:
    owner = owner_id()
    return {"calls": services().database.offload(lambda threaded: overview.recent_calls(threaded, owner))}
