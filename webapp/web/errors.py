"""Every refusal has the Messages API's error shape."""

import flask
from flask import request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, NotFound

from webapp.errors import Refusal
from webapp.protocol import events

GATEWAY = "/v1/"  # Its clients are programs, whatever they say that they accept.


class SignInNeeded(Refusal):
    def __init__(self) -> None:
        super().__init__("Sign in to go on.", 401)


def install(app: flask.Flask) -> None:
    app.register_error_handler(SignInNeeded, _send_to_sign_in)
    app.register_error_handler(Refusal, _refuse)
    app.register_error_handler(HTTPException, _translate)


def _opened_in_a_browser() -> bool:
    return "text/html" in request.accept_mimetypes.values() and not request.path.startswith(GATEWAY)


def _send_to_sign_in(refusal: Refusal) -> Response:
    if not _opened_in_a_browser():
        return _refuse(refusal)
    place = request.full_path.removesuffix("?")
    return flask.redirect(flask.url_for("entrance.sign_in_page", next=None if place == "/" else place), 303)


def _refuse(refusal: Refusal) -> flask.Response:
    if _opened_in_a_browser():
        page = flask.render_template("refusal.html", refusal=refusal)
        return flask.make_response(page, refusal.status, refusal.headers)
    return flask.make_response(events.error(refusal.type, str(refusal)), refusal.status, refusal.headers)


def _translate(error: HTTPException) -> flask.Response:
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    words = "There is nothing at this address." if isinstance(error, NotFound) else error.description or error.name
    return _refuse(Refusal(words, error.code or 500, headers))
