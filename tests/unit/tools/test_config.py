import json

import pytest

from tests.support.mcp_config import configure
from webapp.tools import config
from webapp.tools.config import ServerConfig

GOOD = {"command": "serve", "args": ["é"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_copied_from_another_program(tmp_path, encoding):
    servers = {
        "a": GOOD | {"type": "stdio", "env": None, "autoApprove": []},
        "off": GOOD | {"disabled": True},
    }
    path = configure(tmp_path)
    text = json.dumps({"theme": "dark", "mcpServers": servers}, indent=2, ensure_ascii=False)
    path.write_text(text, encoding, newline="\r\n")
    assert config.read(path) == ({"a": ServerConfig("serve", ["é"], type="stdio")}, [])


@pytest.mark.parametrize("mode", [0o620, 0o602])
def test_a_file_that_others_can_write_is_not_used(tmp_path, mode):
    servers, [problem] = config.read(configure(tmp_path, mode, a=GOOD))
    assert (servers, "chmod 600" in problem) == ({}, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"mcpServers": {},}', "line 2"), ('{"servers": {}}', "mcpServers"), ("[" * 9999, "recursion")],
)
def test_a_broken_file_says_why(tmp_path, text, cause):
    path = configure(tmp_path)
    path.write_text(text)
    assert cause in config.read(path)[1][0]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({}, "either a `command` or a `url`"),
        (GOOD | {"args": "one two"}, "$.args"),
        ({"url": "localhost:9"}, "http://"),
        ({"type": "SSE", "url": "http://localhost:9"}, "streamable HTTP"),
        ({"url": "http://localhost:9", "headers": {"Token": "se\nsame"}}, "header Token"),
        (GOOD | {"env": {"KEY": "${ANTHROPIC_API_KEY}"}}, "never passed to a tool"),
        (GOOD | {"env": {"KEY": "${ANTHROPIC_CUSTOM_HEADERS}"}}, "never passed to a tool"),
        (GOOD | {"disabled": "false"}, "$.disabled"),
        (GOOD | {"args": ["${NOT_SET_ANYWHERE}"]}, "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_one_bad_server_does_not_cost_the_others(tmp_path, entry, cause):
    servers, [problem] = config.read(configure(tmp_path, bad=entry, good=GOOD))
    assert list(servers) == ["good"]
    assert cause in problem


def test_variables_are_filled_in(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELF", "top")
    path = configure(tmp_path, a={"command": "serve", "args": ["${SHELF}/${NOT_SET_ANYWHERE:-left}", "$5", 3000]})
    assert config.read(path)[0]["a"].args == ["top/left", "$5", "3000"]
