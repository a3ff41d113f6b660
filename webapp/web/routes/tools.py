"""List tools, and allow or deny their calls."""

import flask

from webapp.chat import approvals, tool_use
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("tools", __name__, url_prefix="/api")


@blueprint.get("/tools")
def listing() -> Json:
    app = services()
    return tool_use.listing(app.database, app.toolbox, app.upstreams.current(), owner_id())


@blueprint.delete("/tools/<id:name>/approval")
def revoke(name: str) -> Json:
    approvals.revoke(services().database, owner_id(), name)
    return {}


@blueprint.post("/replies/<id:reply_id>/approvals")
def decide(reply_id: str) -> tuple[Json, int]:
    replies = services().replies
    tool_use.decide(replies, replies.find(owner_id(), reply_id), read_json(tool_use.Decision))
    return {}, 202
