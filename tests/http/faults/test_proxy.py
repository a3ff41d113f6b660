from tests.support.api import Api
from tests.support.nginx import needs_nginx, nginx

pytestmark = needs_nginx


def test_behind_nginx_deltas_come_one_by_one_and_heartbeats_fill_a_silence(two_workers, claude_mock, tmp_path):
    upstream = claude_mock.queue(["One ", "two ", "three"], hold_after=["One ", "two "])
    with nginx(tmp_path, f"location / {{ proxy_pass {two_workers.url}; proxy_http_version 1.1; }}") as proxy:
        stream = Api(proxy).ask(headers={"Accept-Encoding": "gzip"}).until(text="One ")
        upstream.release()
        stream.until(text="two ")
        assert (stream.next(), stream.heartbeats) == (None, 1)
        upstream.release()
        assert (stream.finish()["status"], stream.text) == ("complete", "One two three")


def test_a_bare_proxy_does_not_open_a_server_without_an_account(rillet, tmp_path):
    with nginx(tmp_path, f"location / {{ proxy_pass {rillet.url}; }}") as proxy:
        assert Api(proxy).request("GET", "/api/conversations")[0] == 403
