"""Tools of a real MCP server process, by both transports, behind two workers."""

import base64
import io
import json
from uuid import uuid4

import pytest
from PIL import Image

from tests.support.api import each_worker, until
from tests.support.library import Library
from tests.support.mcp_config import configure, http_server, stdio_server
from tests.support.tools import LiveReply, call, results_sent, run_once, text_of
from webapp.testing import RilletProcess

both_transports = pytest.mark.parametrize("server", ["local", "remote"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workshop")


@pytest.fixture(scope="module")
def library(claude_mock_server, folder, tmp_path_factory):
    data_dir = tmp_path_factory.mktemp("rillet")
    with http_server(folder) as port:
        configure(
            data_dir,
            remote={
                "url": f"http://127.0.0.1:{port}/mcp",
                "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"},
            },
            local=stdio_server(folder, env={"TOKEN": "${SHOP_TOKEN}"}),
        )
        env = claude_mock_server.env | {"SHOP_TOKEN": "sesame"}
        env |= {"http_proxy": "http://127.0.0.1:1", "NO_PROXY": None, "no_proxy": None}  # Not for this machine.
        with RilletProcess(data_dir, "--workers", "2", env=env) as rillet:
            yield Library(rillet)
            rillet.stop()
            assert "Traceback" not in rillet.output()


def test_tools_are_offered_by_default_and_in_one_order(library, claude_mock):
    first = library.ask("One")
    library.ask("Two", conversation_id=first["conversation_id"])
    library.ask("Three", conversation_id=first["conversation_id"], settings={"tools": False})
    one, two, three = (request.body.get("tools") for request in claude_mock.requests())
    assert json.dumps(one) == json.dumps(two)
    assert three is None
    names = [tool["name"] for tool in one]
    assert names == sorted(names)
    listing = library.call("GET", "/tools")
    assert ([tool["name"] for tool in listing["tools"]], listing["problems"]) == (names, [])
    say = {"name": "remote__say", "server": "remote", "description": "Says it back.", "always_allowed": False}
    assert say in listing["tools"]


@both_transports
def test_only_an_allowed_call_reaches_the_server_and_only_once(library, claude_mock, folder, server):
    allowed, denied = uuid4().hex, uuid4().hex
    calls = [call(f"{server}__touch", name=name) for name in (allowed, denied)]
    claude_mock.queue(blocks=calls, stop_reason="tool_use")
    reply = LiveReply.ask(library)
    first, second = reply.next("reply_approval"), reply.next("reply_approval")
    assert not (folder / allowed).exists()
    for _ in range(4):
        reply.decide(first)
    reply.decide(second, "deny")
    reply.end()
    assert (folder / allowed).read_text() == "x"
    assert not (folder / denied).exists()


@both_transports
def test_calls_run_in_parallel(library, claude_mock, server):
    a, b = uuid4().hex, uuid4().hex
    calls = [call(f"{server}__meet", mine=a, theirs=b), call(f"{server}__meet", mine=b, theirs=a)]
    claude_mock.queue(blocks=calls, stop_reason="tool_use")
    LiveReply.ask(library).answer().answer().end()
    assert [text_of(result) for result in results_sent(claude_mock)] == [f"{a} met {b}", f"{b} met {a}"]


@both_transports
def test_stop_cancels_the_call_at_the_server(library, claude_mock, folder, server):
    name = uuid4().hex
    claude_mock.queue(blocks=[call(f"{server}__meet", mine=name, theirs="never")], stop_reason="tool_use")
    reply = LiveReply.ask(library).answer()
    library.wait_until((folder / name).exists, "the tool runs")
    reply.stop()
    reply.end("stopped")
    library.wait_until((folder / f"{name}.cancelled").exists, "the call is cancelled")
    library.ask("And now?", conversation_id=reply.conversation_id)


@both_transports
def test_a_tool_that_a_server_announces_is_listed(library, claude_mock, server):
    worker = each_worker(library.server)[0]  # Each has a connection of its own.
    claude_mock.queue(blocks=[call(f"{server}__learn", name="new")], stop_reason="tool_use")
    stream = worker.ask().until("reply_approval")
    decision = {"tool_use_id": stream.events[-1]["tool_use_id"], "decision": "once"}
    worker.call("POST", f"/api/replies/{stream.id}/approvals", decision)
    stream.finish()
    until(lambda: f"{server}__new" in str(worker.call("GET", "/api/tools")), "the tool is listed")


@both_transports
def test_an_error_goes_to_the_model(library, claude_mock, server):
    result = run_once(library, claude_mock, call(f"{server}__fail"))
    assert result["is_error"]
    assert "the shelf is empty" in text_of(result)


@both_transports
def test_an_image_is_labelled_by_its_bytes_and_scaled(library, claude_mock, server):
    [block] = run_once(library, claude_mock, call(f"{server}__draw", width=12_000))["content"]
    image = Image.open(io.BytesIO(base64.b64decode(block["source"]["data"])))
    assert (block["source"]["media_type"], image.format, image.size) == ("image/png", "PNG", (2000, 5))


def test_images_never_outgrow_a_request(library, claude_mock):
    claude_mock.queue(blocks=[call("local__draw", width=30, copies=10)] * 11, stop_reason="tool_use")
    LiveReply.ask(library, settings={"model": "claude-haiku-4-5"}).answer("always").end()
    library.call("DELETE", "/tools/local__draw/approval")
    kinds = [block["type"] for result in results_sent(claude_mock) for block in result["content"]]
    assert (kinds.count("image"), kinds.count("text")) == (100, 10)


@both_transports
def test_a_large_result_is_cut_and_says_so(library, claude_mock, server):
    kept, note = run_once(library, claude_mock, call(f"{server}__say", text="雨", times=2_000_000))["content"]
    assert kept["text"] == "雨" * 100_000
    assert "1,900,000 more characters" in note["text"]


@pytest.mark.parametrize(("text", "sent"), [(" \n", "[The tool gave no output.]"), ("a\0b", "a\ufffdb")])
def test_a_result_is_always_valid_text(library, claude_mock, text, sent):
    assert text_of(run_once(library, claude_mock, call("local__say", text=text))) == sent


@pytest.mark.parametrize(
    ("server", "part", "name", "value"),
    [("local", "env", "TOKEN", "sesame"), ("remote", "headers", "authorization", "Bearer sesame")],
)
def test_a_server_gets_its_own_secret_and_never_the_key(library, claude_mock, server, part, name, value):
    seen = json.loads(text_of(run_once(library, claude_mock, call(f"{server}__surroundings"))))[part]
    assert seen[name] == value
    assert claude_mock.env["ANTHROPIC_API_KEY"] not in json.dumps(seen)
    assert "SHOP_TOKEN" not in seen
