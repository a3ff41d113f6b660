"""The mock's own scenarios, by the name or the prompt that calls for each."""

from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from webapp.mock.answers.tools import pause_then_finish, search, tell_the_time, tell_the_time_if_able
from webapp.mock.errors import BY_STATUS
from webapp.mock.scenario import Scenario
from webapp.protocol.events import Json

Answer = Scenario | Callable[[Json], Scenario]


class DemoPrompt(NamedTuple):
    title: str
    text: str


def _text(name: str) -> str:
    """One of the Markdown files beside this module."""
    return files(__package__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()


STORY = _text("story")
MIDWAY = "the first stone that"
HALF_STORY = STORY[: STORY.index(MIDWAY) + len(MIDWAY)]
THINK = Scenario(thinking=_text("puzzle-thinking"), text=_text("puzzle"))

DEMOS: dict[DemoPrompt, Answer] = {
    DemoPrompt("Explain with code", "How do server-sent events work? Show me some code."): Scenario(
        text=_text("events")
    ),
    DemoPrompt("Math and a diagram", "How fast does a stream flow? Give me the math and a diagram."): Scenario(
        text=_text("flow")
    ),
    DemoPrompt("Think it through", "How can I time 9 minutes with a 4-minute and a 7-minute hourglass?"): THINK,
    DemoPrompt("Search the web", "Search the web: should I read a stream with EventSource or fetch?"): search,
    DemoPrompt("Use a tool", "What time is it in Tokyo?"): tell_the_time_if_able,
}
DEMO_PROMPTS = list(DEMOS)

BY_NAME: dict[str, Answer] = {
    "/help": Scenario(text=_text("help")),
    "/text": Scenario(text="Rain (雨) falls on the café roof 🌧 and becomes a **rillet**: a very small stream."),
    "/long": Scenario(text="\n\n---\n\n".join([_text("events"), _text("flow"), STORY] * 8)),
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
GREETING = Scenario(text=_text("greeting"))
