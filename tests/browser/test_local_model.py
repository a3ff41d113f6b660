"""A chat with a real model, through a server that this project did not write. docs/local-models.md has the steps."""

import os
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.api import Api, text_of, until
from webapp.testing import ChatPage
from webapp.testing.calls import Refused, call

MODEL = os.environ.get("LLAMA_MODEL")

pytestmark = pytest.mark.skipif(not MODEL, reason="set LLAMA_MODEL to a GGUF file, with llama-server on PATH")


@pytest.fixture
def llama_url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def loaded():
        try:
            return call("GET", f"http://127.0.0.1:{port}/health")
        except (OSError, Refused):
            return False

    command = ["llama-server", "--model", MODEL, "--port", str(port), "--temp", "0", "--ctx-size", "2048"]
    with subprocess.Popen([*command, "--offline", "--api-key", "local"]) as server:
        try:
            until(loaded, "the model is loaded")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_a_local_model_answers_and_remembers(llama_url, start_rillet, page):
    server = start_rillet(env={"ANTHROPIC_BASE_URL": llama_url, "ANTHROPIC_API_KEY": "local"})
    chat = ChatPage(page, server.url).open()
    chat.ask("What is the capital of France? Answer in one sentence.")
    chat.expect_text("Paris")
    expect(chat.reply.get_by_test_id("stop-reason")).to_contain_text("end_turn")

    api, where = Api(server), {"conversation_id": page.url.rpartition("/")[2]}
    first = api.call("GET", f"/api/conversations/{where['conversation_id']}")["turns"][1]["reply"]
    second = api.ended(api.ask("Tell me a long story about it.", settings={"max_tokens": 8}, **where).id)
    assert (second["summary"]["stop_reason"], second["summary"]["output_tokens"]) == ("max_tokens", 8)
    assert second["summary"]["input_tokens"] > first["summary"]["context_tokens"]
    assert text_of(api.ended(api.ask("Say hello.", stream=False, **where).id))
    assert api.ask("word " * 3000, **where).finish()["error"]["type"] == "context_full"
