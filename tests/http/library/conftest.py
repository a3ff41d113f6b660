import pytest

from tests.support.library import Library


@pytest.fixture
def library(rillet):
    library = Library(rillet)
    yield library
    for project in library.call("GET", "/projects")["projects"]:
        library.call("DELETE", f"/projects/{project['id']}")
