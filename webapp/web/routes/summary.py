"""Sum up a conversation, to go on in a new one."""

import flask

from webapp.chat.summary import summarize
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services

blueprint = flask.Blueprint("summary", __name__)


@blueprint.post("/api/conversations/<id:conversation_id>/summary")
def summary(conversation_id: str) -> Json:
    app = services()
    return {"text": summarize(app.database, app.upstreams, app.chat, owner_id(), conversation_id)}
