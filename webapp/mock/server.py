"""The mock as an HTTP server."""

import socket
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response, g, jsonify, request
from gevent.pywsgi import WSGIHandler, WSGIServer
from werkzeug.exceptions import HTTPException

from webapp.loopback import is_loopback
from webapp.mock.api import api
from webapp.mock.compose import new_id
from webapp.mock.control import control as control_api
from webapp.mock.errors import ApiError
from webapp.mock.playback import SOCKET
from webapp.mock.scenario import Scenario
from webapp.mock.stage import Settings, Stage

LARGEST_BODY = 128 * 1024 * 1024
BACKLOG = 2048


def serve(
    host: str,
    port: int,
    *,
    control: bool,
    settings: Settings | None = None,
    scenarios: Iterable[Scenario] = (),
) -> WSGIServer:
    """Start a mock. Without `control` nobody can script it, and it keeps no record of requests."""
    app = _create_app(Stage(settings or Settings(), scenarios, records=control), local=is_loopback(host))
    if control:
        app.register_blueprint(control_api)
    server = WSGIServer((host, port), app, backlog=BACKLOG, handler_class=_Handler, log=None)
    server.start()
    return server


class _Handler(WSGIHandler):
    def get_environ(self) -> WSGIEnvironment:
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return super().get_environ() | {SOCKET: self.socket}


def _create_app(stage: Stage, *, local: bool) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.register_blueprint(api)
    app.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
    app.register_error_handler(ApiError, _refuse)
    app.register_error_handler(HTTPException, lambda error: _refuse(ApiError(error.code)))
    app.after_request(_add_headers)

    @app.before_request
    def admit() -> None:
        g.stage, g.request_id = stage, new_id("req")
        if request.origin and not _names_loopback(request.origin):
            raise ApiError(403, "Only pages on a loopback origin may call the mock.")
        # Requests hold keys and prompts, which a site could read by pointing its own name at this machine.
        if local and request.blueprint == "control" and not _names_loopback(f"//{request.host}"):
            raise ApiError(403, "Call the control API by a loopback name, such as 127.0.0.1.")

    return app


def _refuse(error: ApiError) -> tuple[Response, int]:
    if "exchange" in g:
        g.exchange.refusal = str(error)
    return jsonify(error.body | {"request_id": g.request_id}), error.status


def _add_headers(response: Response) -> Response:
    response.headers["request-id"] = g.request_id
    if request.origin and _names_loopback(request.origin):
        response.headers["access-control-allow-origin"] = request.origin
        response.headers["access-control-allow-methods"] = "GET, POST, PATCH"
        response.headers["access-control-allow-headers"] = request.headers.get("access-control-request-headers", "")
        response.headers["access-control-expose-headers"] = "*"
    return response


def _names_loopback(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname)
    except ValueError:
        return False
