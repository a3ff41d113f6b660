import pytest

from tests.support.api import Api, each_worker
from webapp.testing import RilletProcess


@pytest.fixture(scope="session")
def two_workers(claude_mock_server, tmp_path_factory):
    with RilletProcess(tmp_path_factory.mktemp("two"), "--workers", "2", env=claude_mock_server.env) as server:
        yield server


@pytest.fixture(params=["one worker", "two workers"])
def apis(request, claude_mock):
    """One client to ask with and one to follow and stop with. With two workers, each reaches a different one."""
    if request.param == "one worker":
        return [Api(request.getfixturevalue("rillet"))] * 2
    return each_worker(request.getfixturevalue("two_workers"))
