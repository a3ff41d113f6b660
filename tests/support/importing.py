"""Imports into a real database, without a server."""

import contextlib
import json
import sqlite3
import tempfile

from tests.support.exports import encoded
from webapp.data_folder import DATABASE_FILE
from webapp.settings import Settings
from webapp.store.migrate import open_database
from webapp.transfer import export
from webapp.transfer.delivery import Delivery
from webapp.transfer.importer import Importer
from webapp.transfer.installation import Installation
from webapp.transfer.intake import Intake


class Store:
    def __init__(self, folder):
        self.folder, self.database = folder, open_database(Settings(data_dir=folder))
        with contextlib.closing(sqlite3.connect(folder / DATABASE_FILE)) as live:
            live.backup(empty := sqlite3.connect(":memory:"))
        self._empty = empty

    def clear(self):
        with contextlib.closing(sqlite3.connect(self.folder / DATABASE_FILE)) as live:
            self._empty.backup(live)

    def import_(self, value, owner="local"):
        with Delivery(self.folder) as delivered, tempfile.TemporaryFile() as file:
            file.write(encoded(value))
            delivered.add_file("upload", file)
            return Importer(Intake(self.database, owner), delivered, lambda _: None, Installation(self.database)).run()

    def records(self, owner="local"):
        return json.loads(b"".join(export.everything(self.database, owner)))

    def everyones_records(self):
        return json.loads(b"".join(export.whole_installation(self.database)))

    def chats(self, owner="local"):
        return {each["title"]: each for each in self.records(owner) if each["type"] == "conversation"}

    def branch(self, title, owner="local"):
        """The texts of the chosen branch."""
        chat = self.chats(owner)[title]
        return _texts_up_to(chat, chat["leaf_id"])

    def branches(self, title, owner="local"):
        chat = self.chats(owner)[title]
        leaves = {turn["id"] for turn in chat["turns"]} - {turn["parent_id"] for turn in chat["turns"]}
        return [_texts_up_to(chat, leaf_id) for leaf_id in leaves]


def _texts_up_to(chat, turn_id):
    turns, texts = {turn["id"]: turn for turn in chat["turns"]}, []
    while turn := turns.get(turn_id):
        blocks = turn["outcome"]["messages"][0]["content"] if "outcome" in turn else [turn]
        texts.insert(0, "".join(block.get("text", "") for block in blocks))
        turn_id = turn["parent_id"]
    return texts


def counts(report):
    return report.imported, report.updated, report.skipped, report.failed
