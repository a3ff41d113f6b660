"""What only the operator moves, from the command line: accounts, app keys, budgets and the ledger."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec
import sqlalchemy as sa

from webapp.accounts import members, team
from webapp.errors import Refusal
from webapp.store import members as stored_members
from webapp.store import rows
from webapp.store.database import Database
from webapp.store.members import Member
from webapp.transfer.intake import Intake
from webapp.transfer.records import Account, AccountsRecord, Broken, Record, RowsRecord


def read(connection: sa.Connection, everyone: list[Member]) -> Iterator[Record]:
    if everyone:
        accounts = [Account(*member, stored_members.password_hash(connection, member.id)) for member in everyone]
        yield AccountsRecord(accounts, team.rules(connection))
    for table in rows.TABLES:
        yield from (RowsRecord(table, page) for page in rows.pages(connection, table))


class Installation:
    """Like any import, it only adds: an account or a row that is here already stays as it is."""

    def __init__(self, database: Database) -> None:
        self.added: Counter[str] = Counter()  # By table.
        self._database = database
        self._intakes: dict[str, Intake] = {}

    def add_accounts(self, record: AccountsRecord) -> None:
        """All or none, since a member's chats must never go to someone else of the same name or id."""
        with members.changing(self._database) as connection:
            if not stored_members.exist(connection):
                team.save_rules(connection, record.rules)
            new = [account for account in record.accounts if _is_new(connection, account)]
            for account in new:
                *fields, password_hash = msgspec.structs.astuple(account)
                member = Member._make(fields)._replace(name=members.free_name(connection, account.name))
                members.enrol(connection, member, password_hash)
        self.added["members"] += len(new)
        self._intakes |= {account.id: Intake(self._database, account.id) for account in record.accounts}

    def add_rows(self, record: RowsRecord) -> None:
        if record.table not in rows.TABLES:
            raise Broken(f"Rillet imports no table called {record.table!r:.40}")
        for day in (str(row["day"]) for row in record.rows if "day" in row):
            if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):  # Days are compared as text.
                raise Broken(f"the day {day!r:.40} is not written like 2027-01-31")
        with self._database.write() as connection:
            try:
                self.added[record.table] += rows.add_missing(connection, record.table, record.rows)
            except (OverflowError, sa.exc.DataError):
                raise Broken(f"a row of {record.table} has a value that cannot be stored") from None

    def intake_for(self, owner_id: str) -> Intake:
        if owner_id not in self._intakes:
            raise Broken("its owner is not among the export's accounts")
        return self._intakes[owner_id]


def _is_new(connection: sa.Connection, account: Account) -> bool:
    same_id, same_name = (
        stored_members.find(connection, account.id),
        members.find_named(connection, account.name),
    )
    if (here := same_id or same_name) and same_id != same_name:
        raise Refusal(
            f"The export's account “{account.name}” clashes with “{here.name}” here. Import it into an "
            "installation without accounts, or move one member at a time with --user."
        )
    return here is None
