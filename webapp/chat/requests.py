"""A reply's request: stored as parameters and references, and rebuilt whenever it is sent or inspected."""

import hashlib
from dataclasses import replace

import msgspec
import sqlalchemy as sa

from webapp.chat import attachments
from webapp.chat.history import Exchange, build_messages, container_of
from webapp.protocol.events import Json
from webapp.store import turns
from webapp.store.replies import Reply
from webapp.upstream.endpoint import Endpoint

PATH = "/v1/messages"


def describe(
    endpoint: Endpoint, parameters: Json, *, documents: bool, project_files: list[str], prompt: Json | None
) -> Json:
    """All that is stored of a request: neither the key nor the history. Only a standalone one has a `prompt`."""
    bound_to = (
        "demo" if endpoint.demo else endpoint.base_url,
        parameters.get("system"),
        parameters.get("tools"),
        documents,
        project_files,
    )
    return {
        "url": endpoint.base_url + PATH,
        "headers": endpoint.public_headers,
        "auth": endpoint.auth_scheme,
        "parameters": parameters,
        "binding": hashlib.sha256(msgspec.json.encode(bound_to, order="sorted")).hexdigest()[:16],
        "documents": documents,
        "project_files": project_files,
        "prompt": prompt,
    }


def offered_tools(request: Json) -> list[str]:
    """The tools that Rillet runs, as opposed to the API."""
    return [tool["name"] for tool in request.get("parameters", {}).get("tools", ()) if "input_schema" in tool]


def load_branch(connection: sa.Connection, reply: Reply, request: Json) -> list[Exchange]:
    """The exchanges up to and including this reply's. The project's files go ahead of the first prompt's own."""
    branch: list[Exchange] = []

    def exchange(prompt: Json) -> Exchange:
        file_ids = [*(() if branch else request["project_files"]), *prompt["files"]]
        blocks = attachments.blocks(connection, reply.owner_id, file_ids, documents=request["documents"])
        return Exchange(prompt["text"], blocks)

    if reply.conversation_id is None:
        return [_asked_with(exchange(request["prompt"]), request)]
    for turn in turns.branch(connection, reply.conversation_id, reply.id):
        if turn.content:
            branch.append(exchange(turn.content))
        elif branch:
            # An import may hold two replies in a row.
            asked = exchange({"text": "", "files": []}) if branch[-1].outcome else branch.pop()
            branch.append(replace(_asked_with(asked, turn.request or {}), outcome=turn.outcome or {}))
    return branch


def body(request: Json, branch: list[Exchange], so_far: Json) -> Json:
    """`so_far` is what the reply's own earlier rounds came to."""
    branch = [*branch[:-1], replace(branch[-1], outcome=so_far)]
    container = {"container": found} if (found := container_of(branch)) else {}
    return {**request["parameters"], **container, "messages": build_messages(branch)}


def _asked_with(exchange: Exchange, request: Json) -> Exchange:
    return replace(exchange, binding=request.get("binding"), offered_tools=offered_tools(request))
