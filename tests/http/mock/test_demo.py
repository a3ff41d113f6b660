"""The keyless demo: the mock inside Rillet's own process."""

import requests

from tests.support.mock_requests import events_in, text_in


def test_a_named_scenario_that_failed_does_not_spoil_the_next_prompt(start_rillet):
    demo = start_rillet("--demo")

    def ask(**body):
        return requests.post(f"{demo.url}/api/replies", json=body).content

    start, *_, end = events_in(ask(text="/403"))
    assert end["status"] == "failed"
    assert "rillet" in text_in(ask(text="/text", conversation_id=start["conversation_id"]))

    request = requests.get(f"{demo.url}/api/replies/{start['reply_id']}/request?round=0").json()
    mock = request["url"].removesuffix("/v1/messages")
    assert requests.get(f"{mock}/healthz").status_code == 200
    assert requests.get(f"{mock}/control/requests").status_code == 404
