"""An MCP server and its tools, through however many connections it takes."""

import functools
import logging
import time

import gevent
from gevent.lock import Semaphore
from mcp import types

from webapp.protocol.events import Json
from webapp.threads import in_thread
from webapp.tools import names, translate
from webapp.tools.config import ServerConfig
from webapp.tools.session import Session
from webapp.tools.tool import Result, Tool

logger = logging.getLogger("rillet")

FIRST_WAIT_SECONDS, CHANGE_WAIT_SECONDS = 15, 2
ANSWER_SECONDS = 120  # `npx` and `uvx` download a server the first time.
FRESH_SECONDS, RETRY_SECONDS = 60, 5
CLOSE_SECONDS = 5


class Server:
    """Its tools stay on offer while it is down: a changed list would cost every chat its cache and its thinking."""

    def __init__(self, name: str, config: ServerConfig) -> None:
        self.name, self.config = name, config
        self.tools: list[Tool] = []
        self._listed: list[types.Tool] | None = None
        self._left_out: list[str] = []
        self._failure: str | None = "it is still starting"
        self._session: Session | None = None
        self._closed = False
        self._calls_under_way = 0
        self._turn = Semaphore()
        self._checked_at = self._began = time.monotonic()
        self._checking = gevent.spawn(self._check)

    @property
    def problems(self) -> list[str]:
        down = [f"The server “{self.name}” does not answer: {self._failure}."] if self._failure else []
        return down + self._left_out

    @property
    def has_listed(self) -> bool:
        return self._listed is not None

    def ready(self) -> None:
        """Waits for the first list, and for one that the server says has changed. Other checks run behind."""
        if self._checked_at == self._began:
            self._checking.join(max(self._began + FIRST_WAIT_SECONDS - time.monotonic(), 0))
        changed = self._session is not None and self._session.tools_changed
        age = time.monotonic() - self._checked_at
        idle = self._checking.dead and not self._calls_under_way  # A busy server may rightly be silent.
        if idle and (changed or age > (RETRY_SECONDS if self._failure else FRESH_SECONDS)):
            self._checking = gevent.spawn(self._check)
            if changed:
                self._checking.join(CHANGE_WAIT_SECONDS)

    def close(self) -> None:
        self._closed = True
        self._checking.kill()
        if session := self._session:
            session.close()
            session.closed.wait(CLOSE_SECONDS)

    def _check(self) -> None:
        try:
            with gevent.Timeout(ANSWER_SECONDS, TimeoutError(f"it was silent for {ANSWER_SECONDS} s")):
                self._working_session()
        except Exception as error:  # noqa: BLE001 (whatever a server does, chats go on without it)
            before, self._failure = self._failure, self._cause(error)
            if self._failure != before:
                logger.warning("%s", self.problems[0])
            self._hang_up()
        self._checked_at = time.monotonic()

    def _call(self, name: str, arguments: Json) -> Result:
        self._calls_under_way += 1
        try:
            answer = self._working_session().call(name, arguments)
        except Exception as error:  # noqa: BLE001 (the model is told, and the reply goes on)
            return Result.error(f"The call to the server “{self.name}” failed: {self._cause(error)}.")
        finally:
            self._calls_under_way -= 1
        return in_thread(lambda: translate.result(answer))

    def _working_session(self) -> Session:
        """A call that fails may have had its effect, so it is never repeated. Listing first finds a dead server."""
        with self._turn:
            while not self._closed:
                session = self._session = self._session or Session(self.config)
                worked_before = session.opened
                try:
                    listed = session.list_tools()
                except Exception as error:
                    if session.running_calls:  # Hanging up would cancel them. If it is dead, they fail by themselves.
                        return session
                    if isinstance(error, TimeoutError):
                        raise
                    self._hang_up()
                    if worked_before:
                        continue
                    raise
                self._offer(listed)
                return session
        raise ConnectionError("its settings have changed")

    def _hang_up(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _offer(self, listed: list[types.Tool]) -> None:
        if listed != self._listed:
            faults = in_thread(lambda: {tool.name: translate.schema_problem(tool.input_schema) for tool in listed})
            self.tools = [self._tool(tool) for tool in listed if not faults[tool.name]]
            self._left_out = [
                f"The tool “{name}” of “{self.name}” is left out: {fault}." for name, fault in faults.items() if fault
            ]
        self._listed, self._failure = listed, None

    def _tool(self, tool: types.Tool) -> Tool:
        name, run = names.tool_name(self.name, tool.name), functools.partial(self._call, tool.name)
        return Tool(name, tool.description or tool.title or tool.name, tool.input_schema, run, self.name)

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        words = str(error).strip()[:1000].rstrip(".") or type(error).__name__
        return words.replace(self.config.url, "its URL") if self.config.url else words  # It may hold a token.
