"""The HTML pages, and the health check."""

import flask

from webapp.protocol.events import Json

blueprint = flask.Blueprint("pages", __name__)


@blueprint.app_template_global()
def navigation() -> list[tuple[str, str]]:
    return [("/", "Chat"), ("/usage", "Usage"), ("/keys", "App keys")]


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
