"""What it costs to decide who gets in: python -m tests.benchmarks.guard"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.accounts import add_user, sign_in
from tests.support.api import Api
from webapp.testing import RilletProcess

REQUESTS, SIGN_INS = 2000, 8


def timer(api):
    connection = api.connect()

    def milliseconds(path):
        began = time.perf_counter()
        connection.request("GET", path, None, api.headers)
        response = connection.getresponse()
        response.read()
        assert response.status == 200
        return 1000 * (time.perf_counter() - began)

    return milliseconds


def compare(label, api):
    """Neither route reads the database for itself, and the health check is not guarded."""
    timed = timer(api)
    pairs = [(timed("/healthz"), timed("/api/upstream")) for _ in range(REQUESTS)]
    bare, guarded = map(statistics.median, zip(*pairs, strict=True))
    print(f"{label}: {guarded:.2f} ms, against {bare:.2f} ms unguarded")


def main():
    with tempfile.TemporaryDirectory() as folder, RilletProcess(folder, "--demo") as server:
        compare("Without an account", Api(server))
        add_user(folder, "Ada")
        compare("Signed in", ada := sign_in(server, "Ada"))
        timed, waits = timer(ada), []
        with ThreadPoolExecutor(SIGN_INS) as pool:
            signing_in = [pool.submit(sign_in, server, "Ada") for _ in range(SIGN_INS)]
            while not all(each.done() for each in signing_in):
                waits.append(timed("/healthz"))
        assert all(each.result().is_signed_in for each in signing_in)
        print(f"During {SIGN_INS} sign-ins at once, the slowest of {len(waits)} requests: {max(waits):.0f} ms")


if __name__ == "__main__":
    main()
