"""Ask, follow, stop, read and inspect a reply."""

import flask
from flask import request
from werkzeug.http import parse_set_header

from webapp.chat import inspection
from webapp.chat.question import Question
from webapp.protocol.events import Json
from webapp.replies.log import Log
from webapp.store.replies import Reply
from webapp.web.context import owner_id, services
from webapp.web.exchange import idempotency_key, last_event_id, read_json, streamed, whole_number

blueprint = flask.Blueprint("replies", __name__, url_prefix="/api/replies")


@blueprint.post("")
def ask() -> flask.Response:
    after = last_event_id()
    return _following(services().chat.ask(owner_id(), read_json(Question), idempotency_key()), after)


@blueprint.get("/<id:reply_id>/events")
def follow(reply_id: str) -> flask.Response:
    return _following(services().replies.log(_own_reply(reply_id)), last_event_id())


@blueprint.post("/<id:reply_id>/stop")
def stop(reply_id: str) -> tuple[Json, int]:
    services().replies.signal(_own_reply(reply_id), {"type": "stop"})
    return {}, 202


@blueprint.get("/<id:reply_id>")
def read(reply_id: str) -> Json:
    return services().replies.read(_own_reply(reply_id))


@blueprint.get("/<id:reply_id>/log")
def timed_log(reply_id: str) -> Json:
    after = whole_number("after", request.args.get("after"))
    return inspection.timed_events(services().replies.log(_own_reply(reply_id)), after)


@blueprint.get("/<id:reply_id>/request")
def sent_request(reply_id: str) -> Json:
    reply, round_number = _own_reply(reply_id), whole_number("round", request.args.get("round"))
    return inspection.request_as_sent(services().database, services().replies, reply, round_number)


def _own_reply(reply_id: str) -> Reply:
    return services().replies.find(owner_id(), reply_id)


def _following(log: Log, after: int) -> flask.Response:
    return streamed(log.follow(after, gather="gather" in parse_set_header(request.headers.get("Prefer"))))
