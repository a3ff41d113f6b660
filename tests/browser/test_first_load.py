"""What a first visit downloads."""

import subprocess

import pytest

from webapp.testing import ChatPage
from webapp.web.assets import ROOT

BUDGET_BYTES = 150_000


def test_the_page_is_ready_within_its_budget(page, rillet):
    if subprocess.run(["git", "status", "--porcelain", "static"], cwd=ROOT, capture_output=True).stdout:
        pytest.skip("static/ has uncommitted edits, which are served as written")
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    ChatPage(page, rillet.url).open()
    page.wait_for_load_state("networkidle")
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    assert 0 < total < BUDGET_BYTES, "If build/static is stale, `python hatch_build.py` packs it again"
