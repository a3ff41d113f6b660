"""Replies that Rillet asks for itself: titles and summaries."""

from webapp.errors import Refusal
from webapp.protocol.events import Json, text_in
from webapp.replies.log import Log
from webapp.replies.transcript import Transcript
from webapp.store import replies
from webapp.store.database import Database


class ContextFull(Refusal):
    def __init__(self) -> None:
        super().__init__("The text is too long for the model.", 413)


def answer(database: Database, log: Log) -> str:
    """Waits for the whole text. The reply is not kept: it quotes a conversation, whose deletion it must not outlive."""
    for _ in log.follow(0):
        pass
    entries = list(log.entries())
    with database.write() as connection:
        replies.forget(connection, [entries[0].data["reply_id"]])
    return _answer_text(Transcript.of(entries).contents()["messages"], entries[-1].data)


def _answer_text(messages: list[Json], ending: Json) -> str:
    error, stop_reason = ending["error"] or {}, (ending["summary"] or {}).get("stop_reason")
    if error.get("type") == "context_full" or stop_reason == "model_context_window_exceeded":
        raise ContextFull
    if ending["status"] != "complete":
        raise Refusal(error.get("message", "The reply was stopped."), 502)
    text = text_in(block for message in messages for block in message["content"]).strip()
    if not text or stop_reason in ("refusal", "max_tokens"):
        raise Refusal(f"The model did not give a whole answer ({stop_reason}).", 502)
    return text
