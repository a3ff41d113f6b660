import pytest

from tests.support.api import Api, text_of
from webapp.testing import MockProcess

NO_KEY = {"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None}
KEY = "sk-ant-a-real-secret"


@pytest.mark.parametrize(
    ("suffix", "env", "sent"),
    [
        (
            "/",
            {"ANTHROPIC_API_KEY": f" {KEY}\n", "ANTHROPIC_CUSTOM_HEADERS": f"X-Team: rain\r\nX-Gate: a:{KEY}"},
            {"x-api-key": KEY, "x-gate": f"a:{KEY}"},
        ),
        (
            "/v1/",
            {"ANTHROPIC_API_KEY": None, "ANTHROPIC_AUTH_TOKEN": KEY},
            {"authorization": f"Bearer {KEY}"},
        ),
    ],
)
def test_the_environment_names_the_upstream(start_rillet, claude_mock, suffix, env, sent):
    env |= {"ANTHROPIC_BASE_URL": claude_mock.url + suffix, "ANTHROPIC_MODEL": "claude-opus-5-6"}
    api = Api(start_rillet(env=env | {"HTTP_PROXY": "http://127.0.0.1:1", "NO_PROXY": None, "no_proxy": None}))
    stream = api.ask()
    assert stream.finish()["status"] == "complete"
    assert KEY not in str(api.call("GET", f"/api/replies/{stream.id}/request"))
    [request] = claude_mock.requests()
    assert {name: value for name, value in request.headers.items() if KEY in value} == sent
    assert (request.body["model"], request.headers["anthropic-version"]) == ("claude-opus-5-6", "2023-06-01")
    assert api.request("PUT", "/api/upstream", {"key": "other"})[0] == 409


def test_the_model_list_is_the_upstreams_over_all_its_pages(start_rillet, claude_mock):
    claude_mock.queue(path="/v1/models", body='{"data": [{"id": "a"}], "has_more": true, "last_id": "claude-opus-5-6"}')
    claude_mock.queue(path="/v1/models", body='{"data": [{"id": "b", "meta": {"n_ctx": 8192}}]}')
    listed = Api(start_rillet()).call("GET", "/api/models")
    assert listed["default"] == "a"
    assert [(model["id"], model["max_input_tokens"]) for model in listed["models"]] == [
        ("a", None),
        ("b", 8192),
    ]


def test_an_upstream_without_a_model_list_still_chats(start_rillet, claude_mock):
    claude_mock.queue(path="/v1/models", status=404)
    api = Api(start_rillet())
    assert api.ask().finish()["status"] == "complete"
    assert "not found" in api.call("GET", "/api/models")["error"]


def test_demo_ignores_the_key(start_rillet, claude_mock):
    api = Api(start_rillet("--demo"))
    assert "scripted" in text_of(api.ended(api.ask(stream=False).id))
    assert not claude_mock.requests(None)


def test_a_key_from_the_page_is_checked_kept_and_never_sent_back(start_rillet, claude_mock):
    claude_mock.configure(keys=[KEY])
    server = start_rillet(env=NO_KEY)
    api, gateway = Api(server), {"base_url": f"{claude_mock.url}/v1", "bearer": True}
    demo = api.ask("/thinking", stream=False)
    assert demo.finish()["status"] == "complete"

    status, refusal = api.request("PUT", "/api/upstream", gateway | {"key": "sk-ant-a-wrong-one"})
    assert (status, api.call("GET", "/api/upstream")["demo"]) == (400, True)
    assert "key was not accepted" in refusal["error"]["message"]

    assert KEY not in str(api.call("PUT", "/api/upstream", gateway | {"key": KEY}))
    server.stop()
    api = Api(
        start_rillet(env=NO_KEY | {"ANTHROPIC_CUSTOM_HEADERS": "X-Gate: for another host"}, data_dir=server.data_dir)
    )
    assert api.ask(conversation_id=demo.conversation_id).finish()["status"] == "complete"
    assert claude_mock.requests()[-1].headers["authorization"] == f"Bearer {KEY}"
    assert "x-gate" not in claude_mock.requests()[-1].headers
    assert "signature" not in str(claude_mock.requests()[-1].body), "the demo's thinking is not the real API's"

    with MockProcess() as elsewhere:
        for key in ({}, {"key": " "}):
            assert api.request("PUT", "/api/upstream", {"base_url": elsewhere.url} | key)[0] == 400
        assert not elsewhere.requests(None)
    assert api.call("DELETE", "/api/upstream")["demo"]
