"""A conversation's chosen branch as a Markdown document."""

import re
from collections.abc import Iterator

import sqlalchemy as sa

from webapp.protocol.events import is_tool_call
from webapp.store import files, turns
from webapp.store.conversations import Conversation
from webapp.transfer.export import read_turns
from webapp.transfer.markup import escaped, link
from webapp.transfer.records import Answer, Prompt

FENCE = re.compile(r"^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)$", re.MULTILINE)
ENDINGS = {"stopped": "Stopped.", "failed": "Failed.", "interrupted": "Interrupted."}


def document(connection: sa.Connection, conversation: Conversation) -> bytes:
    parts = [f"# {escaped(conversation.title)}"]
    for turn in read_turns(connection, turns.path_to(turns.tree(connection, conversation.id), conversation.leaf_id)):
        parts += _prompt(connection, conversation.owner_id, turn) if isinstance(turn, Prompt) else _answer(turn)
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _prompt(connection: sa.Connection, owner_id: str, prompt: Prompt) -> Iterator[str]:
    yield "## You"
    found = files.find(connection, owner_id, prompt.files)
    yield from (f"*Attached: {escaped(found[file_id].name)}*" for file_id in prompt.files)
    yield _closed(prompt.text)


def _answer(answer: Answer) -> Iterator[str]:
    messages = answer.outcome["messages"]
    model = messages[-1].get("model") if messages else None
    yield f"## Assistant ({escaped(str(model))})" if model else "## Assistant"
    run = ""
    sources: dict[str, str] = {}
    for block in (block for message in messages for block in message["content"]):
        if block["type"] == "text":
            run += block["text"]
            sources |= _sources(block.get("citations"))
            continue
        yield _closed(run)
        run = ""
        if is_tool_call(block):
            yield f"*Used the tool {escaped(str(block.get('name')))}.*"
    yield _closed(run)
    if sources:
        yield "Sources:\n\n" + "\n".join(f"- {link(title, url)}" for url, title in sources.items())
    if answer.status in ENDINGS:
        yield f"*{ENDINGS[answer.status]}*"


def _sources(citations: object) -> Iterator[tuple[str, str]]:
    """Each web page's address and title. An imported reply's citations may have any shape."""
    for citation in citations if isinstance(citations, list) else ():
        match citation:
            case {"url": str(url), **rest} if url:
                yield url, str(rest.get("title") or url)


def _closed(text: str) -> str:
    """A fence that is left open would swallow the turns that follow."""
    opening = ""
    for fence, rest in FENCE.findall(text):
        if not opening:
            opening = fence
        elif fence.startswith(opening) and not rest.strip():
            opening = ""
    return f"{text.rstrip()}\n{opening}".strip("\n")
