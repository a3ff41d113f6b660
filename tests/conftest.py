import contextlib
import os

import pytest
from hypothesis import settings

from tests.support.api import Api
from tests.support.databases import all_on_postgres
from webapp.testing.browser import browser_type_launch_args  # noqa: F401

for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("fuzz", deadline=None, max_examples=30_000)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run each Rillet on PostgreSQL, not SQLite")


def pytest_runtest_setup(item):
    if item.config.getoption("--postgres") and (mark := item.get_closest_marker("sqlite_only")):
        pytest.skip(mark.args[0])


@pytest.fixture(scope="session", autouse=True)
def _database(request):
    with all_on_postgres() if request.config.getoption("--postgres") else contextlib.nullcontext():
        yield


@pytest.fixture
def api(rillet):
    return Api(rillet)
