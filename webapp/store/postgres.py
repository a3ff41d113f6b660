"""PostgreSQL, for several machines. psycopg cooperates with gevent if it is imported after the patching."""

import sqlalchemy as sa

from webapp.errors import SetupError
from webapp.store.database import LOCK_PATIENCE_SECONDS, Database

CONNECTION = {
    "client_encoding": "utf8",
    # libpq's defaults would wait for many minutes on a server that has vanished.
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 20_000,
}
PREAMBLE = [
    f"SET lock_timeout = '{LOCK_PATIENCE_SECONDS}s'",
    "SET idle_in_transaction_session_timeout = '30s'",  # Frees the locks of a machine that went to sleep.
    "SET jit = off",
]


class Postgres(Database):
    BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
    BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"

    def __init__(self, address: str) -> None:
        try:
            url = sa.make_url(address).set(drivername="postgresql+psycopg")
            options = {name: value for name, value in CONNECTION.items() if name not in url.query}
            super().__init__(
                url, {**options, "autocommit": True}, PREAMBLE, pool_size=8, max_overflow=0, pool_timeout=10
            )
        except (ValueError, sa.exc.ArgumentError):
            raise SetupError("DATABASE_URL must look like postgres://user:password@host:5432/name.") from None
        except ImportError as error:
            raise SetupError("DATABASE_URL needs psycopg. Install Rillet with its `postgres` extra.") from error

    def sync(self) -> None:
        """A commit has waited for the disk already."""

    def checkpoint(self) -> None:
        """The server does its own."""


def require_fit(connection: sa.Connection) -> None:
    """Refuses a database in which Rillet could not make its tables, or could not store every character."""
    asked = "SELECT current_setting('server_encoding'), has_schema_privilege(current_schema(), 'CREATE')"
    encoding, may_create = connection.execute(sa.text(asked)).one()
    if encoding != "UTF8":
        cure = "Make one with: createdb --encoding UTF8 --template template0"
        raise SetupError(f"The database's encoding is {encoding}, and Rillet needs UTF8. {cure}")
    if not may_create:
        raise SetupError("DATABASE_URL's user may not create tables. Make it the database's owner.")
