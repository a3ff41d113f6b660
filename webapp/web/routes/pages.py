"""The HTML pages, and the health check."""

import flask

from webapp.protocol.events import Json
from webapp.web.context import is_admin

blueprint = flask.Blueprint("pages", __name__)


@blueprint.app_template_global()
def navigation() -> list[tuple[str, str]]:
    pages = [("/", "Chat"), ("/usage", "Usage"), ("/keys", "App keys")]
    if "session" in flask.g and is_admin():
        pages.append(("/members", "Members"))
    return [*pages, ("/account", "Account")]


@blueprint.get("/")
@blueprint.get("/c/<id:_conversation_id>")
def chat(_conversation_id: str | None = None) -> str:
    return flask.render_template("chat.html")


@blueprint.get("/lab")
def lab() -> str:
    return flask.render_template("lab.html")


@blueprint.get("/healthz")
def health() -> Json:
    return {"status": "ok"}
