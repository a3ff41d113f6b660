"""A member's app keys, and the calls lately made with them."""

import flask

from webapp.accounts import keys
from webapp.gateway import overview
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("keys", __name__)


@blueprint.get("/keys")
def page() -> str:
    return flask.render_template("account/keys.html", keep_seconds=services().settings.keep_seconds)


@blueprint.get("/api/keys")
def list_keys() -> Json:
    return {"keys": overview.own_keys(services().database, owner_id())}


@blueprint.post("/api/keys")
def add_key() -> Json:
    key, secret = keys.issue(services().database, owner_id(), read_json(keys.NewKey))
    return key._asdict() | {"secret": secret}


@blueprint.delete("/api/keys/<id:key_id>")
def revoke_key(key_id: str) -> Json:
    keys.revoke(services().database, owner_id(), key_id)
    return {}


@blueprint.get("/api/calls")
def list_calls() -> Json:
    owner = owner_id()
    return {"calls": services().database.offload(lambda threaded: overview.recent_calls(threaded, owner))}
