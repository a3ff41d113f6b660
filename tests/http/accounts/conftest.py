import pytest

from tests.support.accounts import sql, team
from tests.support.api import Api
from webapp.testing import RilletProcess


@pytest.fixture(scope="session")
def team_admin(claude_mock_server, tmp_path_factory):
    env = claude_mock_server.env | {"RILLET_TRUSTED_PROXIES": "192.0.2.1"}
    with team(tmp_path_factory.mktemp("team"), "--workers", "2", env=env) as admin:
        yield admin


@pytest.fixture
def admin(team_admin, claude_mock):
    yield team_admin
    sql(team_admin.server, "DELETE FROM tallies")


@pytest.fixture
def server(admin):
    """Two workers, and a named proxy that no test connects from."""
    return admin.server


@pytest.fixture
def member(admin):
    return admin.new_member()


@pytest.fixture
def stranger(server):
    return Api(server)


@pytest.fixture(scope="session")
def _demo(claude_mock_server, tmp_path_factory):
    env = claude_mock_server.env | {"RILLET_PUBLIC_DEMO": "1"}
    with RilletProcess(tmp_path_factory.mktemp("demo"), env=env) as server:
        yield server


@pytest.fixture
def demo(_demo):
    yield _demo
    sql(_demo, "DELETE FROM tallies")
