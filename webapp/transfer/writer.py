"""Stores conversations in transactions of one size: many short ones together, and a long one in pieces.

Most of an import's time goes to the search index and the disk, and both cost far less for each turn in bulk.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from webapp.chat.search import index
from webapp.chat.search.words import words_in
from webapp.store import conversations, search, transfer
from webapp.store.batches import Batches
from webapp.store.conversations import Conversation
from webapp.store.database import Database
from webapp.store.search import Entry
from webapp.store.transfer import WholeTurn
from webapp.transfer.intake import Arrival, Intake
from webapp.transfer.records import ConversationRecord
from webapp.transfer.report import Flaw, Tally

BATCH_WEIGHT = 3_000_000  # Holds SQLite's lock for about 40 ms.
TURN_WEIGHT = 2000  # Of its rows, however little they hold.
# SQLite's driver keeps each statement that a connection has run, and with it the buffers of a part of the search index.
BATCHES_PER_CONNECTION, ROWS_PER_INSERT = 5, 25


class _Piece(NamedTuple):
    arrival: Arrival
    name: str
    turns: list[WholeTurn]
    entries: list[Entry]


class Writer:
    """Counts a conversation only once it is stored."""

    def __init__(self, database: Database, tally: Tally) -> None:
        self._database, self._batches, self._tally = database, Batches(database), tally
        self._pieces: list[_Piece] = []
        self._weight = self._stored_batches = 0
        self._thread = ThreadPoolExecutor(1)
        self._checkpoint: Future[None] | None = None

    def add(self, record: ConversationRecord, intake: Intake, name: str, flaws: set[Flaw]) -> None:
        self.settle(record.id)
        arrival = intake.arrival(record)
        if Flaw.NO_BRANCH not in arrival.flaws:  # A later part may bring what an earlier one lacked.
            self._tally.flaws[Flaw.NO_BRANCH].pop(record.id, None)
        for flaw in flaws | arrival.flaws:
            self._tally.flaws[flaw].setdefault(record.id, name)
        if not record.turns:
            self._tally.empty.add(record.id)
        if arrival.turns:
            self._queue(arrival, name)
        else:
            self._tally.count(record.id, arrival.result)

    def settle(self, record_id: str) -> None:
        """Stores what waits of this conversation, since what is new in a later part depends on it."""
        if any(piece.arrival.record_id == record_id for piece in self._pieces):
            self.flush()

    def flush(self) -> None:
        pieces, self._pieces, self._weight = self._pieces, [], 0
        if pieces:
            self._wait_for_disk()
            self._store(pieces)
            self._stored_batches += 1
            if self._stored_batches % BATCHES_PER_CONNECTION == 0:
                with self._database.read() as connection:
                    connection.invalidate()
            self._checkpoint = self._thread.submit(self._database.checkpoint)  # While the next batch is read.

    def close(self) -> None:
        with self._thread:
            self.flush()
            self._wait_for_disk()

    def _queue(self, arrival: Arrival, name: str) -> None:
        conversation, piece = arrival.conversation, None
        with self._database.read() as connection:
            for turn in arrival.turns:
                if piece is None:
                    self._pieces.append(piece := _Piece(arrival, name, [], []))
                words = words_in(index.text_of(connection, conversation.owner_id, turn))
                piece.turns.append(turn)
                piece.entries.append(Entry(conversation.id, turn.id, words))
                self._weight += _weight(turn, words)
                if self._weight > BATCH_WEIGHT:
                    self.flush()
                    if self._tally.has_failed(arrival.record_id):
                        return
                    piece = None

    def _wait_for_disk(self) -> None:
        if self._checkpoint:
            self._checkpoint.result()

    def _store(self, pieces: list[_Piece]) -> None:
        try:
            with self._batches.write() as connection:
                _write(connection.execution_options(insertmanyvalues_page_size=ROWS_PER_INSERT), pieces)
        except sa.exc.IntegrityError:
            if len(pieces) == 1:
                return self._tally.fail(pieces[0].arrival.record_id, pieces[0].name, "an id in it is in use already")
            for piece in pieces:
                self._store([piece])
        else:
            for piece in pieces:
                self._tally.count(piece.arrival.record_id, piece.arrival.result)
        return None


def _weight(turn: WholeTurn, words: str) -> int:
    """A byte takes several times as long to index as to store."""
    return TURN_WEIGHT + 4 * len(words) + len(msgspec.json.encode(turn))


def _write(connection: sa.Connection, pieces: list[_Piece]) -> None:
    """Leaves conversations that can be used as they are, should the import stop here."""
    entries = []
    for arrival, _, turns, its_entries in pieces:
        imported = arrival.conversation
        here = conversations.find(connection, imported.owner_id, imported.id, lock=True)
        if here is None:
            transfer.add_conversation(connection, imported._replace(leaf_id=_leaf(imported, turns[0].id, turns)))
            entries.append(Entry(imported.id, None, words_in(imported.title)))
        elif imported.updated_at >= here.updated_at:  # One that has gone on in Rillet since keeps its branch.
            leaf_id = _leaf(imported, here.leaf_id, turns)
            conversations.update(connection, here, updated_at=imported.updated_at, leaf_id=leaf_id)
        transfer.add_turns(connection, imported, turns)
        entries += its_entries
    search.add(connection, entries)


def _leaf(imported: Conversation, leaf_id: str | None, new_turns: list[WholeTurn]) -> str | None:
    """The export's own, once it is here. Until then, the present branch grows as far as the new turns take it."""
    for turn in new_turns:
        if leaf_id != imported.leaf_id and (turn.id == imported.leaf_id or turn.parent_id == leaf_id):
            leaf_id = turn.id
    return leaf_id
