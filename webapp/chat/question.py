"""What a client asks, and the turns that it adds to a conversation."""

import time
from typing import Annotated

import msgspec
import sqlalchemy as sa
from msgspec import UNSET, UnsetType

from webapp.chat.options import Id, Options, Text
from webapp.chat.titles import title_from
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store import conversations, files, turns
from webapp.store.columns import new_id
from webapp.store.conversations import Conversation
from webapp.store.turns import Node


class Question(msgspec.Struct, forbid_unknown_fields=True):
    text: Text = ""
    files: Annotated[list[Id], msgspec.Meta(max_length=600)] = []
    conversation_id: Id | None = None
    project_id: Id | None = None
    parent_id: Id | UnsetType | None = UNSET  # Unset is the end of the chosen branch; null is a new root.
    retry: Id | None = None
    settings: Options = msgspec.field(default_factory=Options)
    stream: bool = True
    standalone: bool = False
    demo: bool = False

    def __post_init__(self) -> None:
        if self.retry and (self.text or self.files or self.parent_id is not UNSET):
            raise Refusal("A retry asks the same again, so it takes no `text`, `files` or `parent_id`.")
        self.files = list(dict.fromkeys(self.files))
        if not (self.retry or self.text.strip() or self.files):
            raise Refusal("The message is empty. Give it some `text`.")
        if (self.retry or self.parent_id) and not self.conversation_id:
            raise Refusal("`retry` and `parent_id` need a `conversation_id`.")
        if self.standalone and self.conversation_id:
            raise Refusal("A `standalone` reply has no `conversation_id`.")
        if self.project_id and (self.conversation_id or self.standalone):
            raise Refusal("`project_id` is for a new conversation. To move one, PATCH it.")

    @property
    def prompt(self) -> Json:
        return {"text": self.text, "files": self.files}


def conversation_for(connection: sa.Connection, owner_id: str, question: Question) -> Conversation:
    if question.conversation_id:
        return conversations.get(connection, owner_id, question.conversation_id, lock=True)
    names = (file.name for file in files.get(connection, owner_id, question.files))
    title = title_from(question.text.strip() or ", ".join(names))
    return conversations.add(connection, owner_id, title, question.project_id)


def add_turns(
    connection: sa.Connection, conversation: Conversation, question: Question, reply_id: str, settings: Json
) -> str:
    """Returns the id of the prompt that the reply answers."""
    if question.retry:
        retried = turns.get(connection, conversation.id, question.retry)
        if retried.role != "assistant" or retried.parent_id is None:
            raise Refusal("Only a reply to a message can be retried.")
        prompt_id = retried.parent_id
    else:
        parent_id = conversation.leaf_id if question.parent_id is UNSET else question.parent_id
        if parent_id and turns.get(connection, conversation.id, parent_id).status == "streaming":
            raise Refusal("The last reply is still being written. Wait for it, or stop it.", 409)
        prompt_id = new_id()
        turns.add(connection, conversation.id, Node(prompt_id, parent_id), question.prompt)
        files.attach(connection, conversation.owner_id, prompt_id, question.files)
    turns.add(connection, conversation.id, Node(reply_id, prompt_id), None)
    conversations.update(connection, conversation, settings=settings, leaf_id=reply_id, updated_at=time.time())
    return prompt_id
