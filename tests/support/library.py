"""A user's verbs for the conversations that a running Rillet keeps."""

import contextlib
import json

import requests

from tests.support.api import Api, text_of, until
from tests.support.databases import stored_anywhere, transaction
from webapp.testing.calls import PATIENCE


class Library:
    wait_until = staticmethod(until)

    def __init__(self, server):
        self.server = server
        self._api, self._http = Api(server), requests.Session()
        self._http.trust_env = False

    def request(self, method, path, **options):
        return self._http.request(method, f"{self.server.url}/api{path}", timeout=PATIENCE, **options)

    def call(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.ok, response.text
        return response.json()

    def start(self, text, **fields):
        """The `reply_start` event of a reply that is left running."""
        with contextlib.closing(self._api.ask(text, **fields)) as stream:
            return stream.until("reply_start").events[0]

    def ask(self, text="", **fields):
        """The `reply_start` event of a reply that has completed."""
        stream = self._api.ask(text, **fields)
        assert stream.finish()["status"] == "complete", stream.events[-1]
        return stream.events[0]

    def page(self, **query):
        return self.call("GET", "/conversations", params=query)

    def listed(self, **query):
        page = self.page(**query)
        return page["conversations"] + (self.listed(**query | {"cursor": page["next"]}) if page["next"] else [])

    def titles(self, **query):
        return [conversation["title"] for conversation in self.listed(**query)]

    def read(self, conversation_id):
        return self.call("GET", f"/conversations/{conversation_id}")

    def texts(self, conversation_id):
        """Of each turn on the chosen branch."""
        turns = self.read(conversation_id)["turns"]
        return [text_of(turn["reply"]) if "reply" in turn else turn["text"] for turn in turns]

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


def blocks_of(turn):
    return [block for message in turn["reply"]["messages"] for block in message["content"]]
