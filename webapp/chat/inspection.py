"""What the inspector shows of a reply."""

import gevent
import msgspec

from webapp.chat import requests
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.log import Log
from webapp.replies.service import Replies
from webapp.replies.transcript import Transcript
from webapp.store import replies
from webapp.store.database import Database
from webapp.store.replies import Reply

EVENTS_PER_TURN = 2000


def timed_events(log: Log, after: int) -> Json:
    events, status = [], "streaming"
    for entry in log.entries(after):
        events.append(msgspec.Raw(msgspec.json.encode(entry._asdict())))
        if entry.event == "reply_end":
            status = entry.data["status"]
        elif log.ending and entry.id % EVENTS_PER_TURN == 0:  # A log that grew meanwhile would be read with a gap.
            gevent.sleep(0.001)  # A long reply's log would hold up every stream.
    return {"status": status, "events": events}


def request_as_sent(database: Database, service: Replies, reply: Reply, round_number: int) -> Json:
    """Rebuilt by the code that built it, from the log as it stood when that round began."""
    log = service.log(reply) if round_number else Log()
    return database.offload(lambda threaded: _rebuilt(threaded, reply, log, round_number))


def _rebuilt(database: Database, reply: Reply, log: Log, round_number: int) -> Json:
    """In a thread, since reading and encoding a branch's attachments would hold up every stream."""
    with database.read() as connection:
        request = replies.request_of(connection, reply.id)
        if request is None:
            raise Refusal("Rillet did not make this reply's request.", 404)
        if "verbatim" in request:
            return _shown(request, _verbatim(request["verbatim"]))
        branch = requests.load_branch(connection, reply, request)
    transcript, rounds_to_pass = Transcript(), round_number
    for entry in log.entries():
        if entry.event == "reply_round" and (rounds_to_pass := rounds_to_pass - 1) < 0:
            break
        transcript.add(entry.typed, entry.ms)
    else:
        if round_number:
            raise Refusal("This reply has no such round.", 404)
    return _shown(request, requests.body(request, branch, transcript.contents()))


def _verbatim(body: str | None) -> msgspec.Raw:
    """A gateway call's body is stored as it came."""
    if body is None:
        raise Refusal("This request was too large to keep.", 404)
    return msgspec.Raw(body)


def _shown(request: Json, body: object) -> Json:
    return {name: request[name] for name in ("url", "headers", "auth")} | {"body": body}
