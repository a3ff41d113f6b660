"""Fills a Rillet with conversations quickly, by importing them in claude.ai's format."""

import json
import uuid
from datetime import UTC, datetime, timedelta

import requests


def conversation_of(title, texts, days_ago=0):
    """A conversation whose turns are `texts`, the user's first."""
    time = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    messages = [
        {
            "uuid": str(uuid.uuid4()),
            "sender": ("human", "assistant")[at % 2],
            "text": text,
            "created_at": time,
        }
        for at, text in enumerate(texts)
    ]
    dates = {"created_at": time, "updated_at": time}
    return {"uuid": str(uuid.uuid4()), "name": title, **dates, "chat_messages": messages}


def import_conversations(rillet, conversations):
    """Gives the paths of the newest conversations that the server then has."""
    answer = requests.post(f"{rillet.url}/api/imports?name=conversations.json", json.dumps(conversations))
    report = json.loads(answer.text.splitlines()[-1])
    assert report.get("imported") == len(conversations), report
    listed = requests.get(f"{rillet.url}/api/conversations").json()["conversations"]
    return [f"/c/{conversation['id']}" for conversation in listed]
