"""The official Python SDK, unchanged, against the mock."""

import os

import anthropic
import pytest

from tests.support.mock_requests import assistant, body, user
from webapp.mock import DEMO_PROMPTS

CLOCK = {"name": "get_current_time", "input_schema": {"type": "object"}}
SUMMARIZED = {"type": "adaptive", "display": "summarized"}


@pytest.fixture
def client(claude_mock, monkeypatch):
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        monkeypatch.delenv(name)
    with anthropic.Anthropic(base_url=claude_mock.url, api_key="any", max_retries=0) as client:
        yield client


def streamed(client, *messages, **fields):
    with client.messages.stream(**body(*messages, **fields)) as stream:
        return stream.get_final_message()


def replayed(message):
    return {"role": "assistant", "content": message.content}


@pytest.mark.parametrize("prompt", [*(demo.text for demo in DEMO_PROMPTS), "Hello", "/long", "/help"])
def test_each_built_in_answer_is_the_same_streamed_or_whole_and_can_be_sent_back(client, prompt):
    options = {"thinking": SUMMARIZED, "max_tokens": 16_000}
    piecewise, whole = (
        streamed(client, user(prompt), **options),
        client.messages.create(**body(user(prompt), **options)),
    )
    anthropic.types.Message.model_validate(whole.to_dict())
    [first, second] = [
        [(block.type, getattr(block, "text", None), getattr(block, "thinking", None)) for block in message.content]
        for message in (piecewise, whole)
    ]
    assert first == second
    assert piecewise.usage == whole.usage
    assert piecewise.stop_reason == whole.stop_reason == "end_turn"
    follow_up = streamed(client, user(prompt), replayed(piecewise), user("Thanks"), **options)
    assert "scripted" in follow_up.content[0].text


def test_a_search_is_cited_and_counted(client):
    message = streamed(client, user("/search"))
    call, results = message.content[1:3]
    cited = {citation.url for block in message.content[3:] for citation in block.citations or ()}
    assert results.tool_use_id == call.id
    assert cited == {page.url for page in results.content}
    assert message.usage.server_tool_use.web_search_requests == 1


def test_the_demo_answers_from_the_result_of_its_tool_call(client):
    question = user(DEMO_PROMPTS[-1].text)
    asking = streamed(client, question, tools=[CLOCK])
    call = asking.content[-1]
    assert (asking.stop_reason, call.name, call.input) == (
        "tool_use",
        CLOCK["name"],
        {"timezone": "Asia/Tokyo"},
    )
    result = user({"type": "tool_result", "tool_use_id": call.id, "content": "09:41"})
    assert "09:41" in streamed(client, question, replayed(asking), result, tools=[CLOCK]).content[0].text


def test_a_paused_turn_resumes_with_the_pending_result(client):
    paused = streamed(client, user("/pause_turn"))
    resumed = streamed(client, user("/pause_turn"), replayed(paused))
    assert (paused.stop_reason, resumed.stop_reason) == ("pause_turn", "end_turn")
    assert resumed.content[0].tool_use_id == paused.content[-1].id


@pytest.mark.parametrize(
    "reason",
    ["max_tokens", "stop_sequence", "refusal", "model_context_window_exceeded", "schema_enforcement_failed"],
)
def test_each_stop_reason_has_a_scenario(client, reason):
    assert streamed(client, user(f"/{reason} please")).stop_reason == reason


def test_the_story_goes_on_after_its_limit(client):
    half = streamed(client, user("/max_tokens"))
    rest = streamed(client, user("/max_tokens"), replayed(half), user("Continue"))
    assert "stone that…stood in its way" in half.content[0].text + rest.content[0].text


def test_max_tokens_cuts_the_text(client, claude_mock):
    claude_mock.queue("abcd" * 10)
    message = streamed(client, max_tokens=3)
    assert (message.content[0].text, message.stop_reason, message.usage.output_tokens) == (
        "abcd" * 3,
        "max_tokens",
        3,
    )


