"""The HTML pages, and the health check."""

import math

import flask

from webapp.protocol.events import Json
from webapp.web.context import is_admin, services

blueprint = flask.Blueprint("pages", __name__)


@blueprint.app_template_global()
def navigation() -> list[tuple[str, str]]:
    pages = [("/", "Chat"), ("/usage", "Usage"), ("/keys", "App keys")]
    if "session" in flask.g and is_admin():
        pages.append(("/members", "Members"))
    return [*pages, ("/account", "Account")]


@blueprint.app_template_global()
def visit_length() -> str:
    hours = math.ceil(services().settings.visit_seconds / 3600)
    return "an hour" if hours == 1 else f"{hours} hours"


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
