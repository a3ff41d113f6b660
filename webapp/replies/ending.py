"""How a reply ends. It is `streaming` until it gets exactly one of these."""

import logging
from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec
import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.replies.log import Log, frame
from webapp.replies.transcript import Transcript
from webapp.store import ledger, replies
from webapp.store.budgets import Tab
from webapp.store.ledger import Line
from webapp.upstream.errors import UpstreamError
from webapp.usage import charges
from webapp.usage.prices import Prices

logger = logging.getLogger("rillet")

LOGGED = ("model", "stop_reason", "first_token_ms", "duration_ms", "input_tokens", "output_tokens")


class Cause(NamedTuple):
    status: Literal["complete", "stopped", "failed", "interrupted"]
    error: Json | None = None


COMPLETE = Cause("complete")
STOPPED = Cause("stopped")
SHUT_DOWN = Cause("interrupted", {"type": "shutdown", "message": "Rillet was shut down during this reply."})
ORPHANED = Cause("interrupted", {"type": "server_died", "message": "Rillet stopped running during this reply."})
OUR_BUG = Cause("failed", {"type": "internal_error", "message": "Rillet had an error of its own. Its log has more."})


def because_of(error: UpstreamError) -> Cause:
    return Cause("interrupted" if error.kind in ("cut_off", "stalled") else "failed", error.as_json())


def reply_end(event_id: int, status: str, outcome: Json, *, saved: bool = True) -> bytes:
    event = {"type": "reply_end", "status": status, "error": outcome["error"], "summary": outcome["summary"]}
    return frame(event_id, "reply_end", msgspec.json.encode(event | {"saved": saved}))


@dataclass
class Ending:
    reply_id: str
    status: str
    outcome: Json
    log: Log
    request_id: str | None
    charge: Line

    @classmethod
    def of(cls, tab: Tab, cause: Cause, log: Log, transcript: Transcript, ms: int, prices: Prices) -> "Ending":
        """Never raises, since a reply without an ending would stream for ever."""
        contents = transcript.contents()
        request_id = transcript.rounds[-1].request_id if transcript.rounds else None
        folds = [each.fold for each in transcript.rounds]
        try:
            summary = transcript.summary(contents["messages"], ms)
            summary |= {"cost": prices.cost(contents["messages"]), "scripted": tab.scripted}
            charge = charges.line_for(tab, folds, prices, abandoned=cause.status != "failed")
        except Exception:
            logger.exception("A reply could not be summed up")
            outcome = _text_only(contents["messages"], ms, scripted=tab.scripted)
            charge = charges.line_for(tab, [], prices, abandoned=False)
            return cls(tab.reply_id, OUR_BUG.status, outcome, log, request_id, charge)
        outcome = contents | {"error": cause.error, "summary": summary}
        return cls(tab.reply_id, cause.status, outcome, log, request_id, charge)

    def store(self, connection: sa.Connection) -> bool:
        """False if the reply had ended already. An outcome that cannot be encoded must not fail the group's commit."""
        try:
            return self._store(connection)
        except sa.exc.DBAPIError:
            raise
        except Exception:
            logger.exception("A reply could not be stored whole")
        summary = self.outcome["summary"]
        self.status = OUR_BUG.status
        self.outcome = _text_only(self.outcome["messages"], summary["duration_ms"], scripted=summary["scripted"])
        return self._store(connection)

    def _store(self, connection: sa.Connection) -> bool:
        return replies.end(connection, self.reply_id, self.status, self.outcome, self.log.compressed(self.frame()))

    def frame(self, *, saved: bool = True) -> bytes:
        return reply_end(len(self.log.frames) + 1, self.status, self.outcome, saved=saved)

    def report(self) -> None:
        """One line for the operator, with none of the reply's text."""
        facts = {
            "id": self.reply_id,
            "status": self.status,
            "error": (self.outcome["error"] or {}).get("type"),
        }
        facts |= {name: self.outcome["summary"][name] for name in LOGGED} | {"request_id": self.request_id}
        shown = (f"{name}={msgspec.json.encode(value).decode()}" for name, value in facts.items() if value is not None)
        logger.info("reply %s", " ".join(shown))


def save(connection: sa.Connection, endings: list[Ending]) -> None:
    """Only the ending that gives up the lease is charged, so a commit that is repeated is not paid for twice."""
    ledger.add(connection, [end.charge for end in endings if end.store(connection)])


def _text_only(messages: list[Json], ms: int, *, scripted: bool) -> Json:
    """The outcome of a reply whose own brought out a bug of ours."""
    blocks = (block for message in messages for block in message["content"])
    texts = [{"type": "text", "text": block["text"]} for block in blocks if block["type"] == "text"]
    nothing = Transcript()
    return nothing.contents() | {
        "messages": [{"role": "assistant", "content": texts, "usage": {}}],
        "error": OUR_BUG.error,
        "summary": nothing.summary([], ms) | {"cost": None, "scripted": scripted},
    }
