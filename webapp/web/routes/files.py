"""Upload and download attachments."""

import io
import mimetypes
from pathlib import PurePosixPath

import flask
from flask import request

from webapp.chat import files
from webapp.media.kinds import PDF, TEXT
from webapp.protocol.events import Json
from webapp.store.files import File
from webapp.web.context import owner_id, services
from webapp.web.exchange import read_body

blueprint = flask.Blueprint("files", __name__, url_prefix="/api/files")


@blueprint.post("")
def upload() -> Json:
    raw = read_body(files.MAX_UPLOAD_BYTES)
    return files.upload(services().database, owner_id(), request.args.get("name", ""), raw)._asdict()


@blueprint.get("/<id:file_id>")
def download(file_id: str) -> flask.Response:
    file, data = files.download(services().database, owner_id(), file_id)
    response = flask.send_file(
        io.BytesIO(data),
        file.media_type,
        as_attachment=file.media_type == PDF,  # A PDF can hold scripts, and viewers do not run in a sandbox.
        download_name=_name_to_save_as(file),
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'; sandbox"
    response.headers["Cache-Control"] = "private, max-age=3600"
    response.vary.add("Cookie")  # The next member of this browser must ask for it.
    return response


def _name_to_save_as(file: File) -> str:
    """An image may have been converted, or have had the wrong ending all along."""
    if file.media_type in (TEXT, mimetypes.guess_type(file.name)[0]):
        return file.name
    return f"{PurePosixPath(file.name).stem}{mimetypes.guess_extension(file.media_type)}"
