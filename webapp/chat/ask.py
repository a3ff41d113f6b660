"""Turns a question into stored turns and a running reply."""

import time

import msgspec
import sqlalchemy as sa
from msgspec import UNSET, UnsetType

from webapp.chat import options, requests
from webapp.chat.options import Id, Options, Text
from webapp.chat.policy import ChatPolicy
from webapp.chat.titles import title_from
from webapp.chat.upstreams import Upstreams
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.replies.log import Log
from webapp.replies.service import Plan, Replies
from webapp.store import conversations, turns
from webapp.store.columns import new_id
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.replies import Reply
from webapp.store.turns import Node


class Question(msgspec.Struct, forbid_unknown_fields=True):
    text: Text = ""
    conversation_id: Id | None = None
    parent_id: Id | UnsetType | None = UNSET  # Unset is the end of the chosen branch; null is a new root.
    retry: Id | None = None
    settings: Options = msgspec.field(default_factory=Options)
    stream: bool = True
    standalone: bool = False
    demo: bool = False

    def __post_init__(self) -> None:
        if self.retry and (self.text or self.parent_id is not UNSET):
            raise Refusal("A retry asks the same again, so it takes neither `text` nor `parent_id`.")
        if not (self.retry or self.text.strip()):
            raise Refusal("The message is empty. Give it some `text`.")
        if (self.retry or self.parent_id) and not self.conversation_id:
            raise Refusal("`retry` and `parent_id` need a `conversation_id`.")
        if self.standalone and self.conversation_id:
            raise Refusal("A `standalone` reply has no `conversation_id`.")


class Chat:
    def __init__(self, database: Database, upstreams: Upstreams, replies: Replies) -> None:
        self._database, self._upstreams, self._replies = database, upstreams, replies

    def ask(self, owner_id: str, question: Question, idempotency_key: str | None = None) -> Log:
        # Whatever may wait on the network comes before the transaction.
        endpoint = self._upstreams.demo if question.demo else self._upstreams.current()
        catalogue = self._upstreams.catalogue(endpoint)

        def plan(connection: sa.Connection) -> Plan:
            reply = Reply(new_id(), owner_id, conversation_id=None)
            settings, opening = question.settings.applied_to({}), {}
            if not question.standalone:
                conversation = _conversation(connection, owner_id, question)
                reply = reply._replace(conversation_id=conversation.id)
                settings = question.settings.applied_to(conversation.settings)
                opening = _add_turns(connection, conversation, question, reply.id, settings)
            model = catalogue.find(settings.get("model"))
            parameters = options.parameters(settings, model) | {"stream": question.stream}
            request = requests.describe(endpoint, parameters, question.text if question.standalone else None)
            policy = ChatPolicy(self._database, endpoint, reply, request)
            return Plan(reply, request, policy, opening | {"model": model.id})

        return self._replies.start(owner_id, idempotency_key, plan)


def _conversation(connection: sa.Connection, owner_id: str, question: Question) -> Conversation:
    if question.conversation_id:
        return conversations.get(connection, owner_id, question.conversation_id, lock=True)
    return conversations.add(connection, owner_id, title_from(question.text))


def _add_turns(
    connection: sa.Connection, conversation: Conversation, question: Question, reply_id: str, settings: Json
) -> Json:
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
        turns.add(
            connection, conversation.id, Node(prompt_id, parent_id), {"text": question.text, "files": []}
        )
    turns.add(connection, conversation.id, Node(reply_id, prompt_id), None)
    conversations.update(
        connection, conversation, settings=settings, leaf_id=reply_id, updated_at=time.time()
    )
    return {"prompt_id": prompt_id, "title": conversation.title}
