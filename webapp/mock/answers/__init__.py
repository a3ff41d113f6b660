"""What the mock says when nothing is queued: a demo, a scenario named by the prompt, or a greeting."""

import time

from msgspec.structs import replace

from webapp.mock.answers.repertoire import BY_NAME, BY_PROMPT, GREETING, HALF_STORY, STORY
from webapp.mock.models import find_model
from webapp.mock.prompt import blocks_of, digest, last_prompt
from webapp.mock.scenario import Scenario
from webapp.protocol.events import Json, text_in

PACE = 0.022
FIRST_TOKEN_DELAY = 0.3
RETRY_WINDOW = 10  # Seconds within which the same request counts as a retry.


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
    match request["messages"]:
        case [*_, {"role": "assistant", "content": said}, _] if text_in(blocks_of(said)) == HALF_STORY:
            return Scenario(text="…" + STORY.removeprefix(HALF_STORY).lstrip())
    return None


def _thinks(request: Json) -> bool:
    usual = "adaptive" if find_model(request["model"]).is_from(5, 0) else "disabled"
    return bool((request.get("thinking") or {}).get("type", usual) != "disabled")
