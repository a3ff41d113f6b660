"""Who gets in. A route is closed to strangers and to the public demo's visitors unless it is named here."""

from collections.abc import Collection

import flask
import sqlalchemy as sa
from flask import g, request

from webapp.accounts import links, sessions
from webapp.accounts.members import LOCAL_OWNER
from webapp.accounts.tokens import new_token
from webapp.accounts.watch import Ticket
from webapp.chat import visits
from webapp.errors import Refusal
from webapp.store import members
from webapp.store.sessions import still_open
from webapp.web import cookies, origins
from webapp.web.context import services
from webapp.web.errors import GATEWAY, SignInNeeded

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
FOR_STRANGERS = {"entrance"}
FOR_VISITORS = {
    "pages",
    "replies",
    "conversations",
    "projects",
    "preferences",
    "summary",
    "tools",
    "upstream",
    "transfer.export_conversation",
}
FREE_FOR_VISITORS = {"replies.stop", "conversations.delete", "projects.delete"}
STARTS_A_REPLY = {"replies.ask", "summary.summary"}

NO_ACCOUNT = "Without an account, Rillet serves only its own machine. Create one: rillet users add"


def install(app: flask.Flask) -> None:
    app.before_request(_admit)


def _admit() -> None:
    if request.endpoint == "pages.health":
        return
    g.admin = False
    if request.method not in SAFE_METHODS and origins.is_another_site():
        raise Refusal("Rillet takes no changes from other sites.", 403)
    if services().settings.public_demo:
        _admit_visitor()
    elif request.path.startswith(GATEWAY):  # Its routes ask for an app key.
        if not (origins.is_this_machine() or _accounts_exist()):
            raise Refusal(NO_ACCOUNT, 403)
    elif not _admit_member():
        _admit_stranger()


def _admit_member() -> bool:
    token = request.cookies.get(cookies.SESSION)
    if session := token and sessions.resume(services().database, token):
        g.session, g.owner_id, g.admin = session, session.member.id, session.member.admin
        g.ticket = Ticket(still_open, session.id)
    return bool(session)


def _admit_stranger() -> None:
    if _accounts_exist():
        if request.blueprint not in FOR_STRANGERS:
            raise SignInNeeded
    elif origins.is_this_machine():
        g.owner_id, g.admin = LOCAL_OWNER, True
        g.ticket = Ticket(_while_no_account, LOCAL_OWNER)
    elif not _holds_the_setup_link():
        raise Refusal(NO_ACCOUNT, 403)


def _admit_visitor() -> None:
    if request.url_rule and FOR_VISITORS.isdisjoint((request.blueprint, request.endpoint)):
        raise Refusal("The public demo leaves this out. Run Rillet yourself to use it.", 403)
    if not (token := request.cookies.get(cookies.VISITOR)):
        cookies.give(cookies.VISITOR, token := new_token(), seconds=None)
    g.visitor, g.owner_id, g.body_limit = True, visits.visitor_id(token), visits.MAX_BODY_BYTES
    g.ticket = None  # Nothing can take a visitor's access away.
    if request.url_rule and request.method not in SAFE_METHODS and request.endpoint not in FREE_FOR_VISITORS:
        app, asks = services(), request.endpoint in STARTS_A_REPLY
        visits.admit_change(app.database, g.owner_id, origins.client(), app.settings.visit_seconds, asks=asks)


def _accounts_exist() -> bool:
    """Asked each time, since `rillet users add` can make the first one while the server runs."""
    with services().database.read() as connection:
        return members.exist(connection)


def _holds_the_setup_link() -> bool:
    token = (request.view_args or {}).get("token")
    with services().database.read() as connection:
        return request.blueprint in FOR_STRANGERS and bool(token and links.find(connection, token))


def _while_no_account(connection: sa.Connection, subjects: Collection[str]) -> Collection[str]:
    return () if members.exist(connection) else subjects
