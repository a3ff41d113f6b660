"""Two instances on one PostgreSQL, behind nginx as docs/deploy.md sets it up."""

import contextlib
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.api import Api, text_of, until
from tests.support.docs import examples
from tests.support.faults import half_done
from tests.support.nginx import needs_nginx, nginx
from tests.support.postgres import Postgres, needs_postgres
from tests.support.proxy import Proxy
from webapp.errors import SetupError
from webapp.replies.log import Log
from webapp.settings import Settings
from webapp.store.migrate import open_database
from webapp.store.replies import Chunk
from webapp.testing import RilletProcess
from webapp.testing.processes import RILLET, clean_environment

pytestmark = [
    needs_postgres,
    needs_nginx,
    pytest.mark.sqlite_only("it runs its own PostgreSQL in the SQLite pass"),
]

ADA = {"name": "ada", "password": "a long pass phrase"}


def command(env, *arguments, **options):
    subprocess.run([*RILLET, *arguments], env=clean_environment(env), check=True, text=True, **options)


def signed_in(server):
    _, response = Api(server).send("POST", "/api/session", ADA)
    return Api(server, headers={"Cookie": response.headers["Set-Cookie"].partition(";")[0]})


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def cluster(postgres, claude_mock, tmp_path):
    """A client that goes through nginx, and one for each instance."""
    env = claude_mock.env | {"DATABASE_URL": postgres.database(tmp_path), "RILLET_LEASE_SECONDS": "2"}
    env["RILLET_TRUSTED_PROXIES"] = "127.0.0.1"
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        # Together, on an empty database.
        instances = list(pool.map(stack.enter_context, [RilletProcess(tmp_path / "unused", env=env) for _ in "ab"]))
        command(env, "users", "add", ADA["name"], input=ADA["password"])
        servers = "".join(f"server {instance.url.removeprefix('http://')};" for instance in instances)
        [location] = examples("deploy.md", "nginx")
        front = signed_in(stack.enter_context(nginx(tmp_path, location, f"upstream rillet {{ {servers} }}")))
        yield front, *(Api(instance, headers=front.headers) for instance in instances)
        assert not (tmp_path / "unused").exists()
        assert "Traceback" not in "".join(instance.output() for instance in instances)


def test_either_instance_follows_and_stops_and_outlives_the_other(cluster, claude_mock):
    front, one, other = cluster
    for asker, stopper in ((one, other), (other, one)):
        upstream, stream = half_done(asker, claude_mock)
        followers = [front.follow(stream.id) for _ in "ab"]  # nginx takes the instances in turn.
        upstream.release()
        for follower in followers:
            follower.until(text="One two ")
        stopper.stop(stream.id)
        assert upstream.wait().hung_up
        assert {each.finish()["status"] for each in (stream, *followers)} == {"stopped"}

    (_, lost), (upstream, kept) = half_done(one, claude_mock), half_done(other, claude_mock)
    other.follow(lost.id).until(text="One ")
    one.server.kill()
    reply = front.ended(lost.id)
    assert (reply["status"], text_of(reply)) == ("interrupted", "One ")
    upstream.release()
    upstream.release()
    assert text_of(front.ended(kept.id)) == "One two three"
    assert len(front.call("GET", "/api/conversations?q=thre")["conversations"]) == 1


def test_a_crash_of_postgres_in_mid_reply_loses_nothing(cluster, postgres, claude_mock):
    front, one, other = cluster
    upstream, stream = half_done(one, claude_mock)
    follower = other.follow(stream.id).until(text="One ")
    postgres.crash()
    upstream.release()
    stream.until(text="two ")
    assert front.request("GET", "/api/conversations")[0] == 503
    time.sleep(3)  # The fault itself: longer than a lease.
    postgres.start()
    follower.until(text="two ")
    upstream.release()
    assert (stream.finish()["status"], follower.finish()["status"]) == ("complete", "complete")
    until(lambda: front.request("GET", "/api/conversations")[0] == 200, "requests work again")
    assert follower.text == text_of(other.read(stream.id)) == "One two three"


def test_commits_whose_answers_are_lost_double_nothing_and_leave_nothing_running(
    postgres, start_rillet, claude_mock, tmp_path
):
    url = postgres.database(tmp_path)
    with Proxy(SimpleNamespace(url=url)) as network, psycopg.connect(url, autocommit=True) as sql:
        through = url.replace(str(urlsplit(url).port), str(network.server_address[1]), 1)
        api = Api(start_rillet(env={"DATABASE_URL": through}))
        upstream, stream = half_done(api, claude_mock)
        network.lose_answer_to = b"Q\0\0\0\x0bCOMMIT"

        upstream.release()
        last = stream.until(text="two ").ids[-1]
        copies = "SELECT count(*) FROM chunks WHERE last_event = %s"
        until(lambda: sql.execute(copies, [last]).fetchone()[0] > 1, "the same events are stored twice")
        stored = Log()
        for row in sql.execute("SELECT reply_id, last_event, events FROM chunks ORDER BY last_event"):
            stored.add_chunk(Chunk(*row))  # As another machine, or the reaper, reads them.
        assert [entry.id for entry in stored.entries()] == stream.ids

        repeatable = {"Idempotency-Key": "unlucky"}
        assert api.request("POST", "/api/replies", {"text": "Another"}, repeatable)[0] == 503
        upstream.release()
        until(lambda: sql.execute("SELECT FROM ledger").rowcount, "the ending is stored")
        network.lose_answer_to = None

        assert (stream.finish()["status"], text_of(api.read(stream.id))) == ("complete", "One two three")
        assert api.ask("Another", repeatable).finish()["status"] == "interrupted"
        assert sql.execute("SELECT sum(requests) FROM ledger").fetchone() == (2,)
        assert len(claude_mock.requests()) == 1


def test_an_installation_moves_from_sqlite_to_postgres(postgres, start_rillet, tmp_path):
    old = start_rillet()
    stream = Api(old).ask("Ручей")
    stream.finish()
    command({}, "users", "add", ADA["name"], "--data-dir", old.data_dir, input=ADA["password"])
    command({}, "export", tmp_path / "all.json", "--data-dir", old.data_dir)
    env = {"DATABASE_URL": postgres.database(tmp_path)}
    command(env, "import", tmp_path / "all.json")

    before, after = signed_in(old), signed_in(start_rillet(env=env))
    for path in (f"/api/conversations/{stream.conversation_id}", f"/api/replies/{stream.id}/log"):
        assert after.call("GET", path) == before.call("GET", path)
    assert len(after.call("GET", "/api/conversations?q=%D1%80%D1%83%D1%87")["conversations"]) == 1


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("bytes", "OWNER bytes ENCODING SQL_ASCII TEMPLATE template0", "SQL_ASCII, and Rillet needs UTF8"),
        ("guest", "OWNER rillet", "Make it the database's owner"),
    ],
)
def test_a_database_that_cannot_serve_is_refused_with_the_cure(postgres, name, options, cause):
    usual = postgres.database("any")
    with psycopg.connect(usual, autocommit=True) as connection:
        connection.execute(f"CREATE USER {name}")
        connection.execute(f"CREATE DATABASE {name} {options}")
    with pytest.raises(SetupError, match=cause):
        open_database(Settings(database_url=f"postgres://{name}@127.0.0.1:{urlsplit(usual).port}/{name}"))
