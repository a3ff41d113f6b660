"""What an import tells the user."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, get_args

MOST_PROBLEMS = 100

Result = Literal["skipped", "updated", "imported", "failed"]  # Each overrides those before it.


class Flaw(StrEnum):
    """Something wrong with a conversation that is imported all the same."""

    NO_BRANCH = "the chosen branch is not in the export, so another is shown"
    NO_PARENT = "a message's parent is not in the export, so the order may be wrong"
    NO_FILE = "an attached file is not in the export"
    UNKNOWN_KIND = "a message of a kind that Rillet does not know was left out"


@dataclass
class Report:
    progress: float = 0
    imported: int = 0
    updated: int = 0
    skipped: int = 0  # They were here already, or had no messages.
    failed: int = 0
    projects: int = 0
    problems: list[str] = field(default_factory=list)


class Tally:
    """Counts each conversation once, though it may come in several parts or several files."""

    def __init__(self) -> None:
        self.report = Report()
        self.empty: set[str] = set()
        self.flaws: dict[Flaw, dict[str, str]] = {flaw: {} for flaw in Flaw}  # The conversations' names, by id.
        self._results: dict[str, Result] = {}

    def count(self, conversation_id: str | None, result: Result) -> None:
        if conversation_id is not None:
            if before := self._results.get(conversation_id):
                self._add(before, -1)
                result = max(before, result, key=get_args(Result).index)
            self._results[conversation_id] = result
        self._add(result, 1)

    def fail(self, conversation_id: str | None, name: str, cause: object) -> None:
        if not self.has_failed(conversation_id):
            partly = self._results.get(conversation_id or "") in ("imported", "updated")
            self.note(f"{name} was {'imported only in part' if partly else 'left out'}: {cause}.")
            self.count(conversation_id, "failed")

    def has_failed(self, conversation_id: str | None) -> bool:
        return self._results.get(conversation_id or "") == "failed"

    def note(self, problem: str) -> None:
        problems = self.report.problems
        if len(problems) >= MOST_PROBLEMS:
            problems[MOST_PROBLEMS:] = ["There were more problems than are listed here."]
        elif problem not in problems:
            problems.append(problem)

    def close(self) -> Report:
        for flaw, found in self.flaws.items():
            if names := [name for key, name in found.items() if not self.has_failed(key)]:
                others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
                self.report.problems.append(f"In {names[0]}{others}, {flaw}.")
        if empty := sum(self._results[key] == "skipped" for key in self.empty):
            self.report.problems.append(f"Of the conversations that were skipped, {empty:,} had no messages.")
        self.report.progress = 1
        return self.report

    def _add(self, result: Result, amount: int) -> None:
        setattr(self.report, result, getattr(self.report, result) + amount)
