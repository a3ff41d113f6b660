"""A running Rillet on one store, with its administrator signed in and an instant upstream."""

import contextlib
import functools
import threading
import time

from tests.benchmarks.features import stores
from tests.benchmarks.features.feature import Timing
from tests.benchmarks.features.filling import DELTA_CHARS
from tests.benchmarks.features.texts import Writer
from tests.support.accounts import sign_in
from tests.support.gateway import App
from webapp.store.fulltext.sqlite import PART_BITS
from webapp.testing import MockProcess, RilletProcess

BYSTANDER_SECONDS = 0.015
HEAD_START_SECONDS = 0.03  # Else the other member's own request would be much of a short time, and none of a shorter.


class Site:
    def __init__(self, size, settings, server, mock):
        self.size, self.settings, self.server, self.mock = size, settings, server, mock
        self.ada, self._bystander = sign_in(server, "Ada"), sign_in(server, "Member 1")
        self.upstream = {"key": "sk-ant-mock", "base_url": mock.url}
        self.ada.call("PUT", "/api/upstream", self.upstream)
        self.app = App(self.ada, budget=1e6)
        self.writer = Writer(seed=2)
        self._chats = self.writer.random.sample(range(size.conversations), size.conversations)
        self._has_a_full_part = False
        self.timings, self.tab = [], None

    @functools.cached_property
    def files(self):
        return [self.writer.file(number) for number in range(self.size.attachments)]

    def some_chat(self, *, for_good=False):
        """The id of a usual conversation. One that is taken for good is not given again."""
        number = self._chats.pop()
        if not for_good:
            self._chats.insert(0, number)
        return f"chat-{number}"

    def fill_a_part(self):
        """SQLite rewrites its index by whole parts, and the small store fills only a quarter of one.

        So another member adds a part's worth of turns, and what is compared is one full part with 28.
        """
        if not self._has_a_full_part:
            self.fetch("POST", "/api/imports", self.writer.export((1 << PART_BITS) // 11), self._bystander)
            self._has_a_full_part = True

    def rest(self):
        """An open page goes on drawing, which would slow the other site."""
        if self.tab:
            self.tab.page.goto("about:blank")

    def answer_with(self, text=None, **scenario):
        """The mock's checks are left out, since their time is not Rillet's."""
        return self.mock.queue(text or self.writer.reply(400), strict=False, delta_size=DELTA_CHARS, **scenario)

    def fetch(self, method, path, body=None, api=None):
        connection, response = (api or self.ada).send(method, path, body)
        with contextlib.closing(connection):
            data = response.read()
        assert response.status < 300, data
        return data

    def time(self, *request, **options):
        with self.timing():
            return self.fetch(*request, **options)

    def gave(self, output):
        """Notes how much came of the thing that was just timed."""
        self.timings[-1] = self.timings[-1]._replace(output=output)

    @contextlib.contextmanager
    def timing(self):
        """Meanwhile another member keeps writing, which needs both the server's attention and the database's."""
        waits, over = [], threading.Event()

        def keep_writing():
            while not over.wait(BYSTANDER_SECONDS if waits else HEAD_START_SECONDS):
                asked = time.perf_counter()
                self.fetch("PATCH", "/api/preferences", {"model_titles": False}, self._bystander)
                waits.append(1000 * (time.perf_counter() - asked))

        writing = threading.Thread(target=keep_writing)
        writing.start()
        try:
            began = time.perf_counter()
            yield
            ms = 1000 * (time.perf_counter() - began)
        finally:
            over.set()
            writing.join()
        self.timings.append(Timing(ms, max(waits, default=None)))


@contextlib.contextmanager
def running(database_name, size):
    with stores.copy_of(database_name, size) as settings, MockProcess("--pace", "0") as mock:
        environment = {"DATABASE_URL": settings.database_url, "ANTHROPIC_BASE_URL": mock.url}
        with RilletProcess(settings.data_dir, env=environment) as server:
            yield Site(size, settings, server, mock)
            assert "Traceback" not in server.output(), server.output()
