"""The upstream: which one it is, its key, and its models."""

import flask
from flask import request

from webapp.chat.upstreams import Credentials
from webapp.protocol.events import Json
from webapp.web.context import is_admin, require_admin, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("upstream", __name__, url_prefix="/api")


@blueprint.get("/upstream")
def describe() -> Json:
    return services().upstreams.describe(admin=is_admin())


@blueprint.route("/upstream", methods=["PUT", "DELETE"])
def save() -> Json:
    require_admin()
    services().upstreams.save(read_json(Credentials) if request.method == "PUT" else None)
    return describe()


@blueprint.get("/models")
def models() -> Json:
    upstreams = services().upstreams
    catalogue = upstreams.catalogue(upstreams.current())
    error = catalogue.error and catalogue.error.in_full
    return {"default": catalogue.default, "models": catalogue.models, "error": error}
