"""What the mock says when nothing is queued: a demo, a scenario named by the prompt, or a greeting."""

import time
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from webapp.mock.answers.texts import read_text
from webapp.mock.answers.tools import pause_then_finish, search, tell_the_time, tell_the_time_if_able
from webapp.mock.errors import BY_STATUS
from webapp.mock.models import find_model
from webapp.mock.prompt import digest, last_prompt
from webapp.mock.scenario import Scenario
from webapp.protocol.events import Json

PACE = 0.022
FIRST_TOKEN_DELAY = 0.3
RETRY_WINDOW = 10  # Seconds within which the same request counts as a retry.

Answer = Scenario | Callable[[Json], Scenario]


class DemoPrompt(NamedTuple):
    title: str
    text: str


STORY = read_text("story")
MIDWAY = "the first stone that"
HALF_STORY = STORY[: STORY.index(MIDWAY) + len(MIDWAY)]
THINK = Scenario(thinking=read_text("puzzle-thinking"), text=read_text("puzzle"))

DEMOS: dict[DemoPrompt, Answer] = {
    DemoPrompt("Explain with code", "How do server-sent events work? Show me some code."): Scenario(
        text=read_text("events")
    ),
    DemoPrompt("Math and a diagram", "How fast does a stream flow? Give me the math and a diagram."): Scenario(
        text=read_text("flow")
    ),
    DemoPrompt("Think it through", "How can I time 9 minutes with a 4-minute and a 7-minute hourglass?"): THINK,
    DemoPrompt("Search the web", "Search the web: should I read a stream with EventSource or fetch?"): search,
    DemoPrompt("Use a tool", "What time is it in Tokyo?"): tell_the_time_if_able,
}
DEMO_PROMPTS = list(DEMOS)

BY_NAME: dict[str, Answer] = {
    "/help": Scenario(text=read_text("help")),
    "/text": Scenario(text="Rain (雨) falls on the café roof 🌧 and becomes a **rillet**: a very small stream."),
    "/long": Scenario(text="\n\n---\n\n".join([read_text("events"), read_text("flow"), STORY] * 8)),
    "/thinking": THINK,
    "/tool": tell_the_time,
    "/search": search,
    "/pause_turn": pause_then_finish,
    "/drop": Scenario(text=STORY, cut_after=MIDWAY),
    "/error": Scenario(text=STORY, error_after=MIDWAY),
    "/stall": Scenario(text=STORY, stall_after=MIDWAY, stall_for=4),
    "/hang": Scenario(text=STORY, stall_after=MIDWAY),
    "/overloaded": Scenario(text=STORY),
    "/refusal": Scenario(
        stop_reason="refusal",
        stop_details={"type": "refusal", "category": None, "explanation": "This refusal is scripted."},
    ),
    "/stop_sequence": Scenario(text=HALF_STORY, stop_reason="stop_sequence", stop_sequence=" stood"),
    **{
        f"/{reason}": Scenario(text=HALF_STORY, stop_reason=reason)
        for reason in ("max_tokens", "model_context_window_exceeded", "schema_enforcement_failed")
    },
    **{
        f"/{status}": Scenario(status=status, headers={"retry-after": "1"} if status == 429 else {})
        for status in BY_STATUS
    },
}
BY_PROMPT = {demo.text: answer for demo, answer in DEMOS.items()}
GREETING = Scenario(text=read_text("greeting"))


class Answers:
    def __init__(self) -> None:
        self._turned_away: list[tuple[str, float]] = []

    def choose(self, request: Json, pace: float | None) -> Scenario:
        prompt = last_prompt(request).strip()
        name = prompt.split(maxsplit=1)[0] if prompt else ""
        if name == "/overloaded" and not self._is_retry(request):
            return Scenario(status=529, headers={"retry-after": "2"} if pace is None else {})
        answer = BY_NAME.get(name) or BY_PROMPT.get(prompt) or _rest_of_story(request) or GREETING
        scenario = answer if isinstance(answer, Scenario) else answer(request)
        return replace(
            scenario,
            thinking=scenario.thinking if _thinks(request) else None,
            pace=PACE if pace is None else pace,
            delay=FIRST_TOKEN_DELAY if pace is None else 0,
        )

    def _is_retry(self, request: Json) -> bool:
        key, now = digest(request), time.monotonic()
        self._turned_away = [(other, at) for other, at in self._turned_away if now - at < RETRY_WINDOW]
        earlier = next((entry for entry in self._turned_away if entry[0] == key), None)
        if earlier:
            self._turned_away.remove(earlier)
        else:
            self._turned_away.append((key, now))
        return earlier is not None


def _rest_of_story(request: Json) -> Scenario | None:
    """Whatever follows the story's first half gets its second, so that Continue does continue."""
    before = [message | {"role": "user"} for message in request["messages"][-2:-1] if message["role"] == "assistant"]
    if last_prompt({"messages": before}) == HALF_STORY:
        return Scenario(text="…" + STORY.removeprefix(HALF_STORY).lstrip())
    return None


def _thinks(request: Json) -> bool:
    usual = "adaptive" if find_model(request["model"]).is_from(5, 0) else "disabled"
    return bool((request.get("thinking") or {}).get("type", usual) != "disabled")
