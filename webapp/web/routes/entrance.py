"""The ways in that are open to a stranger: a password, or a link."""

import re

import flask
from werkzeug import Response

from webapp.accounts import links, sessions
from webapp.protocol.events import Json
from webapp.web import cookies, origins
from webapp.web.context import services
from webapp.web.exchange import read_json

MAX_FORM_BYTES = 20_000
OWN_PATH = re.compile(r"(/[\w-]+)*/?(\?[\w=&%.+-]*)?", re.ASCII)

blueprint = flask.Blueprint("entrance", __name__)


@blueprint.before_request
def expect_little() -> None:
    flask.g.body_limit = MAX_FORM_BYTES


@blueprint.get("/sign-in")
def sign_in_page() -> str | Response:
    if "owner_id" in flask.g:
        return flask.redirect(_destination())
    return flask.render_template("account/sign-in.html", destination=_destination())


@blueprint.post("/api/session")
def sign_in() -> Json:
    token = sessions.sign_in(services().database, read_json(sessions.Credentials), origins.client())
    cookies.give(cookies.SESSION, token)
    return {}


@blueprint.get("/join/<id:token>")
def join_page(token: str) -> str:
    return flask.render_template("account/join.html", token=token, **links.describe(services().database, token))


@blueprint.post("/api/join/<id:token>")
def join(token: str) -> Json:
    cookies.give(cookies.SESSION, links.use(services().database, token, read_json(links.Choice)))
    return {}


def _destination() -> str:
    """Only a plain path, so that nobody can use the sign-in to send a member to another site."""
    path = flask.request.args.get("next", "")
    return path if path.startswith("/") and OWN_PATH.fullmatch(path) else "/"
