import os

import pytest
from hypothesis import settings

from tests.support.api import Api
from webapp.testing.browser import browser_type_launch_args  # noqa: F401

for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("fuzz", deadline=None, max_examples=30_000)
settings.load_profile("seeded")


@pytest.fixture
def api(rillet):
    return Api(rillet)
