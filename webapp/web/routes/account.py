"""A member's own account."""

import flask

from webapp.accounts import sessions
from webapp.protocol.events import Json
from webapp.web import cookies, origins
from webapp.web.context import services, session
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("account", __name__)


@blueprint.get("/account")
def page() -> str:
    return flask.render_template("account/account.html")


@blueprint.get("/api/account")
def read() -> Json:
    return session().member._asdict()


@blueprint.put("/api/account/password")
def change_password() -> Json:
    sessions.change_password(services().database, session(), read_json(sessions.PasswordChange), origins.client())
    return {}


@blueprint.delete("/api/session")
def sign_out() -> Json:
    sessions.sign_out(services().database, session())
    cookies.take_back(cookies.SESSION)
    return {}


@blueprint.delete("/api/account/other-sessions")
def sign_out_elsewhere() -> Json:
    sessions.sign_out_elsewhere(services().database, session())
    return {}
