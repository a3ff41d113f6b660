"""Chats go on whatever becomes of a server or of mcp.json."""

import json

import psutil
import pytest

from tests.support.library import Library
from tests.support.mcp_config import configure, http_server, odd_server, stdio_server
from tests.support.tools import LiveReply, call, results_sent, run_once, text_of
from webapp.testing import RilletProcess


@pytest.fixture
def library(start_rillet):
    return Library(start_rillet())


@pytest.fixture(scope="module")
def shared_library(claude_mock_server, tmp_path_factory):
    with RilletProcess(tmp_path_factory.mktemp("rillet"), env=claude_mock_server.env) as server:
        yield Library(server)


def server_process(library, mock):
    return psutil.Process(json.loads(text_of(run_once(library, mock, call("shop__surroundings"))))["pid"])


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_process_that_dies_is_started_again_and_ends_with_rillet(library, claude_mock, tmp_path):
    configure(library.server.data_dir, shop=stdio_server(tmp_path))
    died = run_once(library, claude_mock, call("shop__die"))
    assert died["is_error"]
    assert "The call to the server “shop” failed" in text_of(died)

    second = server_process(library, claude_mock)
    second.kill()
    library.wait_until(lambda: has_ended(second), "the server has died")
    third = server_process(library, claude_mock)
    assert len({json.dumps(request.body["tools"]) for request in claude_mock.requests()}) == 1

    assert library.server.stop() == 0
    assert has_ended(third)
    assert "Traceback" not in library.server.output()


def test_an_http_server_that_goes_down_and_comes_back(library, claude_mock, tmp_path):
    with http_server(tmp_path) as port:
        configure(library.server.data_dir, shop={"url": f"http://127.0.0.1:{port}/mcp?token=sesame"})
        assert run_once(library, claude_mock, call("shop__die"))["is_error"]
    down = run_once(library, claude_mock, call("shop__say", text="hello"))
    assert down["is_error"]
    with http_server(tmp_path, port):
        assert text_of(run_once(library, claude_mock, call("shop__say", text="hello"))) == "hello"
    assert "sesame" not in text_of(down) + library.server.output()


def test_a_call_is_cancelled_by_its_time_limit_but_not_by_a_failed_listing(start_rillet, claude_mock, tmp_path):
    library = Library(start_rillet(env={"RILLET_TOOL_SECONDS": "2"}))
    configure(library.server.data_dir, shop=stdio_server(tmp_path))
    result = run_once(library, claude_mock, call("shop__meet", mine="slow", theirs="never"))
    assert result["is_error"]
    assert "did not answer within 2 s" in text_of(result)
    library.wait_until((tmp_path / "slow.cancelled").exists, "the call is cancelled")

    calls = [call("shop__meet", mine="first", theirs="second"), call("shop__touch", name="second")]
    claude_mock.queue(blocks=calls, stop_reason="tool_use")
    claude_mock.queue("Done.")
    reply = LiveReply.ask(library).answer()
    library.wait_until((tmp_path / "first").exists, "the first call runs")
    (tmp_path / "hiccup").touch()
    reply.answer().end()
    assert not (tmp_path / "hiccup").exists()
    assert list(map(text_of, results_sent(claude_mock))) == ["first met second", "touched"]


def test_servers_of_other_eras_with_odd_names_pages_schemas_and_text(shared_library, claude_mock):
    library = shared_library
    configure(library.server.data_dir, **{name: odd_server(name) for name in ("old", "modern", "toolless")})
    listing = library.call("GET", "/tools")
    _, modern, cut, plain = (tool["name"] for tool in listing["tools"])
    assert (modern, cut[:-8], plain) == ("modern__plain", "old__files_cut_emoji_", "old__plain")
    [problem] = listing["problems"]
    assert "“draft4” of “old” is left out" in problem

    assert "undecodable text" in text_of(run_once(library, claude_mock, call(cut)))
    assert text_of(run_once(library, claude_mock, call(plain))) == "fine"


def test_an_approval_holds_only_for_its_own_servers_tool(shared_library, claude_mock):
    library = shared_library

    def ask_of(server, tool):
        configure(library.server.data_dir, **{server: odd_server("modern", tool)})
        claude_mock.queue(blocks=[call("a__b__c")], stop_reason="tool_use")
        return LiveReply.ask(library)

    def is_listed_as_allowed():
        return library.call("GET", "/tools")["tools"][0]["always_allowed"]

    library.sql("INSERT INTO tool_approvals VALUES ('local', 'a__b__c', NULL)")  # As migration 0007 leaves it.
    assert ask_of("a", "b__c").end().seen("reply_tool_run")
    other = ask_of("a__b", "c")
    assert not is_listed_as_allowed()
    other.answer("always").end()
    assert ask_of("a__b", "c").end().seen("reply_tool_run")
    library.call("DELETE", "/tools/a__b__c/approval")
    assert not is_listed_as_allowed()
    ask_of("a__b", "c").answer("always").end()
    assert not ask_of("a", "b__c").answer("deny").end().seen("reply_tool_run")


def test_changes_to_the_file_apply_without_a_restart(library, claude_mock, tmp_path):
    data_dir = library.server.data_dir
    broken = {
        "exits": {"command": "sh", "args": ["-c", "echo No token >&2"]},
        "locked": {"url": f"{claude_mock.url}/v1/messages"},
        "typo": {"command": str(tmp_path / "missing")},
    }
    path = configure(data_dir, shop=stdio_server(tmp_path), **broken)
    process = server_process(library, claude_mock)
    exits, locked, typo = library.call("GET", "/tools")["problems"]
    assert "What it printed is in Rillet's log" in exits
    assert "No token" in library.server.output()
    assert "valid token in its `headers`" in locked
    assert "“typo” does not answer" in typo
    assert "No such file" in typo

    path.chmod(0o666)
    listing = library.call("GET", "/tools")
    assert [tool["name"] for tool in listing["tools"]] == ["get_current_time"]
    assert "other users can write to it" in listing["problems"][0]
    library.wait_until(lambda: has_ended(process), "the server has been closed")
    LiveReply.ask(library).end()
