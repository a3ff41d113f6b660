"""Every refusal has the Messages API's error shape."""

import flask
from werkzeug.exceptions import HTTPException

from webapp.errors import Refusal


def install(app: flask.Flask) -> None:
    app.register_error_handler(Refusal, _refuse)
    app.register_error_handler(HTTPException, _translate)


def _refuse(refusal: Refusal) -> flask.Response:
    if flask.request.accept_mimetypes.best == "text/html":  # A person opened it in a browser.
        return flask.Response(flask.render_template("refusal.html", refusal=refusal), refusal.status)
    response = flask.jsonify(type="error", error={"type": refusal.type, "message": str(refusal)})
    response.status_code = refusal.status
    return response


def _translate(error: HTTPException) -> flask.Response:
    response = _refuse(Refusal(error.description or error.name, error.code or 500))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response
