import re

import pytest

from tests.support.library import Library


@pytest.fixture
def library(rillet):
    return Library(rillet)


def summary_of(library, started):
    return library.request("POST", f"/conversations/{started['conversation_id']}/summary")


def test_a_full_conversation_is_summed_up_piece_by_piece_with_nothing_dropped(library, claude_mock):
    words = [f"w{number:06}" for number in range(110_000)]
    claude_mock.queue("Noted.")
    started = library.ask(
        " ".join(words[:60_000]),
        files=[library.upload("a.txt", b"In the file")],
        settings={"model": "claude-haiku-4-5"},
    )
    more = {"text": " ".join(words[60_000:]), "conversation_id": started["conversation_id"]}
    assert "context_full" in library.request("POST", "/replies", json=more).text

    claude_mock.reset()
    claude_mock.queue(status=400, error={"type": "invalid_request_error", "message": "prompt is too long"})
    for number in range(9):
        claude_mock.queue(f"Summary {number}.")
    standalone = "SELECT id FROM replies WHERE conversation_id IS NULL"
    of_other_tests = set(library.sql(standalone))
    text = summary_of(library, started).json()["text"]

    prompts = [request.body["messages"][0]["content"][0]["text"] for request in claude_mock.requests()[1:]]
    assert len(prompts) > 2
    assert "thinking" not in claude_mock.requests()[-1].body
    assert text == f"Summary {len(prompts) - 1}."
    assert all(f"Summary {number}." in prompt for number, prompt in enumerate(prompts[1:]))
    read = "".join(re.search(r"<next_part>\n(.*)\n</next_part>", prompt, re.S)[1] for prompt in prompts)
    assert re.findall(r"w\d{6}", read) == words
    assert "In the file" in read
    assert "Noted." in read
    assert set(library.sql(standalone)) <= of_other_tests


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ({"status": 401}, "key was not accepted"),
        ({"text": "Half a", "stop_reason": "max_tokens"}, "max_tokens"),
    ],
)
def test_a_failure_is_not_passed_off_as_a_summary(library, claude_mock, scenario, reason):
    started = library.ask("Hello")
    claude_mock.queue(**scenario)
    response = summary_of(library, started)
    assert (response.status_code, reason in response.json()["error"]["message"]) == (502, True)


def test_a_refused_prompt_stays_out(library, claude_mock):
    claude_mock.queue("No.", stop_reason="refusal")
    started = library.ask("Something refused")
    assert summary_of(library, started).status_code == 400
    library.ask("Something else", conversation_id=started["conversation_id"])
    assert summary_of(library, started).ok
    assert "Something refused" not in str(claude_mock.requests()[-1].body)
