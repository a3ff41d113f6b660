"""A reply as the HTTP API shows it."""

from webapp.protocol.events import Json
from webapp.store.replies import Reply


def present(reply: Reply, outcome: Json | None) -> Json:
    shown: Json = {"messages": [], "tool_results": {}, "error": None, "summary": None}
    shown |= {name: value for name, value in (outcome or {}).items() if name in shown}
    return {"id": reply.id, "conversation_id": reply.conversation_id, "status": reply.status, **shown}
