"""A user's verbs for the conversations that a running Rillet keeps."""

import json

import requests

from tests.support.databases import stored_anywhere, transaction
from webapp.testing.calls import PATIENCE, wait_for


class Library:
    def __init__(self, server):
        self.server = server
        self._http = requests.Session()
        self._http.trust_env = False

    def request(self, method, path, **options):
        return self._http.request(method, f"{self.server.url}/api{path}", timeout=PATIENCE, **options)

    def call(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.ok, response.text
        return response.json()

    def start(self, text="", **fields):
        """The `reply_start` event of a reply that is left running."""
        with self.request("POST", "/replies", json={"text": text, **fields}, stream=True) as response:
            assert response.ok, response.text
            return next(_events(response.iter_lines()))

    def ask(self, text="", **fields):
        """The `reply_start` event of a reply that has completed."""
        response = self.request("POST", "/replies", json={"text": text, **fields})
        assert response.ok, response.text
        first, *_, last = _events(response.content.splitlines())
        assert last["status"] == "complete", last
        return first

    def page(self, **query):
        return self.call("GET", "/conversations", params=query)

    def listed(self, **query):
        page = self.page(**query)
        return page["conversations"] + (
            self.listed(**query | {"cursor": page["next"]}) if page["next"] else []
        )

    def titles(self, **query):
        return [conversation["title"] for conversation in self.listed(**query)]

    def read(self, conversation_id):
        return self.call("GET", f"/conversations/{conversation_id}")

    def texts(self, conversation_id):
        """Of each turn on the chosen branch."""
        return [turn.get("text") or answer_of(turn) for turn in self.read(conversation_id)["turns"]]

    def change(self, conversation_id, **changes):
        self.call("PATCH", f"/conversations/{conversation_id}", json=changes)

    def delete(self, conversation_id):
        self.call("DELETE", f"/conversations/{conversation_id}")

    def upload(self, name, data):
        return self.call("POST", "/files", params={"name": name}, data=data)["id"]

    def import_(self, data, name="export"):
        """The last report."""
        response = self.request("POST", "/imports", params={"name": name}, data=data)
        assert response.ok, response.text
        last = json.loads(response.content.splitlines()[-1])
        assert last["done"]
        return last

    def sql(self, statement, *parameters):
        with transaction(self.server.data_dir) as sql:
            return sql(statement, *parameters)

    def let_undo_time_pass(self):
        self.sql("UPDATE conversations SET deleted_at = deleted_at - 60")

    def on_disk(self, text):
        return stored_anywhere(self.server.data_dir, text)

    def wait_until(self, condition, what):
        wait_for(lambda: condition() or None, lambda: f"it is not yet true that {what}")


def blocks_of(turn):
    return (
        [block for message in turn["reply"]["messages"] for block in message["content"]]
        if "reply" in turn
        else []
    )


def answer_of(turn):
    return "".join(block["text"] for block in blocks_of(turn) if block["type"] == "text")


def _events(lines):
    return (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))
