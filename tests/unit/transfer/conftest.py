import pytest

from tests.support.importing import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")
