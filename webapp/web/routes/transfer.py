"""Import and export."""

import io

import flask
from flask import request

from webapp.transfer import download, export, jobs
from webapp.web.context import owner_id, services
from webapp.web.exchange import streamed

blueprint = flask.Blueprint("transfer", __name__, url_prefix="/api")


@blueprint.post("/imports")
def import_file() -> flask.Response:
    name, length = request.args.get("name", ""), request.content_length or 0
    lines = jobs.start_import(services().settings, owner_id(), name, request.stream, length)
    return streamed(lines, "application/x-ndjson")


@blueprint.get("/export")
def export_everything() -> flask.Response:
    response = streamed(jobs.start_export(services().settings, owner_id()), "application/json")
    response.headers.set("Content-Disposition", "attachment", filename=export.file_name())
    return response


@blueprint.get("/conversations/<id:conversation_id>/export")
def export_conversation(conversation_id: str) -> flask.Response:
    format_name = request.args.get("format", "markdown")
    file = download.conversation_file(services().database, owner_id(), conversation_id, format_name)
    return flask.send_file(io.BytesIO(file.data), file.media_type, as_attachment=True, download_name=file.name)
