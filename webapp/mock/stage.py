"""Everything one mock remembers: its settings, the scenarios in line and the requests it has had."""

import itertools
import math
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gevent.event import Event
from gevent.lock import Semaphore
from msgspec import Struct

from webapp.mock.answers import Answers
from webapp.mock.cache import PromptCache
from webapp.mock.scenario import Scenario, Seconds
from webapp.mock.script import count_rounds
from webapp.mock.seals import Issued
from webapp.protocol.events import Json

REQUESTS_KEPT = 1000


class Settings(Struct, forbid_unknown_fields=True):
    keys: list[str] | None = None
    models: list[str] | None = None
    pace: Seconds | None = None


class Cue:
    """A scenario, and how far it has been used."""

    def __init__(self, scenario: Scenario, cue_id: int | None = None, usual_times: float = 1) -> None:
        self.scenario, self.id = scenario, cue_id
        self.uses = 0
        self.releases = Semaphore(0)
        self._most_uses = (scenario.times or usual_times) * count_rounds(scenario)

    @property
    def in_line(self) -> bool:
        return self.uses < self._most_uses


@dataclass
class Exchange:
    """One request, and how its answer is going."""

    method: str
    path: str
    headers: dict[str, str]
    body: Any = None
    cue: Cue | None = None
    status: int | None = None
    refusal: str | None = None
    state: str = "streaming"
    holds_left: int = 0
    received_at: float = field(default_factory=time.time)
    ended_at: float | None = None
    over: Event = field(default_factory=Event)

    def end(self, state: str) -> None:
        if not self.over.is_set():
            self.state, self.ended_at = state, time.time()
            self.over.set()

    def describe(self) -> Json:
        names = ("method", "path", "headers", "body", "status", "refusal", "state", "received_at", "ended_at")
        return {name: getattr(self, name) for name in names} | {"scenario": self.cue.id if self.cue else None}


class Stage:
    def __init__(self, settings: Settings, standing: Iterable[Scenario], *, records: bool) -> None:
        self._initial_settings, self._standing = settings, list(standing)
        self._ids = itertools.count(1)
        self.exchanges: deque[Exchange] = deque(maxlen=REQUESTS_KEPT if records else 0)
        self.issued = Issued()
        self.flowing = Event()
        self.reset()

    def reset(self) -> None:
        for exchange in self.exchanges:
            exchange.end("reset")
        self.exchanges.clear()
        self.settings = self._initial_settings
        self.answers = Answers()
        self.cache = PromptCache()
        self.cues: dict[int, Cue] = {}
        self._from_files = [Cue(scenario, usual_times=math.inf) for scenario in self._standing]
        self.flowing.set()

    def queue(self, scenario: Scenario) -> int:
        cue_id = next(self._ids)
        self.cues[cue_id] = Cue(scenario, cue_id)
        return cue_id

    def next_cue(self, path: str, prompt: str) -> Cue | None:
        """The first scenario that fits; one tied to this prompt comes before one that fits any."""
        for cues in (self.cues.values(), self._from_files):
            fitting = [
                cue
                for cue in cues
                if cue.in_line and cue.scenario.path == path and (cue.scenario.prompt or "") in prompt
            ]
            if fitting:
                return min(fitting, key=lambda cue: cue.scenario.prompt is None)
        return None

    def release(self) -> None:
        """Let every reply under way pass its next hold. With none under way, the next one in line may."""
        if not self.flowing.is_set():
            self.flowing.set()
            return
        under_way = [item.cue for item in self.exchanges if item.cue and item.holds_left and not item.ended_at]
        in_line = [
            cue for cue in self.cues.values() if cue.in_line and (cue.scenario.holds or cue.scenario.hold_headers)
        ]
        for cue in under_way or in_line[:1]:
            cue.releases.release()
