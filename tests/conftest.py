import gc
import os

import pytest
from hypothesis import settings

from tests.support import databases, plan
from tests.support.api import Api
from tests.support.postgres import needs_postgres
from webapp.testing.browser import browser_type_launch_args  # noqa: F401

for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
    del os.environ[name]

gc.set_threshold(50_000)  # Collecting the tests imports much, and frees little.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("fuzz", deadline=None, max_examples=30_000)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run each Rillet on PostgreSQL, not SQLite")
    parser.addoption("--both-databases", action="store_true", help="repeat on PostgreSQL the tests that could differ")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if test.config.getoption("--postgres"):
        kinds = ["postgres"]
    elif test.config.getoption("--both-databases") and plan.runs_on_both(test):
        kinds = [pytest.param(None, id=pytest.HIDDEN_PARAM), "postgres"]
    else:
        return
    metafunc.parametrize("_database", kinds, indirect=True, scope="session")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for test in items:
        test.add_marker(pytest.mark.xdist_group(plan.group_of(test)))
        if plan.on_postgres(test):
            test.add_marker(needs_postgres)
            if mark := test.get_closest_marker("sqlite_only"):
                test.add_marker(pytest.mark.skip(mark.args[0]))
    written = {test: place for place, test in enumerate(items)}
    yield
    items.sort(key=lambda test: (plan.place_of(test), written[test]))


@pytest.fixture(scope="session", autouse=True)
def _database(request, tmp_path_factory):
    with databases.in_use(tmp_path_factory.mktemp("migrated"), postgres=getattr(request, "param", None) == "postgres"):
        yield


@pytest.fixture(scope="session")
def claude_mock_server(claude_mock_server, _database):
    """Every shared Rillet depends on this, and so is started afresh when the database changes."""
    return claude_mock_server


@pytest.fixture
def api(rillet):
    return Api(rillet)
