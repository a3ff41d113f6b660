"""Connections and transactions that never make the process's streams wait."""

import contextlib
import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, TypeVar

import sqlalchemy as sa

from webapp.errors import Refusal
from webapp.threads import in_thread

Result = TypeVar("Result")

LOCK_PATIENCE_SECONDS = 5


class Unavailable(Refusal):
    def __init__(self, cause: object) -> None:
        self.cause = str(cause).partition("\n")[0]
        super().__init__(f"Rillet cannot use its database just now ({self.cause}). Try again in a moment.", 503)


class Database(ABC):
    """Short transactions run in the calling greenlet, and wait on nothing else. Long work goes through `offload`."""

    BEGIN: ClassVar[str]
    BEGIN_SNAPSHOT: ClassVar[str]

    def __init__(self, url: sa.URL, connect_args: dict[str, object], preamble: list[str], **pool: int) -> None:
        """`connect_args` must turn the driver's own transactions off. Each connection starts with `preamble`."""

        def prepare(connection: Any, _record: object) -> None:
            for statement in preamble:
                connection.execute(statement)

        def engine(**options: object) -> sa.Engine:
            # Parameters hold users' text and the upstream key, so they stay out of errors and logs.
            made = sa.create_engine(url, connect_args=connect_args, hide_parameters=True, **options)
            sa.event.listen(made, "connect", prepare)
            return made

        self._engine = engine(**pool)
        # Threads never wait for a connection, and theirs may have lain idle until something dropped it.
        self._thread_engine = engine(pool_size=2, max_overflow=-1, pool_pre_ping=True, pool_use_lifo=True)
        self._unsynced = False

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Each statement sees the latest commit."""
        with self._connection(None) as connection:
            yield connection

    def snapshot(self) -> contextlib.AbstractContextManager[sa.Connection]:
        """For reading, when all statements must see the same commit."""
        return self._connection(self.BEGIN_SNAPSHOT)

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._connection(self.BEGIN) as connection:
            yield connection
            connection.commit()
        self._unsynced = True

    def offload(self, work: Callable[["Database"], Result]) -> Result:
        """Runs `work` in a thread, with a database of its own, while this greenlet waits."""
        threaded = copy.copy(self)
        threaded._engine = self._thread_engine
        result = in_thread(lambda: work(threaded))
        self._unsynced |= threaded._unsynced
        return result

    def sync(self) -> None:
        """Sees recent commits onto the disk."""
        if self._unsynced:
            self._unsynced = False
            self.offload(lambda threaded: threaded.checkpoint())

    @abstractmethod
    def checkpoint(self) -> None:
        """Does now the disk work that a later commit would be left with."""

    def scrub(self) -> bool:
        """Clears the disk of deleted rows, where that is ours to do. False if a reader was in the way."""
        return True

    @contextlib.contextmanager
    def _connection(self, opening: str | None) -> Iterator[sa.Connection]:
        try:
            with self._open(opening) as connection:
                yield connection
        except (sa.exc.OperationalError, sa.exc.InternalError) as error:
            raise Unavailable(error.orig) from error
        except sa.exc.TimeoutError as error:
            raise Unavailable("all its connections are busy") from error
        except sa.exc.DataError as error:
            raise Refusal(f"The request has a value that cannot be stored ({error.orig}).") from error

    def _open(self, opening: str | None) -> sa.Connection:
        with contextlib.ExitStack() as on_failure:
            connection = on_failure.enter_context(self._engine.connect())
            if opening:
                connection.exec_driver_sql(opening).close()
            on_failure.pop_all()
            return connection