def test_the_earliest_stop_sequence_ends_the_text(client, claude_mock):
    claude_mock.queue("one, two, three")
    message = streamed(client, stop_sequences=["three", ", t"])
    assert (message.content[0].text, message.stop_reason, message.stop_sequence) == (
        "one",
        "stop_sequence",
        ", t",
    )


def test_cache_usage_is_reported(client):
    request = body(user("four" * 600), cache_control={"type": "ephemeral"})
    first, second = (client.messages.create(**request).usage for _ in range(2))
    assert (first.cache_creation_input_tokens, second.cache_read_input_tokens) == (600, 600)


@pytest.mark.parametrize(
    ("status", "kind", "name"),
    [
        (400, anthropic.BadRequestError, "invalid_request_error"),
        (401, anthropic.AuthenticationError, "authentication_error"),
        (402, anthropic.APIStatusError, "billing_error"),
        (403, anthropic.PermissionDeniedError, "permission_error"),
        (404, anthropic.NotFoundError, "not_found_error"),
        (409, anthropic.ConflictError, "conflict_error"),
        (413, anthropic.RequestTooLargeError, "request_too_large"),
        (429, anthropic.RateLimitError, "rate_limit_error"),
        (500, anthropic.InternalServerError, "api_error"),
        (504, anthropic.APIStatusError, "timeout_error"),
        (529, anthropic.OverloadedError, "overloaded_error"),
    ],
)
def test_errors_are_typed(client, status, kind, name):
    with pytest.raises(kind) as error:
        streamed(client, user(f"/{status}"))
    assert (error.value.status_code, error.value.body["error"]["type"]) == (status, name)
    assert error.value.request_id == error.value.body["request_id"]


def test_a_bad_history_is_refused_and_leaves_the_queue_alone(client, claude_mock):
    claude_mock.queue("Still here")
    with pytest.raises(anthropic.BadRequestError, match="prefill"):
        streamed(client, user("Hi"), assistant("Sure"))
    assert "prefill" in claude_mock.requests()[0].refusal
    assert streamed(client).content[0].text == "Still here"


def test_an_error_in_mid_stream_is_raised(client):
    with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
        streamed(client, user("/error"))


def test_retries_get_through(client, claude_mock):
    claude_mock.queue(status=429, headers={"retry-after-ms": "1"}, times=2)
    claude_mock.queue("At last")
    assert streamed(client.with_options(max_retries=2)).content[0].text == "At last"
    assert [request.status for request in claude_mock.requests()] == [429, 429, 200]


def test_counts_the_tokens_that_a_reply_reports(client):
    request = {
        "model": "claude-sonnet-5-6",
        "messages": [user("Count me")],
        "system": "Be brief",
        "tools": [CLOCK],
    }
    counted = client.messages.count_tokens(**request).input_tokens
    assert counted == client.messages.create(**request, max_tokens=9).usage.input_tokens > 4
    with pytest.raises(anthropic.BadRequestError, match="server tools"):
        client.messages.count_tokens(**request | {"tools": [{"type": "web_search_20250305", "name": "web_search"}]})


def test_lists_models_page_by_page(client, claude_mock):
    models = list(client.models.list(limit=2))
    assert len(claude_mock.requests("/v1/models")) == 3
    assert [model.id for model in client.models.list(before_id=models[2].id)] == [model.id for model in models[:2]]
    assert client.models.retrieve(models[0].id) == models[0]
    assert anthropic.types.ModelInfo.model_validate(models[0].to_dict()).capabilities.effort.max.supported


def test_takes_any_model_and_key_unless_told_otherwise(client, claude_mock):
    assert streamed(client, model="my-own-model").model == "my-own-model"
    claude_mock.configure(models=["claude-sonnet-5-6"])
    with pytest.raises(anthropic.NotFoundError, match="my-own-model"):
        streamed(client, model="my-own-model")
    claude_mock.configure(keys=["right"])
    with pytest.raises(anthropic.AuthenticationError):
        streamed(client)
    assert [model.id for model in client.with_options(api_key="right").models.list()] == ["claude-sonnet-5-6"]
