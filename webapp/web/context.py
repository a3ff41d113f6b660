"""What a route works with."""

from dataclasses import dataclass

import flask

from webapp.accounts.watch import Watch
from webapp.chat.ask import Chat
from webapp.chat.upstreams import Upstreams
from webapp.errors import Refusal
from webapp.gateway.service import Gateway
from webapp.replies.service import Replies
from webapp.settings import Settings
from webapp.store.database import Database
from webapp.store.sessions import Session
from webapp.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    upstreams: Upstreams
    replies: Replies
    toolbox: Toolbox
    chat: Chat
    gateway: Gateway
    watch: Watch


def services() -> Services:
    found: Services = flask.current_app.extensions["rillet"]
    return found


def owner_id() -> str:
    """Whose data this request may touch. The guards set it."""
    found: str = flask.g.owner_id
    return found


def session() -> Session:
    found: Session | None = flask.g.get("session")
    if found is None:
        raise Refusal("Rillet has no accounts yet. Create the first one: rillet users add", 404)
    return found


def is_admin() -> bool:
    found: bool = flask.g.admin
    return found


def require_admin() -> None:
    if not is_admin():
        raise Refusal("Only an administrator can do this.", 403)
