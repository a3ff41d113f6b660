"""Tells an item's format from its content, converts it to records and adds those."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.transfer import chatgpt, claude, claude_frames, files, own
from webapp.transfer.delivery import Delivery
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
from webapp.transfer.report import Flaw, Tally
from webapp.transfer.writer import Writer

HOLDS_ACCOUNTS = "This export holds a whole installation. Only `rillet import`, without --user, takes it."
ROWS_LEFT_OUT = "App keys, budgets and usage were left out. Only `rillet import`, without --user, takes them."


@dataclass
class Items:
    """Without an `installation`, nothing but the intake's own member can be touched."""

    intake: Intake
    installation: Installation | None
    delivery: Delivery
    writer: Writer
    tally: Tally

    def take(self, item: Any, name: str) -> bool:
        """False if it is nothing that Rillet knows."""
        flaws: set[Flaw] = set()
        try:
            found = self._convert(item, flaws)
            if found is None:
                return False
            for record in found:
                self._add(record, name, flaws)
        except (Broken, msgspec.ValidationError) as error:
            self._leave_out(item, name, error)
        except sa.exc.IntegrityError:
            self._leave_out(item, name, "an id in it is in use already")
        return True

    def _convert(self, item: Any, flaws: set[Flaw]) -> Iterable[AnyRecord] | None:
        match item:
            case {"rillet": _, "type": _}:
                return [own.read(item)]
            case {"chat_messages": _}:
                return [claude.conversation(item, self.intake, flaws)]
            case {"mapping": _}:
                return chatgpt.conversation(item, self.intake, self.delivery.assets, flaws, self.writer.settle)
            case {"uuid": _, "prompt_template": _} | {"uuid": _, "docs": _}:
                return claude.project(item)
            case {"id": _, "versions": _, "kind": _}:
                return [claude_frames.conversation(item, self.delivery.frames)]
            case {"uuid": _, "project": _, "messages": _}:
                raise Broken("Rillet does not import the chats of Claude Design")
        return None

    def _leave_out(self, item: Json, name: str, cause: object) -> None:
        """Only conversations are counted."""
        self.writer.flush()  # An earlier part of it may be waiting.
        match item:
            case {"rillet": _, "type": "conversation", "id": str(record_id)}:
                self.tally.fail(record_id, name, cause)
            case {"rillet": _, "type": str(kind)} if kind != "conversation":
                self.tally.note(f"{name} was left out: {cause}.")
            case {"prompt_template": _} | {"docs": _}:
                self.tally.note(f"The project {name} was left out: {cause}.")
            case _:
                self.tally.fail(None, name, cause)

    def _add(self, record: AnyRecord, name: str, flaws: set[Flaw]) -> None:
        if isinstance(record, RowsRecord):
            if self.installation:
                self.installation.add_rows(record)
            else:
                self.tally.note(ROWS_LEFT_OUT)
        elif not (record.owner or isinstance(record, AccountsRecord)):
            self._add_own(record, self.intake, name, flaws)
        elif self.installation is None:
            raise Refusal(HOLDS_ACCOUNTS)
        elif isinstance(record, AccountsRecord):
            self.installation.add_accounts(record)
        else:
            self._add_own(record, self.installation.intake_for(str(record.owner)), name, flaws)

    def _add_own(self, record: OwnRecord, intake: Intake, name: str, flaws: set[Flaw]) -> None:
        if isinstance(record, ConversationRecord):
            self.writer.add(record, intake, name, flaws)
        elif isinstance(record, ProjectRecord):
            is_new, missing = intake.add_project(record)
            self.tally.report.projects += is_new
            if missing:
                self.tally.note(f"The project {name} lacks {missing:,} of its files.")
        elif isinstance(record, FileRecord):
            try:
                intake.add_file(record.id, lambda: files.restored(record))
            except Broken as error:
                self.tally.note(f"A file was left out. {error}")
        else:
            intake.add_preferences(record)
