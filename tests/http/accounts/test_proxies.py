"""The tests' own client stands where a proxy would, on loopback."""

import pytest

from tests.support.accounts import PASSWORD, Person, cookie_from, sql, team
from tests.support.api import Api
from tests.support.nginx import needs_nginx, nginx

ADA = {"name": "Ada", "password": PASSWORD}
PUBLIC = {"Origin": "https://rillet.example"}


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    with team(tmp_path_factory.mktemp("proxied"), env={"RILLET_TRUSTED_PROXIES": "127.0.0.1, 10.0.0.0/8"}) as admin:
        yield admin


def is_secure(server, headers):
    return bool(cookie_from(Api(server), "POST", "/api/session", ADA, headers)["secure"])


def counted_address(server, forwarded_for):
    sql(server, "DELETE FROM tallies")
    Api(server).request("POST", "/api/session", ADA | {"password": "x"}, {"X-Forwarded-For": forwarded_for})
    return min((subject for (subject,) in sql(server, "SELECT subject FROM tallies")), key=len)[len("guess:") :]


def test_only_a_named_proxy_is_believed(server, admin, proxied):
    secure, host = {"X-Forwarded-Proto": "https"}, PUBLIC | {"X-Forwarded-Host": "rillet.example"}
    assert [is_secure(each, secure) for each in (server, proxied.server)] == [False, True]
    assert [each.request("POST", "/api/invitations", {}, host)[0] for each in (admin, proxied)] == [403, 200]
    assert counted_address(server, "198.51.100.7") == "127.0.0.1"
    assert counted_address(proxied.server, "198.51.100.7") == "198.51.100.7"
    assert ["RILLET_TRUSTED_PROXIES" in each.output() for each in (server, proxied.server)] == [True, False]


@pytest.mark.parametrize(
    ("forwarded_for", "address"),
    [
        ("198.51.100.7", "198.51.100.7"),
        ("203.0.113.9, 198.51.100.7, 10.1.2.3", "198.51.100.7"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
        ("::ffff:198.51.100.7", "198.51.100.7"),
        ("unknown", "127.0.0.1"),
    ],
)
def test_the_client_is_the_last_hop_that_is_not_a_named_proxy(proxied, forwarded_for, address):
    assert counted_address(proxied.server, forwarded_for) == address


def test_a_platforms_router_is_believed_about_one_hop(tmp_path):
    with team(tmp_path, env={"RILLET_TRUSTED_PROXIES": "*"}) as admin:
        assert counted_address(admin.server, "203.0.113.9, 198.51.100.7") == "198.51.100.7"


def test_naming_a_proxy_opens_nothing_without_an_account(start_rillet):
    api = Api(start_rillet(env={"RILLET_TRUSTED_PROXIES": "*"}))
    assert api.request("GET", "/api/conversations", None, {"X-Forwarded-For": "127.0.0.1"})[0] == 403


@needs_nginx
def test_a_browser_can_sign_in_behind_a_tls_proxy_that_says_nothing(server, tmp_path):
    from_the_page = PUBLIC | {"Sec-Fetch-Site": "same-origin"}
    with nginx(tmp_path, f"location / {{ proxy_pass {server.url}; }}") as front:
        ada = Person(front, cookie_from(Api(front), "POST", "/api/session", ADA, from_the_page))
        assert ada.cookie["secure"]
        assert ada.ask(headers=from_the_page).finish()["status"] == "complete"
        assert ada.request("POST", "/api/invitations", {}, PUBLIC | {"Sec-Fetch-Site": "same-site"})[0] == 403
