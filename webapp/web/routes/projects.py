"""List, make, change and delete projects."""

import flask

from webapp.chat import projects
from webapp.protocol.events import Json
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("projects", __name__, url_prefix="/api/projects")


@blueprint.get("")
def listing() -> Json:
    return projects.listing(services().database, owner_id())


@blueprint.post("")
def create() -> Json:
    return projects.create(services().database, owner_id(), read_json(projects.Changes))


@blueprint.patch("/<id:project_id>")
def change(project_id: str) -> Json:
    return projects.change(services().database, owner_id(), project_id, read_json(projects.Changes))


@blueprint.delete("/<id:project_id>")
def delete(project_id: str) -> Json:
    projects.delete(services().database, owner_id(), project_id)
    return {}
