import re

import pytest
from mcp import types

from tests.support.samples import picture
from webapp.chat.tool_round import NO_ROOM, Room
from webapp.media.kinds import Media
from webapp.tools import translate
from webapp.tools.names import kept_apart, tool_name
from webapp.tools.tool import Tool, text_block

IMAGE = {"type": "image", "mimeType": "image/png", "data": Media("image/png", picture()).source()["data"]}


def test_names_fit_the_api_and_stay_apart():
    tools = ["a.b", "a_b", "a/b", "雨", "雪", "x" * 100, "x" * 101]
    names = {tool_name("my server", tool) for tool in tools}
    assert len(names) == len(tools)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names)


@pytest.mark.parametrize("rest", ["c", "c.d", "c" * 100])
def test_only_tools_that_spell_the_same_name_lose_it(rest):
    pairs = [("a", f"b__{rest}"), ("a__b", rest), ("a", "b__e"), ("a__b", "f")]
    tools = [Tool(tool_name(server, name), "", {}, print, server) for server, name in pairs]
    first, second, *others = (tool.name for tool in kept_apart(tools, ["down"]))
    assert tools[0].name == tools[1].name
    assert len({first, second, tools[0].name}) == 3
    assert max(len(first), len(second)) <= 64
    assert others == ["a__b__e", "a__b__f"]
    assert [tool.name for tool in kept_apart([tools[1]], unlisted_servers=["a"])] == [second]


@pytest.mark.parametrize("schema", [{"anyOf": [{}]}, {"properties": {"a b": {}}}, {"required": True}])
def test_a_schema_that_the_api_would_refuse(schema):
    assert translate.schema_problem({"type": "object", **schema})


def test_a_pattern_need_not_be_one_that_python_knows():
    assert translate.schema_problem({"type": "object", "properties": {"a": {"pattern": r"\p{L}"}}}) is None


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ({"content": [], "structuredContent": {"n": 1}}, '{"n":1}'),
        ({"content": [{"type": "resource", "resource": {"uri": "note:1", "text": "hi"}}]}, "hi"),
        ({"content": [{"type": "resource_link", "name": "Note", "uri": "note:1"}]}, "Note: note:1"),
        (
            {"content": [IMAGE | {"type": "audio", "mimeType": "audio/wav"}]},
            "[Content of type audio/wav was left out.]",
        ),
        ({"content": [IMAGE], "isError": True}, "[Content of type image/png was left out.]"),
        ({"content": [IMAGE | {"data": "AAAA"}]}, "[An unreadable image was left out.]"),
        ({"content": [IMAGE | {"data": "é"}]}, "[An unreadable image was left out.]"),
    ],
)
def test_every_kind_of_content_becomes_a_valid_block(answer, text):
    assert translate.result(types.CallToolResult.model_validate(answer)).content == [text_block(text)]


def test_results_stop_short_of_the_request_limit():
    room, block = Room(size=250, images=0), text_block("x" * 100)
    assert [room.admit(block) for _ in range(3)] == [block, block, NO_ROOM]
