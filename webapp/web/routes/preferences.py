"""A user's own preferences."""

import flask

from webapp.chat import preferences
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("preferences", __name__, url_prefix="/api/preferences")


@blueprint.get("")
def read() -> Json:
    return preferences.read(services().database, owner_id())


@blueprint.patch("")
def change() -> Json:
    return preferences.change(services().database, owner_id(), read_json(preferences.Preferences))
