"""Runs an import: reads each document of the delivery, and says how far it has come."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from webapp.chat.titles import title_from
from webapp.errors import Refusal
from webapp.transfer import json_items
from webapp.transfer.delivery import Delivery
from webapp.transfer.installation import Installation
from webapp.transfer.intake import Intake
from webapp.transfer.items import Items
from webapp.transfer.parcel import Parcel
from webapp.transfer.records import Broken
from webapp.transfer.report import Report, Tally
from webapp.transfer.writer import Writer

REPORT_SECONDS = 0.2
MOST_STRANGERS = 1000  # A file that starts with this many unknown items is not an export.

ONLY_A_MANIFEST = (
    "This is claude.ai's list of downloads, which holds no chats. Download conversations-000.zip and import that."
)
NOT_AN_EXPORT = "No conversations were found. Rillet imports the exports of claude.ai, ChatGPT and Rillet."
UNKNOWN_FORMAT = "it has no messages in a format that Rillet knows"


class Importer:
    def __init__(
        self,
        intake: Intake,
        delivery: Delivery,
        on_progress: Callable[[Report], None],
        installation: Installation | None = None,
    ) -> None:
        self._delivery, self._on_progress = delivery, on_progress
        self._tally = Tally()
        self._writer = Writer(intake.database, self._tally)
        self._items = Items(intake, installation, delivery, self._writer, self._tally)
        self.report = self._tally.report
        self._total_bytes = sum(document.size for document in delivery.documents)
        self._read_bytes = self._recognised = 0
        self._reported_at = 0.0
        self._why_nothing = NOT_AN_EXPORT

    def run(self) -> Report:
        with contextlib.closing(self._writer):
            for document in self._delivery.in_order():
                self._read(document)
        if not self._recognised:
            causes = [problem for problem in self.report.problems if UNKNOWN_FORMAT not in problem]
            raise Refusal(" ".join(causes[:3]) or self._why_nothing)
        return self._tally.close()

    def _read(self, document: Parcel) -> None:
        """Whatever else lies in an archive is passed over in silence; an export's own file never is."""
        is_export, position = False, 0
        strangers: list[tuple[str, object]] = []
        try:
            document.verify()
            for position, item in enumerate(json_items.items(self._metered(document.chunks())), 1):
                place = _named(item, f"{document.name}, item {position:,}")
                if self._is_manifest(item):
                    continue
                if self._items.take(item, place):
                    is_export = True
                    self._recognised += 1
                elif is_export:
                    self._tally.fail(None, place, _objection(item))
                elif len(strangers) < MOST_STRANGERS:
                    strangers.append((place, _objection(item)))
                else:
                    break
                self._tell()
        except json_items.Unreadable as error:
            if is_export or document.expected:
                self._tally.count(None, "failed")  # At least the conversation in which it happened.
                rest = f" Nothing after item {position:,} was read." if position else ""
                self._tally.note(f"{document.name} {error}.{rest}")
        for place, objection in strangers if is_export or document.expected else ():
            self._tally.fail(None, place, objection)

    def _is_manifest(self, item: object) -> bool:
        match item:
            case {"data_files": _}:
                self._why_nothing = ONLY_A_MANIFEST
            case {"logical_files": {"conversations.json": {"files": list(parts)}}}:
                present = {document.name for document in self._delivery.documents}
                for part in parts:
                    if isinstance(part, str) and PurePosixPath(part).name not in present:
                        self._tally.note(f"The export lists {title_from(part)}, but does not hold it.")
            case _:
                return False
        return True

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


def _objection(stranger: object) -> object:
    return stranger if isinstance(stranger, Broken) else UNKNOWN_FORMAT


def _named(item: object, place: str) -> str:
    title = item.get("name") or item.get("title") if isinstance(item, dict) else None
    return f"“{title_from(title)}” ({place})" if isinstance(title, str) else place
