"""Thinking is bound to everything before it, whether the mock signed it or a recording did."""

import pytest

from tests.support.mock_requests import assistant, body, text, user
from webapp.mock.compose import compose
from webapp.mock.errors import ApiError
from webapp.mock.rules import check_request
from webapp.mock.scenario import Scenario
from webapp.mock.seals import Issued

OPTIONS = {"system": "Be brief", "thinking": {"type": "adaptive", "display": "summarized"}}


class Talk:
    """Three exchanges with thinking, then a fourth prompt. The first reply thinks twice."""

    def __init__(self, recorded):
        self.recorded, self.issued = recorded, Issued()
        self.request = body(user("One"), **OPTIONS)
        self.answer("a", "b")
        self.answer("c")
        self.answer("d")

    def answer(self, *thoughts):
        blocks = [{"type": "thinking", "thinking": thought} for thought in thoughts]
        if self.recorded:
            blocks = [block | {"signature": f"opaque-{block['thinking']}"} for block in blocks]
        message = compose(Scenario(blocks=[*blocks, text("Done")]), self.request, {})
        if self.recorded:
            self.issued.add(message, self.request)
        self.request["messages"] += [assistant(*message["content"]), user("More")]

    def content(self, number):
        return self.request["messages"][number]["content"]

    def forget(self, *numbers):
        for number in numbers:
            del self.content(number)[:-1]

    def check(self):
        check_request(self.request, self.issued)


@pytest.fixture(params=[False, True], ids=["signed", "recorded"])
def talk(request):
    return Talk(request.param)


SAFE = {
    "nothing": lambda talk: None,
    "cutting the tail": lambda talk: talk.request.update(messages=talk.request["messages"][:3]),
    "effort and limit": lambda talk: talk.request.update(max_tokens=9, output_config={"effort": "low"}),
    "a cache marker": lambda talk: talk.content(0)[0].update(cache_control={"type": "ephemeral"}),
    "a string for a block": lambda talk: talk.request["messages"][0].update(content="One"),
    "no thinking at the start": lambda talk: talk.forget(1),
    "no thinking at the end": lambda talk: talk.forget(5),
    "no thinking at all": lambda talk: talk.forget(1, 3, 5),
}
BOUND, MODIFIED = "bound to a different conversation", "cannot be modified"
BREAKING = {
    "the system prompt": (lambda talk: talk.request.update(system="Be long"), "1.content.0", BOUND),
    "a tool": (
        lambda talk: talk.request.update(tools=[{"name": "a", "input_schema": {}}]),
        "1.content.0",
        BOUND,
    ),
    "a prompt": (lambda talk: talk.content(2)[0].update(text="Less"), "3.content.0", BOUND),
    "a reply": (lambda talk: talk.content(3)[1].update(text="Undone"), "5.content.0", BOUND),
    "trimming": (
        lambda talk: talk.request.update(messages=talk.request["messages"][2:]),
        "1.content.0",
        BOUND,
    ),
    "a gap in the thinking": (lambda talk: talk.forget(3), "5.content.0", BOUND),
    "a thought": (lambda talk: talk.content(3)[0].update(thinking="z"), "3.content.0", MODIFIED),
    "the order": (lambda talk: talk.content(1).insert(0, talk.content(1).pop(1)), "1.content.1", MODIFIED),
}


@pytest.mark.parametrize("change", SAFE)
def test_survives(talk, change):
    SAFE[change](talk)
    talk.check()


@pytest.mark.parametrize("change", BREAKING)
def test_is_broken_by_changing(talk, change):
    alter, place, words = BREAKING[change]
    alter(talk)
    with pytest.raises(ApiError, match=f"^messages.{place}: .*{words}"):
        talk.check()


def test_thinking_once_removed_cannot_come_back(talk):
    removed = talk.content(5)[0]
    talk.forget(5)
    talk.answer("e")
    talk.check()
    talk.content(5).insert(0, removed)
    with pytest.raises(ApiError, match=f"^messages.7.content.0: .*{BOUND}"):
        talk.check()


def test_only_recorded_signatures_need_remembering():
    check_request(Talk(recorded=False).request)
    with pytest.raises(ApiError, match="Invalid signature"):
        check_request(Talk(recorded=True).request)


def test_thinking_is_signed_but_hidden_unless_a_summary_is_asked_for():
    [block] = compose(Scenario(thinking="Private"), body(), {})["content"]
    assert block["thinking"] == ""
    check_request(body(user("Hi"), assistant(block, "Hello"), user("More")))
