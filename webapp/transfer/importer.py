"""Runs an import: tells each item's format from its content, and keeps the count."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import msgspec
import sqlalchemy as sa

from webapp.chat.titles import title_from
from webapp.errors import Refusal
from webapp.transfer import chatgpt, claude, files, json_items, records
from webapp.transfer.delivery import Delivery, Member
from webapp.transfer.installation import Installation
from webapp.transfer.intake import Intake
from webapp.transfer.records import (
    AccountsRecord,
    AnyRecord,
    Broken,
    ConversationRecord,
    FileRecord,
    OwnRecord,
    ProjectRecord,
    RowsRecord,
)

REPORT_SECONDS = 0.2
MOST_PROBLEMS = 100
MOST_STRANGERS = 1000  # A file that starts with this many unknown items is not an export.

ONLY_A_MANIFEST = (
    "This is claude.ai's list of downloads, which holds no chats. Download conversations-000.zip and import that."
)
HOLDS_ACCOUNTS = "This export holds a whole installation. Only `rillet import`, without --user, takes it."
ROWS_LEFT_OUT = "App keys, budgets and usage were left out. Only `rillet import`, without --user, takes them."
NOT_AN_EXPORT = "No conversations were found. Rillet imports the exports of claude.ai, ChatGPT and Rillet."


@dataclass
class Report:
    progress: float = 0
    imported: int = 0
    updated: int = 0
    skipped: int = 0  # They were here already, or had no messages.
    failed: int = 0
    projects: int = 0
    problems: list[str] = field(default_factory=list)

    def note(self, problem: str) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)
        else:
            self.problems[MOST_PROBLEMS:] = ["There were more problems than are listed here."]


class Importer:
    """Without an `installation`, nothing but the intake's own member can be touched."""

    def __init__(
        self,
        intake: Intake,
        delivery: Delivery,
        on_progress: Callable[[Report], None],
        installation: Installation | None = None,
    ) -> None:
        self.report, self._installation = Report(), installation
        self._intake, self._delivery, self._on_progress = intake, delivery, on_progress
        self._total_bytes = sum(document.size for document in delivery.documents)
        self._read_bytes = self._recognised = self._empty = 0
        self._reported_at = 0.0
        self._results: dict[str, str] = {}  # By conversation, since one may come in several parts.
        self._why_nothing = NOT_AN_EXPORT

    def run(self) -> Report:
        for document in self._delivery.in_order():
            self._read(document)
        if not self._recognised:
            raise Refusal(" ".join(self.report.problems[:3]) or self._why_nothing)
        if self._empty:
            self.report.note(f"Of the conversations that were skipped, {self._empty:,} had no messages.")
        self.report.progress = 1
        return self.report

    def _read(self, document: Member) -> None:
        """Whatever else lies in an archive is passed over in silence; an export's own file never is."""
        recognised_before, strangers = self._recognised, []

        def is_export() -> bool:
            return self._recognised > recognised_before

        try:
            for position, item in enumerate(json_items.items(self._metered(document.chunks())), 1):
                if not self._take(item, f"{document.name}, item {position:,}"):
                    strangers.append(position)
                    if len(strangers) > MOST_STRANGERS and not is_export():
                        break
                self._tell()
        except json_items.Unreadable as error:
            if is_export() or document.expected:
                self.report.failed += 1  # At least the conversation in which it happened.
                self.report.note(f"{document.name} {error}.")
        for position in strangers if is_export() else ():
            self._fail(f"{document.name}, item {position:,}", "it has no messages in a format that Rillet knows")

    def _take(self, item: object, place: str) -> bool:
        """False if it is nothing that Rillet knows."""
        try:
            found = self._convert(item)
            if found is None:
                return False
            for record in found:
                self._add(record)
        except (Broken, msgspec.ValidationError) as error:
            self._fail(_named(item, place), str(error))
        except sa.exc.IntegrityError:
            self._fail(_named(item, place), "an id in it is in use already")
        self._recognised += 1
        return True

    def _convert(self, item: Any) -> Iterable[AnyRecord] | None:
        match item:
            case Broken():
                raise item
            case {"rillet": _, "type": _}:
                return [records.read(item)]
            case {"chat_messages": _}:
                return [claude.conversation(item, self._intake)]
            case {"mapping": _}:
                return chatgpt.conversation(item, self._intake, self._delivery.assets)
            case {"uuid": _, "prompt_template": _} | {"uuid": _, "docs": _}:
                return claude.project(item)
            case {"data_files": _}:
                self._why_nothing = ONLY_A_MANIFEST
            case {"logical_files": {"conversations.json": {"files": list(parts)}}}:
                self._check_parts(parts)
        return None

    def _add(self, record: AnyRecord) -> None:
        if isinstance(record, RowsRecord):
            if self._installation:
                self._installation.add_rows(record)
            elif ROWS_LEFT_OUT not in self.report.problems:
                self.report.note(ROWS_LEFT_OUT)
        elif not (record.owner or isinstance(record, AccountsRecord)):
            self._add_own(record, self._intake)
        elif self._installation is None:
            raise Refusal(HOLDS_ACCOUNTS)
        elif isinstance(record, AccountsRecord):
            self._installation.add_accounts(record)
        else:
            self._add_own(record, self._installation.intake_for(str(record.owner)))

    def _add_own(self, record: OwnRecord, intake: Intake) -> None:
        if isinstance(record, ConversationRecord):
            self._empty += not record.turns
            self._count(record.id, intake.add_conversation(record))
        elif isinstance(record, ProjectRecord):
            self.report.projects += intake.add_project(record)
        elif isinstance(record, FileRecord):
            try:
                intake.add_file(record.id, lambda: files.restored(record))
            except Broken as error:
                self.report.note(f"A file was left out. {error}")
        else:
            intake.add_preferences(record)

    def _count(self, conversation_id: str, result: str) -> None:
        before = self._results.get(conversation_id)
        if before is None or (before == "skipped" and result != before):
            self._results[conversation_id] = result
            self.report.skipped -= before == "skipped"
            setattr(self.report, result, getattr(self.report, result) + 1)

    def _fail(self, what: str, why: str) -> None:
        self.report.failed += 1
        self.report.note(f"{what} was left out: {why}.")

    def _check_parts(self, parts: list[object]) -> None:
        present = {document.name for document in self._delivery.documents}
        for part in parts:
            if isinstance(part, str) and PurePosixPath(part).name not in present:
                self.report.note(f"The export lists {title_from(part)}, but does not hold it.")

    def _metered(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._tell()
            yield chunk
            self._read_bytes += len(chunk)

    def _tell(self) -> None:
        if time.monotonic() >= self._reported_at + REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self.report.progress = round(min(self._read_bytes / (self._total_bytes or 1), 1), 4)
            self._on_progress(self.report)


def _named(item: object, place: str) -> str:
    title = item.get("name") or item.get("title") if isinstance(item, dict) else None
    return f"“{title_from(title)}” ({place})" if isinstance(title, str) else place
