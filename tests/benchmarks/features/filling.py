"""Fills a database in bulk with what years of use would leave there."""

import itertools
import time
from datetime import timedelta

import msgspec

from tests.benchmarks.features.texts import CHARS_PER_TOKEN, Writer
from tests.support.accounts import PASSWORD
from webapp.accounts import keys, members, passwords
from webapp.accounts.members import LOCAL_OWNER
from webapp.chat.files import prepared
from webapp.chat.search import index
from webapp.chat.search.words import words_in
from webapp.replies.ending import COMPLETE, Ending
from webapp.replies.log import Log
from webapp.replies.transcript import Transcript
from webapp.store import conversations, files, ledger, projects, search, transfer
from webapp.store.budgets import Tab
from webapp.store.transfer import WholeTurn
from webapp.usage.calendar import today
from webapp.usage.prices import Prices

MODELS = ("claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5")
KEYS_EACH = 3
YEAR_SECONDS = 365 * 86_400
DELTA_CHARS = 16
LAST_WORDS = "That is all."
REQUEST = {
    "url": "http://127.0.0.1/v1/messages",
    "headers": {},
    "auth": "x-api-key",
    "parameters": {"model": MODELS[0], "max_tokens": 128_000, "stream": True},
    "binding": "stored",
    "documents": True,
    "project_files": [],
    "prompt": None,
}


def fill(database, size):
    """Ada owns every conversation. Turn N of conversation C is `C-N`, and three are pinned:

    `long` has two branches, which part at their first turn; `essay` is one long reply; `attached` has the files.
    """
    with database.write() as connection:
        _add_team(connection, size)
    filler = _Filler(database, size)
    filler.add_usual_conversations()
    filler.add_outstanding_conversations()
    index.catch_up(database)


def _add_team(connection, size):
    """Every member uses every model with each of their keys, every day."""
    password_hash, chance, key_ids = passwords.hashed(PASSWORD), Writer().random, []
    for number in range(size.members):
        owner = members.add(connection, f"Member {number}" if number else "Ada", password_hash).id
        key_ids += [(owner, keys.create(connection, owner, keys.NewKey(f"App {n}"))[0].id) for n in range(KEYS_EACH)]
    for age in reversed(range(size.days)):
        day, lines = (today() - timedelta(age)).isoformat(), []
        for (owner, key_id), model in itertools.product(key_ids, MODELS):
            calls = chance.randint(1, 100)
            tokens = (calls * chance.randint(1, most) for most in (20_000, 6000, 900, 1500))
            lines.append(ledger.Line(owner, day, key_id, model, calls, *tokens, 0, 0, 0, calls * chance.random() / 40))
        ledger.add(connection, lines)


class _Filler:
    def __init__(self, database, size):
        self._database, self._size = database, size
        self._writer, self._prices = Writer(), Prices({})
        self._now = time.time()

    def add_usual_conversations(self):
        writer, count = self._writer, self._size.conversations
        with self._database.write() as connection:
            for number in range(self._size.projects):
                project = projects.Project(f"project-{number}", LOCAL_OWNER, writer.text(2), writer.text(200))
                projects.put(connection, project)
            for number in range(count):
                texts = writer.turns(1 + int(writer.random.expovariate(1 / 4.5)), chinese=number % 10 == 9)
                when = self._now - YEAR_SECONDS * (count - number) / count
                project_id = f"project-{number // 5 % self._size.projects}" if number % 5 == 0 else None
                turns = self._branch(f"chat-{number}", texts, when)
                self._add(connection, f"chat-{number}", turns, project_id=project_id, archived=number % 20 == 7)

    def add_outstanding_conversations(self):
        writer, size, when = self._writer, self._size, self._now - 3600

        def long_branch(name, later):
            texts = writer.turns(size.turns // 2)
            return self._branch(name, [*texts[:-1], f"{texts[-1]}\n\n{LAST_WORDS}"], when + later)

        with self._database.write() as connection:
            branches = long_branch("other", 0) + long_branch("long", 10)
            self._add(connection, "long", branches, pinned=True)
            texts = [writer.prompt(), f"{writer.reply(size.tokens)}\n\n{LAST_WORDS}"]
            self._add(connection, "essay", self._branch("essay", texts, when), pinned=True)
            file_ids = [f"file-{number}" for number in range(size.attachments)]
            for number, file_id in enumerate(file_ids):
                file, data = prepared(*writer.file(number))
                files.add(connection, LOCAL_OWNER, file._replace(id=file_id), data)
            turns = self._branch("attached", [writer.prompt(), LAST_WORDS], when)
            turns[0].content["files"] = file_ids
            self._add(connection, "attached", turns, pinned=True)

    def _add(self, connection, name, turns, **fields):
        title, times = self._writer.text(5), (turns[0].created_at, turns[-1].created_at)
        conversation = conversations.Conversation(name, LOCAL_OWNER, title, {}, *times, turns[-1].id, **fields)
        conversations.insert(connection, conversation)
        transfer.add_turns(connection, conversation, turns)
        texts = ((turn.id, index.text_of(connection, LOCAL_OWNER, turn)) for turn in turns)
        search.add(connection, [search.Entry(name, turn_id, words_in(text)) for turn_id, text in texts])
        index.add_titles(connection)

    def _branch(self, name, texts, when):
        turns = []
        for at, text in enumerate(texts):
            place = (f"{name}-{at}", turns[-1].id if turns else None, when + at / 1000)
            turns.append(self._reply(place, text) if at % 2 else WholeTurn(*place, {"text": text, "files": []}))
        return turns

    def _reply(self, place, text):
        """With its whole log, as if it had been streamed."""
        log, transcript = Log(), Transcript()
        for at, event in enumerate(_events(place[0], text)):
            log.append(event["type"], msgspec.json.encode(event), 20 * at)
            transcript.add(event, 20 * at)
        tab = Tab(place[0], LOCAL_OWNER, "", MODELS[0], scripted=False)
        end = Ending.of(tab, COMPLETE, log, transcript, log.times[-1], self._prices)
        cost = end.outcome["summary"]["cost"]["total"]
        return WholeTurn(*place, None, end.outcome, end.status, cost, REQUEST, log.compressed(end.frame()))


def _events(reply_id, text):
    message = {"id": reply_id, "type": "message", "role": "assistant", "model": MODELS[0], "content": []}
    yield {"type": "reply_start", "reply_id": reply_id}
    yield {"type": "reply_round", "status": 200, "request_id": reply_id, "headers": {}}
    yield {"type": "message_start", "message": message | {"usage": {"input_tokens": 2000, "output_tokens": 1}}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for at in range(0, len(text), DELTA_CHARS):
        delta = {"type": "text_delta", "text": text[at : at + DELTA_CHARS]}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    usage = {"output_tokens": len(text) // CHARS_PER_TOKEN}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}
