"""Turns a question into stored turns and a running reply."""

from typing import NamedTuple

import sqlalchemy as sa

from webapp.chat import attachments, errands, model_titles, options, projects, requests, tool_use
from webapp.chat.options import Options
from webapp.chat.policy import ChatPolicy
from webapp.chat.question import Question, add_turns, conversation_for
from webapp.chat.upstreams import Upstreams
from webapp.protocol.events import Json
from webapp.replies.log import Log
from webapp.replies.service import Plan, Replies
from webapp.settings import Settings
from webapp.store import conversations, files, turns
from webapp.store.budgets import Tab
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.ledger import NO_KEY
from webapp.store.replies import Reply
from webapp.tools.tool import Tool
from webapp.tools.toolbox import Toolbox
from webapp.upstream.endpoint import Endpoint
from webapp.usage.meter import Meter


class Place(NamedTuple):
    """Where a reply stands, and what it takes from there."""

    reply: Reply
    settings: Json
    own_files: list[str]
    project_files: list[str]
    opening: Json


class Chat:
    def __init__(
        self, settings: Settings, database: Database, upstreams: Upstreams, replies: Replies, toolbox: Toolbox
    ) -> None:
        self._settings, self._database, self._upstreams = settings, database, upstreams
        self._replies, self._toolbox = replies, toolbox

    def ask(self, owner_id: str, question: Question, idempotency_key: str | None = None) -> Log:
        # Whatever may wait on the network comes before the transaction.
        endpoint = self._upstreams.demo if question.demo else self._upstreams.current()
        catalogue = self._upstreams.catalogue(endpoint)
        tools = self._tools_for(owner_id, question, endpoint)

        def plan(connection: sa.Connection) -> Plan:
            place = _standalone(owner_id, question) if question.standalone else _placed(connection, owner_id, question)
            model = catalogue.find(place.settings.get("model"))
            attached = files.get(connection, owner_id, place.project_files + place.own_files)
            attachments.check_room(attached, model)
            request = requests.describe(
                endpoint,
                options.parameters(place.settings, model, tools.values()) | {"stream": question.stream},
                documents=model.documents,
                project_files=place.project_files,
                prompt=question.prompt if question.standalone else None,
            )
            tab = Tab(place.reply.id, owner_id, NO_KEY, model.id, endpoint.demo)
            meter = Meter(self._replies.prices, tab, request["parameters"]["max_tokens"])
            policy = ChatPolicy(
                self._settings,
                self._database,
                endpoint,
                model,
                place.reply,
                request,
                tools,
                bool(attached),
                meter,
            )
            retitle = None
            if not question.conversation_id:
                retitle = model_titles.suggest(
                    connection, self._database, self.errand, place.reply, model.id, question.text
                )
            return Plan(place.reply, request, policy, place.opening | {"model": model.id}, meter, beside=retitle)

        return self._replies.start(owner_id, idempotency_key, plan)

    def errand(self, owner_id: str, prompt: str, model: str, max_tokens: int) -> str:
        """The model's whole answer to one prompt, outside any conversation. Thinking counts toward `max_tokens`."""
        thinks_only_if_asked = self._upstreams.catalogue(self._upstreams.current()).find(model).thinking == "enabled"
        settings = Options(model=model, max_tokens=max_tokens, effort=None if thinks_only_if_asked else "low")
        log = self.ask(owner_id, Question(prompt, settings=settings, standalone=True))
        return errands.answer(self._database, log)

    def _tools_for(self, owner_id: str, question: Question, endpoint: Endpoint) -> dict[str, Tool]:
        saved: Json = {}
        if question.conversation_id:
            with self._database.read() as connection:
                saved = conversations.get(connection, owner_id, question.conversation_id).settings
        offer = tool_use.Offer(self._database, self._toolbox, owner_id)
        usual = not question.standalone and offer.on_by_default(endpoint)
        return offer.tools() if question.settings.applied_to(saved).get("tools", usual) else {}


def _standalone(owner_id: str, question: Question) -> Place:
    return Place(Reply(new_id(), owner_id, None), question.settings.applied_to({}), question.files, [], {})


def _placed(connection: sa.Connection, owner_id: str, question: Question) -> Place:
    conversation = conversation_for(connection, owner_id, question)
    reply = Reply(new_id(), owner_id, conversation.id)
    settings = question.settings.applied_to(conversation.settings)
    prompt_id = add_turns(connection, conversation, question, reply.id, settings)
    settings, project_files = projects.applied(connection, conversation, settings)
    own_files = question.files
    if question.conversation_id:
        own_files = turns.file_ids_on_branch(connection, conversation.id, prompt_id)
    return Place(reply, settings, own_files, project_files, {"prompt_id": prompt_id, "title": conversation.title})
