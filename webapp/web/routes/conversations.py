"""List, read and change conversations."""

import flask
from flask import request

from webapp.chat import conversations
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json, whole_number

blueprint = flask.Blueprint("conversations", __name__, url_prefix="/api/conversations")


@blueprint.get("")
def listing() -> Json:
    return conversations.listing(services().database, owner_id(), request.args.get("cursor"))


@blueprint.get("/<id:conversation_id>")
def read(conversation_id: str) -> Json:
    last = whole_number("last", request.args.get("last"))
    return conversations.read(services().database, owner_id(), conversation_id, last)


@blueprint.patch("/<id:conversation_id>")
def change(conversation_id: str) -> Json:
    conversations.change(services().database, owner_id(), conversation_id, read_json(conversations.Changes))
    return {}
