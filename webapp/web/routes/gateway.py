"""The Messages API's own routes, for programs with an app key."""

import contextlib
from urllib.parse import quote

import flask
from flask import request
from werkzeug.wsgi import ClosingIterator

from webapp import values
from webapp.errors import Refusal
from webapp.gateway import follower
from webapp.gateway.follower import Manner, Response
from webapp.gateway.request import FORWARDED_HEADERS, MAX_BODY_BYTES, Request
from webapp.gateway.service import Caller
from webapp.hang_up import on_hang_up
from webapp.protocol.events import Json
from webapp.web.context import services
from webapp.web.exchange import idempotency_key, last_event_id, read_body, streamed

blueprint = flask.Blueprint("gateway", __name__, url_prefix="/v1")


@blueprint.post("/messages")
def create_message() -> flask.Response:
    gateway, caller, after = services().gateway, _caller(), last_event_id()
    manner = Manner(_switch("Rillet-Resumable"), _switch("Rillet-Whole-Tool-Inputs"))
    call = gateway.start(caller, _as_it_came(), manner, idempotency_key())
    with contextlib.ExitStack() as attendance:
        if not manner.resumable:
            attendance.callback(gateway.stop, call)
            attendance.enter_context(on_hang_up(request.environ["gunicorn.socket"], lambda: gateway.stop(call)))
        response = follower.respond(call.log, after)
        if not isinstance(response.body, bytes):
            response = response._replace(body=ClosingIterator(response.body, attendance.pop_all().close))
        return _sent(response)


@blueprint.post("/messages/count_tokens")
@blueprint.get("/models")
@blueprint.get("/models/<model>")
def look_up(model: str | None = None) -> flask.Response:
    if model and not model.strip("."):
        flask.abort(404)  # As a path, it would lead out of /v1/models.
    return _sent(services().gateway.look_up(_caller(), _as_it_came()))


@blueprint.get("/replies/<id:reply_id>/events")
def resume(reply_id: str) -> flask.Response:
    return _sent(follower.respond(services().gateway.find(_caller(), reply_id).log, last_event_id()))


@blueprint.post("/replies/<id:reply_id>/stop")
def stop(reply_id: str) -> tuple[Json, int]:
    services().gateway.stop(services().gateway.find(_caller(), reply_id))
    return {}, 202


def _caller() -> Caller:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    shown = (request.headers.get("X-Api-Key", ""), token if scheme.lower() == "bearer" else "")
    caller = services().gateway.admit([secret.strip() for secret in shown if secret.strip()])
    flask.g.owner_id = caller.key.owner_id
    return caller


def _switch(header: str) -> bool:
    try:
        return values.switch(request.headers.get(header, "false"))
    except ValueError as error:
        raise Refusal(f"`{header}` {error}.") from None


def _as_it_came() -> Request:
    query = request.query_string.decode("latin-1")
    return Request(
        quote(request.path) + (f"?{query}" if query else ""),
        {name: request.headers[name] for name in FORWARDED_HEADERS if name in request.headers},
        read_body(MAX_BODY_BYTES) if request.method == "POST" else None,
    )


def _sent(response: Response) -> flask.Response:
    sent = flask.Response(response.body) if isinstance(response.body, bytes) else streamed(response.body)
    sent.status_code = response.status
    sent.headers.update(response.headers)
    return sent
