import base64
import contextlib
import copy
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.mock_requests import assistant, body, text, user
from webapp.mock.errors import ApiError
from webapp.mock.rules import check_request
from webapp.mock.seals import Issued, sign

OLD = "claude-haiku-4-5"
MARK = {"type": "ephemeral"}
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
TOOL = {"name": "clock", "input_schema": {"type": "object"}}


def call(call_id="a"):
    return {"type": "tool_use", "id": call_id, "name": "clock", "input": {}}


def result(call_id="a", **fields):
    return {"type": "tool_result", "tool_use_id": call_id, **fields}


def found(encrypted=None):
    page = {
        "type": "web_search_result",
        "url": "u",
        "title": "t",
        "encrypted_content": encrypted or sign("1"),
    }
    return {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": [page]}


def attachment(kind, media_type, data):
    return {
        "type": kind,
        "source": {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()},
    }


def image(width=1, media_type="image/png"):
    png = io.BytesIO()
    Image.new("1", (width, 1)).save(png, "PNG")
    return attachment("image", media_type, png.getvalue())


def pdf(content=b"/Type /Page "):
    return attachment("document", "application/pdf", b"%PDF-1.4 " + content)


def note(data="notes", **fields):
    return {
        "type": "document",
        "source": {"type": "text", "media_type": "text/plain", "data": data},
        **fields,
    }


def after(*blocks, then="Go on"):
    return body(user("Hi"), assistant(*blocks), user(*then) if isinstance(then, list) else user(then))


REFUSED = {
    "no messages": (body() | {"messages": []}, "at least one message"),
    "no content": (body(user()), "messages.0: user messages must have non-empty content"),
    "an empty string": (body({"role": "user", "content": ""}), "non-empty content"),
    "empty text": (after(""), "messages.1.content.0: text content blocks must be non-empty"),
    "empty text in a result": (after(call(), then=[result(content=[text("")])]), "must be non-empty"),
    "blank text": (after("\n\n"), "non-whitespace text"),
    "a blank system prompt": (body(system=" "), "non-whitespace text"),
    "a prefill": (body(user("Hi"), assistant("Sure")), "assistant message prefill"),
    "ending in thinking": (
        body(user("Hi"), assistant({"type": "thinking", "thinking": "", "signature": "x"})),
        "final block",
    ),
    "an unanswered call": (after(call()), "without tool_result blocks"),
    "one of two calls answered": (after(call(), call("b"), then=[result()]), "immediately after: b"),
    "text before the result": (after(call(), then=["Here", result()]), "without tool_result blocks"),
    "a result with no call": (after("Hello", then=[result()]), "unexpected tool_use_id"),
    "a late result with no call": (after("Hello", then=["Here", result()]), "unexpected tool_use_id"),
    "a repeated call id": (after(call(), call(), then=[result()]), "must be unique"),
    "a repeated result": (after(call(), then=[result(), result()]), "must be unique"),
    "a call from the user": (body(user(call())), "only be in assistant messages"),
    "a search with no result": (after(SEARCH), "without a corresponding"),
    "a search result with no search": (after(found()), "unexpected tool_use_id"),
    "altered search content": (after(SEARCH, found(sign("1") + "x")), "Invalid encrypted_content"),
    "no signature": (after({"type": "thinking", "thinking": "Hm"}, "Hi"), "signature: Field required"),
    "an empty signature": (after({"type": "thinking", "thinking": "", "signature": ""}), "Invalid signature"),
    "a made-up signature": (
        after({"type": "thinking", "thinking": "", "signature": "x"}),
        "Invalid signature",
    ),
    "a key of ours on a block": (after(call() | {"incomplete": True}), "incomplete: Extra inputs"),
    "a key of ours on a message": (body(user("Hi") | {"id": 1}), "messages.0.id: Extra inputs"),
    "an unknown field": (body(user_id=1), "user_id: Extra inputs"),
    "a beta field with no beta": (body(context_management={}), "Extra inputs"),
    "an unknown block": (body(user({"type": "hologram"})), "Input tag 'hologram'"),
    "a tool in another vendor's form": (body(tools=[{"type": "function"}]), "Input tag 'function'"),
    "two tools of one name": (body(tools=[TOOL, TOOL]), "must be unique"),
    "a tool name with a dot": (body(tools=[TOOL | {"name": "a.b"}]), "tools.0.name"),
    "a system message first": (body({"role": "system", "content": "Be brief"}, user("Hi")), "not supported"),
    "no limit": ({"model": OLD, "messages": [user("Hi")]}, "max_tokens: Field required"),
    "a limit as text": (body(max_tokens="5"), "max_tokens: Expected `int`"),
    "too high a limit": (body(max_tokens=128_001), "not supported"),
    "streaming nothing": (body(max_tokens=0, stream=True), "not supported"),
    "budgeted thinking": (body(thinking={"type": "enabled", "budget_tokens": 1024}), "not supported"),
    "adaptive thinking on an old model": (body(model=OLD, thinking={"type": "adaptive"}), "not supported"),
    "a budget over the limit": (
        body(model=OLD, thinking={"type": "enabled", "budget_tokens": 4096}),
        "greater",
    ),
    "effort on an old model": (body(model=OLD, output_config={"effort": "low"}), "not supported"),
    "no thinking at most effort": (
        body(model="claude-haiku-5-5", thinking={"type": "disabled"}, output_config={"effort": "max"}),
        "not supported",
    ),
    "a forced tool": (body(tools=[TOOL], tool_choice={"type": "any"}), "not supported"),
    "sampling": (body(model=OLD, temperature=1), "not supported with anthropic-version"),
    "a document from the assistant": (after(note()), "not supported"),
    "citations from the user": (body(user(text("Hi", citations=[{"type": "x"}]))), "not supported"),
    "too long a prompt": (body(user("four" * 200_001), model=OLD), "prompt is too long: 200001 tokens"),
    "five markers": (body(user(*[text("Hi", cache_control=MARK)] * 4), cache_control=MARK), "cache_control"),
    "an hour after five minutes": (
        body(user(text("Hi", cache_control=MARK)), cache_control=MARK | {"ttl": "1h"}),
        "cache_control",
    ),
    "a marker on nothing": (body(user(text("", cache_control=MARK))), "cache_control"),
    "citations on some documents": (body(user(note(), note(citations={"enabled": True}))), "all documents"),
}

BAD_ATTACHMENTS = {
    "mislabelled": ([image(media_type="image/jpeg")], "media_processing_failed"),
    "of a type not taken": ([image(media_type="image/heic")], "media_processing_failed"),
    "empty": ([attachment("image", "image/png", b"")], "media_processing_failed"),
    "heavy": ([attachment("image", "image/png", bytes(8 << 20))], "media_processing_failed"),
    "wide": ([image(8001)], "image_dimensions_too_large"),
    "wide among many": ([*[image()] * 20, image(2001)], "image_dimensions_too_large"),
    "too many": ([image()] * 101, "media_processing_failed"),
    "not a PDF": ([attachment("document", "application/pdf", b"<html>")], "media_processing_failed"),
    "locked": ([pdf(b"/Encrypt 5 0 R")], "media_processing_failed"),
    "too many pages": ([pdf(), pdf(b"/Type /Page " * 100)], "media_processing_failed"),
    "empty text": ([note("")], "media_processing_failed"),
    "endless text": ([note("four" * 200_001)], "document_text_limit_exceeded"),
}

ACCEPTED = {
    "turns of one role": body(user("One"), user("Two")),
    "an empty assistant turn": body(user("One"), assistant(), user("Two")),
    "results in two messages": body(user("Hi"), assistant(call(), call("b")), user(result("b")), user(result())),
    "text after the result": after(call(), then=[result(content="noon"), "Thanks"]),
    "a paused turn": body(user("Hi"), assistant("Looking", SEARCH)),
    "a resumed turn": body(user("Hi"), assistant(SEARCH), assistant(found(), "Found"), user("Thanks")),
    "a search answered a round later": body(
        user("Hi"), assistant(SEARCH, call()), user(result()), assistant(found()), user("Thanks")
    ),
    "a prefill on an old model": body(user("Hi"), assistant("Sure"), model="claude-3-5-sonnet-20241022"),
    "a system message later": body(user("Hi"), {"role": "system", "content": "Be brief"}),
    "null fields": after(text("Hello", citations=None, cache_control=None)),
    "attachments": body(user(image(8000), pdf(), note(), "What are these?")),
    "every option": body(
        system=[text("Be brief", cache_control=MARK | {"ttl": "1h"})],
        cache_control=MARK,
        thinking={"type": "adaptive", "display": "summarized"},
        output_config={"effort": "max"},
        tools=[TOOL, {"type": "web_search_20250305", "name": "web_search"}],
        tool_choice={"type": "none"},
        stop_sequences=["END"],
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refuses(case):
    request, words = REFUSED[case]
    with pytest.raises(ApiError) as refusal:
        check_request(request)
    assert words in str(refusal.value)
    assert (refusal.value.status, refusal.value.body["error"]["type"]) == (400, "invalid_request_error")


@pytest.mark.parametrize("case", BAD_ATTACHMENTS)
def test_a_bad_attachment_is_named_by_code_and_path(case):
    blocks, code = BAD_ATTACHMENTS[case]
    with pytest.raises(ApiError) as refusal:
        check_request(body(user(*blocks), model=OLD))
    path = f"messages.0.content.{len(blocks) - 1}"
    assert refusal.value.body["error"]["details"] == {"error_code": code, "paths": [path]}


@pytest.mark.parametrize("case", ACCEPTED)
def test_accepts(case):
    check_request(ACCEPTED[case])


def test_the_first_version_allows_sampling_except_on_new_models():
    check_request(body(model=OLD, temperature=0.5), version="2023-06-01")
    check_request(body(temperature=1), version="2023-06-01")
    with pytest.raises(ApiError, match="not supported"):
        check_request(body(temperature=0.5), version="2023-06-01")


@pytest.mark.parametrize(
    ("message", "request_"),
    [
        ({"content": [SEARCH, found("opaque")]}, after(SEARCH, found("opaque"))),
        ({"content": [{"type": "hologram"}]}, after({"type": "hologram"})),
        ({"content": [text("Wait")], "stop_reason": "pause_turn"}, body(user("Hi"), assistant("Wait"))),
    ],
)
def test_takes_back_only_what_was_sent(message, request_):
    issued = Issued()
    with pytest.raises(ApiError):
        check_request(request_, issued)
    issued.add(message)
    check_request(request_, issued)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(ACCEPTED)), st.data())
def test_a_damaged_request_is_accepted_or_refused_but_never_breaks_the_check(case, data):
    request = copy.deepcopy(ACCEPTED[case])
    holder, key = data.draw(st.sampled_from(list(slots(request))))
    odd = [None, 5, True, "", "text", "image", "tool_result", "content", [], [5], [{}], {}, {"type": []}, ...]
    holder[key] = data.draw(st.sampled_from(odd))
    if holder[key] is ...:
        del holder[key]
    with contextlib.suppress(ApiError):  # Any other exception would be a 500.
        check_request(request)
