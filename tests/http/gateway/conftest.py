import pytest

from tests.support.api import Api
from tests.support.gateway import App
from webapp.testing import RilletProcess


@pytest.fixture(scope="session")
def gateway_server(claude_mock_server, tmp_path_factory):
    with RilletProcess(tmp_path_factory.mktemp("gateway"), "--workers", "2", env=claude_mock_server.env) as server:
        yield server


@pytest.fixture
def owner(gateway_server, claude_mock):
    seen = len(gateway_server.output())
    yield Api(gateway_server)
    assert "Traceback" not in gateway_server.output()[seen:]


@pytest.fixture
def app(owner):
    return App(owner)
