"""A worker's locks, between greenlets and real threads."""

import subprocess
import sys

from webapp.testing.calls import PATIENCE


def test_no_waiter_is_forgotten_and_none_gets_in_beside_the_holder():
    """In a child, since gevent must never patch this process."""
    subprocess.run([sys.executable, "-m", "tests.support.contention", "20"], check=True, timeout=PATIENCE)
