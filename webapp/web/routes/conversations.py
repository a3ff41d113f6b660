"""List, search, read, change and delete conversations."""

import flask
from flask import request

from webapp.chat import conversations, deletion, listing
from webapp.protocol.events import Json
from webapp.store.listing import Scope
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json, whole_number

blueprint = flask.Blueprint("conversations", __name__, url_prefix="/api/conversations")


@blueprint.get("")
def page() -> Json:
    archived = bool(whole_number("archived", request.args.get("archived"))) or None
    scope = Scope(owner_id(), request.args.get("project_id"), archived)
    return listing.page(services().database, scope, request.args.get("q", ""), request.args.get("cursor"))


@blueprint.get("/<id:conversation_id>")
def read(conversation_id: str) -> Json:
    last = whole_number("last", request.args.get("last"))
    return conversations.read(services().database, owner_id(), conversation_id, last)


@blueprint.patch("/<id:conversation_id>")
def change(conversation_id: str) -> Json:
    conversations.change(services().database, owner_id(), conversation_id, read_json(conversations.Changes))
    return {}


@blueprint.delete("/<id:conversation_id>")
def delete(conversation_id: str) -> Json:
    deletion.delete(services().database, services().replies, owner_id(), conversation_id)
    return {}


@blueprint.post("/<id:conversation_id>/restore")
def restore(conversation_id: str) -> Json:
    deletion.restore(services().database, owner_id(), conversation_id)
    return {}
